package source

import (
	"bytes"
	"errors"
	"io"
)

// A Stream reads a Source from its start. Its Block is the text at hand, which
// may end in the middle of a record.
type Stream struct {
	Block
	r   io.Reader // nil once all is at hand
	buf []byte
	// block is how much is read at a time, unless a record is longer.
	block int
}

// Stream starts reading s, which a Streamed one allows only once. A block
// is a quarter of a megabyte for each of its decoders, which keeps it in their caches.
func (s *Source) Stream(decoders int) *Stream {
	st := &Stream{Block: Block{Data: s.held, Line: 1}, r: s.rest, block: min(maxBlock, decoders*256<<10)}
	if s.held == nil {
		st.r = io.NewSectionReader(s.at, 0, s.Size)
	}
	return st
}

// Advance drops n bytes of the text at hand.
func (s *Stream) Advance(n int) { s.Block = s.Skip(n) }

// More adds to the text at hand, and reports false if there was none to add.
func (s *Stream) More() (bool, error) {
	have := len(s.Data)
	switch {
	case s.r == nil:
		return false, nil
	case have > MaxRecord:
		return false, errLongRecord
	}
	// Growing fast keeps down the garbage that a long record leaves.
	size := max(s.block, 4*have)
	if size > MaxRecord/4 {
		size = MaxRecord + 2
	}
	if min(size, max(s.block, 2*have)) > len(s.buf) || len(s.buf) > 16*size {
		s.buf = make([]byte, size)
	}
	copy(s.buf, s.Data)
	for have, limit := have, min(len(s.buf), max(s.block, 2*have)); ; {
		n, err := s.r.Read(s.buf[have:limit])
		have += n
		if errors.Is(err, io.EOF) {
			s.r, err = nil, nil
		}
		if err != nil || s.r == nil || have == limit {
			grew := have > len(s.Data)
			s.Data = s.buf[:have]
			return grew, err
		}
	}
}

// Next returns the next records, valid until the next call. At the end the Block is empty.
func (s *Stream) Next() (Block, error) {
	for {
		n := lastRecord(s.Data[:min(len(s.Data), s.block)])
		if n < 0 {
			n = nextRecord(s.Data)
		}
		if n < 0 {
			more, err := s.More()
			if err != nil {
				return Block{}, err
			}
			if more {
				continue
			}
			n = len(s.Data)
		}
		if n > MaxRecord {
			return Block{}, errLongRecord
		}
		b := s.Block
		b.Data = b.Data[:n]
		s.Advance(n)
		return b, nil
	}
}

// SkipBOM returns b without the byte order mark that may open a file.
func (b Block) SkipBOM() Block {
	if bytes.HasPrefix(b.Data, []byte(bom)) {
		return b.Skip(len(bom))
	}
	return b
}
