// Package source delivers a transcript's bytes as UTF-8, forwards or backwards,
// in blocks that hold whole records.
//
// A record begins with a brace in the first column. That holds for JSON lines and
// for pretty-printed records alike, and can be seen from either direction.
package source

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/doneyet-dev/doneyet/internal/text"
)

const (
	// MaxRecord is the size of the longest record, usually one line.
	MaxRecord = 128 << 20
	// HeadSize is how much of the start a Source keeps at hand.
	HeadSize = 128 << 10
	// maxHeld is the most of a pipe that is held so as to read it backwards.
	maxHeld = 8 << 20
)

// ErrTooLarge is wrapped by the errors for input past a limit.
var ErrTooLarge = errors.New("transcript too large")

var errLongRecord = fmt.Errorf("%w: one record is longer than %d MiB", ErrTooLarge, MaxRecord>>20)

// bom is the byte order mark of UTF-8.
const bom = "\xef\xbb\xbf"

// A Source is one transcript's text. It does not see a file grow.
type Source struct {
	// Head is the first HeadSize bytes.
	Head []byte
	// Size counts the bytes that can be read in any order: all, unless Streamed.
	Size int64

	at   io.ReaderAt
	held []byte    // the first Size bytes, if they are in memory
	rest io.Reader // what follows them
}

// Streamed reports whether more follows Size, which only Stream can reach.
func (s *Source) Streamed() bool { return s.rest != nil }

// Open returns the text that remains in r, which may be compressed with gzip or
// encoded as UTF-16. A read that blocks is abandoned when ctx ends.
func Open(ctx context.Context, r io.Reader) (*Source, error) {
	section, ok := sectionOf(r)
	if !ok {
		return convert(interruptible{ctx, r}, 0)
	}
	s := &Source{Size: section.Size(), at: section, Head: make([]byte, min(section.Size(), HeadSize))}
	if err := s.readAt(s.Head, 0); err != nil {
		return nil, err
	}
	if needsConverting(s.Head) {
		return convert(section, 0)
	}
	if s.Size <= HeadSize {
		s.held = s.Head
	}
	return s, nil
}

// FromBytes is Open for text in memory. Compressed data may expand to limit bytes.
func FromBytes(data []byte, limit int64) (*Source, error) {
	if needsConverting(data) {
		return convert(bytes.NewReader(data), limit)
	}
	return inMemory(data), nil
}

func inMemory(data []byte) *Source {
	return &Source{Head: data[:min(len(data), HeadSize)], Size: int64(len(data)), held: data}
}

// sectionOf returns what remains of r, if r can be read in any order.
func sectionOf(r io.Reader) (*io.SectionReader, bool) {
	var size int64
	switch r := r.(type) {
	case *os.File:
		info, err := r.Stat()
		if err != nil || !info.Mode().IsRegular() {
			return nil, false
		}
		size = info.Size()
	case interface{ Size() int64 }:
		size = r.Size()
	}
	at, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil, false
	}
	start, err := at.Seek(0, io.SeekCurrent)
	if err != nil || start >= size {
		return nil, false
	}
	return io.NewSectionReader(at, start, size-start), true
}

func needsConverting(head []byte) bool { return isUTF16(head) || isGzip(head) }

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte{0x1f, 0x8b}) }

// isUTF16 keeps UTF-8 away from the decoder, so that it can be read from the end and cited by offset.
func isUTF16(head []byte) bool { return len(head) > 0 && head[0] >= 0xfe }

func convert(r io.Reader, limit int64) (*Source, error) {
	r, head, err := peek(r)
	if err == nil && isGzip(head) {
		if r, err = gzip.NewReader(r); err != nil {
			return nil, fmt.Errorf("decompress: %w", err)
		}
		r, head, err = peek(&expansion{r: r, limit: limit})
	}
	if err != nil {
		return nil, err
	}
	if isUTF16(head) {
		r = text.UTF8Reader(r)
	}
	data, err := io.ReadAll(io.LimitReader(r, maxHeld))
	if err != nil {
		return nil, err
	}
	s := inMemory(data)
	if len(data) == maxHeld {
		s.rest = r
	}
	return s, nil
}

func peek(r io.Reader) (io.Reader, []byte, error) {
	b := bufio.NewReaderSize(r, 64<<10)
	head, err := b.Peek(2)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return b, head, err
}

// An expansion reads decompressed text, up to a limit if it has one.
type expansion struct {
	r           io.Reader
	read, limit int64
}

func (e *expansion) Read(p []byte) (int, error) {
	n, err := e.r.Read(p)
	if e.read += int64(n); e.limit > 0 && e.read > e.limit {
		return n, fmt.Errorf("%w: it expands to more than %d MiB", ErrTooLarge, e.limit>>20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("decompress: %w", err)
	}
	return n, err
}

// An interruptible gives up a blocked read when its context ends. The abandoned
// read may still write to its buffer, which is safe because the error is final.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if i.ctx.Done() == nil {
		return i.r.Read(p)
	}
	return Await(i.ctx, func() (int, error) { return i.r.Read(p) }, func(int) {})
}

// Await returns what f returns, unless ctx ends first. Then discard gets the
// value, should f still succeed.
func Await[T any](ctx context.Context, f func() (T, error), discard func(T)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	var zero T
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	done := make(chan outcome)
	go func() {
		value, err := f()
		select {
		case done <- outcome{value, err}:
		case <-ctx.Done():
			if err == nil {
				discard(value)
			}
		}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

func (s *Source) readAt(p []byte, offset int64) error {
	n, err := s.at.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return errors.New("the transcript shrank while it was being read")
	}
	return err
}

// A Block is a run of whole records.
type Block struct {
	Data   []byte
	Offset int64
	// Line is the number of Data's first line, or 0 if lines are not counted.
	Line int
}

// Cut splits b before the first record that starts after index i.
func (b Block) Cut(i int) (before, after Block) {
	n := len(b.Data)
	if at := nextRecord(b.Data[i:]); at >= 0 {
		n = i + at
	}
	before = b
	before.Data = b.Data[:n]
	return before, b.Skip(n)
}

// Skip returns b without its first n bytes.
func (b Block) Skip(n int) Block {
	if b.Line > 0 {
		b.Line += countLines(b.Data[:n])
	}
	b.Data, b.Offset = b.Data[n:], b.Offset+int64(n)
	return b
}

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }

// nextRecord returns where the first record that follows a line break starts, or -1.
func nextRecord(data []byte) int {
	for i := 0; ; {
		n := bytes.IndexByte(data[i:], '\n')
		if i += n + 1; n < 0 || i == len(data) {
			return -1
		}
		if data[i] == '{' {
			return i
		}
	}
}

// lastRecord returns where the last record that follows a line break starts, or -1.
func lastRecord(data []byte) int {
	if nextRecord(data) < 0 { // many times faster than searching backwards in vain
		return -1
	}
	return bytes.LastIndex(data, []byte("\n{")) + 1
}
