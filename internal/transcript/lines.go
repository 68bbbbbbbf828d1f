package transcript

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/source"
)

// eachValue calls visit for each record in b, until it returns false. A broken
// record is a missing value. The end is as in Stop.End.
func eachValue(p *rawjson.Parser, b source.Block, visit func(v Value, start, end Position) bool) {
	for len(b.Data) > 0 {
		var part source.Block
		part, b = b.Cut(0)
		for part = part.SkipBOM(); ; {
			indent := rawjson.SkipSpace(part.Data, 0)
			if indent == len(part.Data) {
				break
			}
			margin := part.Data[bytes.LastIndexByte(part.Data[:indent], '\n')+1 : indent]
			part = part.Skip(indent)
			start := Position{Offset: part.Offset, Line: part.Line}
			v, n, err := p.Parse(part.Data)
			if err != nil || !v.IsObject() {
				v, n = Value{}, brokenLength(part.Data, margin)
			}
			part = part.Skip(n)
			end := Position{Line: part.Line}
			part = part.Skip(lineEnding(part.Data))
			end.Offset = part.Offset
			if !visit(v, start, end) {
				return
			}
		}
	}
}

// brokenLength measures a broken record: its first line, and if it was
// pretty-printed, the lines that are indented further or close it.
func brokenLength(data, margin []byte) int {
	for i := 0; ; i++ {
		n := bytes.IndexByte(data[i:], '\n')
		if n < 0 {
			return len(data)
		}
		i += n
		rest, ok := bytes.CutPrefix(data[i+1:], margin)
		if !ok || len(rest) == 0 || rest[0] != ' ' && rest[0] != '\t' && rest[0] != '}' {
			return i
		}
	}
}

// lineEnding measures the blanks and the line break that data starts with, if it has one.
func lineEnding(data []byte) int {
	rest := bytes.TrimLeft(data, " \t\r")
	if len(rest) == 0 || rest[0] != '\n' {
		return 0
	}
	return len(data) - len(rest) + 1
}

// minShare is the least that is worth a goroutine.
const minShare = 128 << 10

// A crew is the decoders that share the work on a block.
type crew []Decoder

func newCrew(f *Reader, parallel bool) crew {
	c := make(crew, 1)
	if parallel {
		c = make(crew, min(runtime.GOMAXPROCS(0), 16))
	}
	for i := range c {
		c[i].format = f
	}
	return c
}

// decode returns the records of b, oldest first.
func (c crew) decode(b source.Block) []*Record {
	shares := min(len(c), len(b.Data)/minShare)
	if shares <= 1 {
		return c[0].block(b)
	}
	records, panics := make([][]*Record, shares), make([]any, shares)
	var wg sync.WaitGroup
	for i := range shares {
		var share source.Block
		share, b = b.Cut(len(b.Data) / (shares - i))
		wg.Go(func() {
			defer func() { panics[i] = recover() }()
			records[i] = c[i].block(share)
		})
	}
	wg.Wait()
	for _, p := range panics {
		if p != nil {
			panic(p) // on the caller's goroutine, where the hook can recover from it
		}
	}
	return slices.Concat(records...)
}

func (d *Decoder) block(b source.Block) (records []*Record) {
	eachValue(&d.parser, b, func(v Value, start, end Position) bool {
		r := d.record(v, start, end)
		if !v.Exists() && wasRecord(b.Data[start.Offset-b.Offset:end.Offset-b.Offset]) {
			r.unread = []string{brokenLine}
		}
		switch {
		case r == nil:
		case !v.Exists() && len(records) > 0 && records[len(records)-1].skipped > 0:
			last := records[len(records)-1] // so that a flood of garbage takes no memory
			last.skipped, last.unread = last.skipped+1, withUnread(last.unread, r.unread...)
		default:
			records = append(records, r)
		}
		return true
	})
	return records
}

// readForward passes every record to visit, and returns the size of the text.
func (f *file) readForward(ctx context.Context, src *source.Source, parallel bool, visit func(*Record) error) (int64, error) {
	if f.document {
		return f.readDocument(ctx, src, visit)
	}
	c := newCrew(f.format, parallel)
	in := src.Stream(len(c))
	for ctx.Err() == nil {
		b, err := in.Next()
		if len(b.Data) == 0 {
			return in.Offset, err
		}
		for _, r := range c.decode(b) {
			if err := visit(r); err != nil {
				return 0, err
			}
		}
	}
	return 0, ctx.Err()
}

// readBackward decodes only as much of src as the window asks for.
func (f *file) readBackward(ctx context.Context, src *source.Source, o Options) (*window, error) {
	in, err := src.Backward(src.Size <= maxCounted)
	if err != nil {
		return nil, err
	}
	t := &tail{ctx: ctx, in: in, crew: newCrew(f.format, true), size: src.Size}
	w := f.window(t, src.Size, o)
	if t.err != nil {
		return nil, t.err
	}
	return w, nil
}

// A tail is a past that is read on demand.
type tail struct {
	ctx     context.Context
	in      *source.Backward
	crew    crew
	size    int64
	records []*Record // newest first
	err     error
}

func (t *tail) at(i int, floor int64) *Record {
	for i >= len(t.records) {
		if t.err == nil {
			t.err = t.ctx.Err()
		}
		if t.err != nil {
			return nil
		}
		var b source.Block
		if b, t.err = t.in.Prev(floor); len(b.Data) == 0 {
			return nil
		}
		for _, r := range slices.Backward(t.crew.decode(b)) {
			r.age(t.size)
			t.records = append(t.records, r)
		}
	}
	return t.records[i].above(floor)
}

func (t *tail) startsAt(i int) bool { return i >= len(t.records) && t.in.Done() }
