package transcript

import (
	"cmp"
	"context"
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/transcript/source"
)

// maxStrangers is how many unknown records may open a document's list.
const maxStrangers = 1000

// readDocument is readForward for a document.
func (f *file) readDocument(ctx context.Context, src *source.Source, visit func(*Record) error) (int64, error) {
	if src.Size > MaxDocument {
		return 0, errLongDocument
	}
	l := &listReader{file: f, visit: visit}
	doc := &document{ctx: ctx, in: src.Stream(1), onRecord: l.record}
	doc.onList = func() error {
		l.decoder.root = doc.root()
		return nil
	}
	if err := doc.read(); err != nil {
		return 0, err
	}
	f.lines = doc.lines
	return doc.in.Offset, l.finish(doc)
}

// A listReader decodes a document's records.
type listReader struct {
	file    *file
	visit   func(*Record) error
	decoder Decoder
	// strangers counts the unknown records, and firstStranger describes the first.
	strangers     int
	firstStranger error
	// acted and answered say whether the agent has done anything: at all, and since the user spoke.
	acted, answered bool
	// lostReply describes a message of unknown role that stands where the answer is missing.
	lostReply error
}

func (l *listReader) record(v Value, start, end Position) error {
	f := l.file
	if f.format == nil {
		f.format = f.readers.of(v)
		l.decoder.format = f.format
	}
	vetted := f.format != nil && f.format.vet != nil
	if vetted {
		if err := f.format.vet(v); err != nil {
			return malformed(start, err)
		}
	}
	var r *Record
	switch {
	case f.format != nil:
		if r = l.decoder.record(v, start, end); r == nil {
			return nil
		}
	case l.strangers == maxStrangers:
		return f.readers.errUnknown()
	default:
		r = &Record{pos: start, end: end, skipped: 1, unread: []string{cmp.Or(v.Any("type", "role").Word(), "a record with no type")}}
	}
	if r.skipped > 0 {
		if l.strangers++; l.strangers == 1 {
			l.firstStranger = malformed(start, notAMessage(v))
		}
		if vetted && !l.answered && l.lostReply == nil && isMessage(v) {
			l.lostReply = malformed(start, notAMessage(v))
		}
	}
	if r.Has(Agent, Action) {
		l.acted, l.answered, l.lostReply = true, true, nil
	} else if r.Has(User) {
		l.answered, l.lostReply = false, nil
	}
	f.note(r)
	return l.visit(r)
}

func (l *listReader) finish(doc *document) error {
	f, root := l.file, doc.root()
	switch {
	case f.format == nil && doc.listed && l.strangers == 0:
		return fmt.Errorf("%w: the list of messages is empty", ErrFormat)
	case f.format == nil && !doc.listed && root.Get("messages").Raw() != nil:
		return fmt.Errorf(`%w: "messages" must be a list`, ErrFormat)
	case f.format == nil && (!doc.listed || !doc.rooted):
		return f.readers.errUnknown()
	case l.lostReply != nil, l.strangers > 0 && !l.acted: // skipping them would make the agent look silent
		return cmp.Or(l.lostReply, l.firstStranger)
	case f.format.Header == nil || !doc.rooted:
		return nil
	}
	f.header = &Record{pos: Position{Line: 1}}
	l.decoder.Record = f.header
	if err := f.format.Header(&l.decoder, root); err != nil {
		return fmt.Errorf("%w: %w", ErrFormat, err)
	}
	return nil
}

func malformed(at Position, cause error) error {
	return fmt.Errorf("%w: line %d, byte %d: %w", ErrFormat, at.Line, at.Offset, cause)
}
