package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/source"
)

// A file is what is known of a transcript as a whole.
type file struct {
	readers readers
	// document means that the records are a list in one JSON value. Its format
	// is nil until the first of them has been read.
	document bool
	format   *Reader

	// about and standing come from the head: which session this is, and the
	// system messages that hold throughout it.
	about    About
	standing []*Record
	// sidechain means that the file is a subagent's own.
	sidechain bool
	// header is a document's other members and lines its length, once all of it has been read.
	header *Record
	lines  int
}

// identify takes a bounded look at the head of src, and if need be at its tail.
func (all readers) identify(src *source.Source) (*file, error) {
	head := source.Block{Data: src.Head, Line: 1}.SkipBOM()
	text := bytes.TrimSpace(head.Data)
	if len(text) == 0 && src.Size <= source.HeadSize {
		return nil, fmt.Errorf("%w: the input is empty", ErrFormat)
	}
	if opensDocument(text) {
		return &file{readers: all, document: true}, nil
	}
	f := &file{readers: all, format: all.in(head)}
	if f.format == nil {
		f.format = all.atEnd(src)
	}
	if f.format != nil {
		f.readHead(head)
		return f, nil
	}
	// The list may start beyond the head; if not, that reader can say what is wrong.
	var p rawjson.Parser
	switch v, _, err := p.Parse(text); {
	case err != nil && bytes.HasPrefix(text, []byte("{")), v.Get("messages").Raw() != nil:
		return &file{readers: all, document: true}, nil
	case err != nil && !errors.Is(err, rawjson.ErrShort):
		return nil, fmt.Errorf("%w; this does not begin as JSON", all.errUnknown())
	case v.Get("transcript_path").Exists():
		return nil, fmt.Errorf(`%w: it is a hook's payload, whose "transcript_path" names the transcript`, ErrFormat)
	}
	return nil, all.errUnknown()
}

func (all readers) errUnknown() error {
	var names []string
	for _, f := range all {
		names = append(names, string(f.Name))
	}
	return fmt.Errorf(`%w: expected an agent's session file, a list of messages, or an object with "messages" (formats: %s)`,
		ErrFormat, strings.Join(names, ", "))
}

// opensDocument reports whether text starts a list of records, or an object that has one.
func opensDocument(text []byte) bool {
	if rest, ok := bytes.CutPrefix(text, []byte("[")); ok {
		rest = bytes.TrimSpace(rest)
		return len(rest) == 0 || rest[0] == '{' || rest[0] == ']'
	}
	var p rawjson.Parser
	if first, rest := (source.Block{Data: text}).Cut(0); len(rest.Data) > 0 {
		if _, _, err := p.Parse(first.Data); err == nil {
			return false
		}
	}
	if !bytes.HasPrefix(text, []byte("{")) {
		return false
	}
	src, err := source.FromBytes(text, MaxExpansion)
	if err != nil {
		return false
	}
	found := errors.New("found a list")
	doc := document{ctx: context.Background(), in: src.Stream(1), onList: func() error { return found }}
	return errors.Is(doc.object(true), found)
}

func (all readers) in(b source.Block) (f *Reader) {
	var p rawjson.Parser
	eachValue(&p, b, func(v Value, _, _ Position) bool {
		f = all.of(v)
		return f == nil
	})
	return f
}

func (all readers) atEnd(src *source.Source) *Reader {
	back, err := src.Backward(false)
	for err == nil {
		var b source.Block
		if b, err = back.Prev(src.Size - maxRewind); len(b.Data) == 0 {
			break
		}
		if f := all.in(b); f != nil {
			return f
		}
	}
	return nil
}

// readHead decodes what comes before the agent's first words. Some hosts record
// the project's instructions only after the first prompt.
func (f *file) readHead(head source.Block) {
	d, prompted := &Decoder{format: f.format}, false
	eachValue(&d.parser, head, func(v Value, start, end Position) bool {
		r := d.record(v, start, end)
		if r == nil {
			return true
		}
		if prompted {
			f.keepStanding(r)
		} else {
			f.note(r)
			f.sidechain, prompted = r.Side, r.Has(User)
		}
		return !r.Has(Agent, Action)
	})
}

// note keeps what r says of the whole session.
func (f *file) note(r *Record) {
	f.about.update(r.About)
	f.keepStanding(r)
}

func (f *file) keepStanding(r *Record) {
	if !r.Has(System) {
		return
	}
	if len(f.standing) == maxStanding { // the first and the latest matter most
		f.standing = append(f.standing[:maxStanding/2], f.standing[maxStanding/2+1:]...)
	}
	f.standing = append(f.standing, r)
}
