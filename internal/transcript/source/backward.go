package source

const (
	firstBlock = 64 << 10
	maxBlock   = 2 << 20
	// smallTurn is how much is read before blocks grow. Until then one buffer is
	// reused, since fresh memory costs a short process more than reading does.
	smallTurn = 1 << 20
)

// A Backward reads a Source from its end, in blocks that grow as it goes.
type Backward struct {
	s     *Source
	start int64 // all from here on has been delivered
	line  int   // the number of the line at start, or 0
	size  int64
	buf   []byte
}

// Backward starts at s.Size. Counting lines means reading all of s once.
func (s *Source) Backward(count bool) (*Backward, error) {
	b := &Backward{s: s, start: s.Size, size: firstBlock}
	if !count {
		return b, nil
	}
	b.line = 1
	for from := int64(0); from < s.Size; from += firstBlock {
		data, err := b.read(from, min(from+firstBlock, s.Size))
		if err != nil {
			return nil, err
		}
		b.line += countLines(data)
	}
	return b, nil
}

// Done reports whether the first record has been delivered.
func (b *Backward) Done() bool { return b.start == 0 }

// Prev returns the records before those already delivered, valid until the next
// call. The Block is empty if none of them starts at or after floor.
func (b *Backward) Prev(floor int64) (Block, error) {
	floor = max(0, floor-1) // the line break before a record
	if b.start <= floor {
		return Block{}, nil
	}
	from := max(floor, b.start-b.size)
	if b.s.Size-from >= smallTurn {
		b.size = min(2*b.size, maxBlock)
	}
	data, err := b.read(from, b.start)
	if err != nil {
		return Block{}, err
	}
	if from > 0 {
		if i := nextRecord(data); i >= 0 {
			data = data[i:]
		} else if data, err = b.longRecord(from, floor); err != nil {
			return Block{}, err
		}
	}
	b.start -= int64(len(data))
	if b.line > 0 {
		b.line -= countLines(data)
	}
	return Block{Data: data, Offset: b.start, Line: b.line}, nil
}

// longRecord reads a record that starts at or before end. It finds the start
// first, so that the record takes no more memory than its size.
func (b *Backward) longRecord(end, floor int64) ([]byte, error) {
	for end > floor {
		from := max(floor, end-b.size)
		data, err := b.read(from, end+1)
		if err != nil {
			return nil, err
		}
		i := lastRecord(data)
		start := from + int64(max(i, 0))
		if b.start-start > MaxRecord {
			return nil, errLongRecord
		}
		if i >= 0 || from == 0 {
			return b.read(start, b.start)
		}
		end = from
	}
	return nil, nil
}

func (b *Backward) read(from, to int64) ([]byte, error) {
	if b.s.held != nil {
		return b.s.held[from:to], nil
	}
	n := int(to - from)
	if n > 2*maxBlock {
		once := make([]byte, n)
		return once, b.s.readAt(once, from)
	}
	if n > cap(b.buf) {
		b.buf = make([]byte, n)
	}
	return b.buf[:n], b.s.readAt(b.buf[:n], from)
}
