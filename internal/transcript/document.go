package transcript

import (
	"context"
	"errors"
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/source"
)

var errLongDocument = fmt.Errorf("%w: a JSON document may have at most %d MiB", ErrTooLarge, MaxDocument>>20)

// A document reads the list in one JSON value a record at a time, so that its
// size does not decide the memory used.
type document struct {
	ctx      context.Context
	in       *source.Stream
	onList   func() error
	onRecord func(v Value, start, end Position) error

	parser rawjson.Parser
	// members is the text of the root's members so far, but for the list.
	members        []byte
	rooted, listed bool
	lines          int
}

// root returns the members of the root that have been read so far.
func (d *document) root() Value {
	if len(d.members) == 0 {
		return Value{}
	}
	text := append(append([]byte{'{'}, d.members[1:]...), '}')
	v, _, _ := new(rawjson.Parser).Parse(text) // missing only if past the limits
	return v
}

func (d *document) read() error {
	if _, err := d.peek(); err != nil {
		return err
	}
	d.in.Block = d.in.SkipBOM()
	c, err := d.peek()
	switch {
	case err != nil:
	case c == '[':
		err = d.list()
	default:
		d.rooted = true
		err = d.object(true)
	}
	if err != nil {
		return err
	}
	d.lines = d.in.Line
	if _, err = d.peek(); err == nil {
		return d.fail(errors.New("more text follows the JSON document"))
	}
	if errors.Is(err, rawjson.ErrShort) {
		return nil
	}
	return err
}

func (d *document) object(outermost bool) error {
	return d.each('}', func() error {
		key, err := d.value()
		if err != nil {
			return err
		}
		if !key.IsString() {
			return d.fail(rawjson.ErrSyntax)
		}
		isList, isWrapper, mark := isListKey(key), isWrapperKey(key), len(d.members)
		d.members = append(append(append(d.members, ','), key.Raw()...), ':')
		if err := d.expect(':'); err != nil {
			return err
		}
		switch c, err := d.peek(); {
		case err != nil:
			return err
		case c == '[' && isList && !d.listed:
			d.members = d.members[:mark]
			return d.list()
		case c == '{' && isWrapper && outermost:
			d.members = d.members[:mark]
			return d.object(false)
		}
		v, err := d.value()
		if d.members = append(d.members, v.Raw()...); len(d.members) > MaxRecord {
			return fmt.Errorf("%w: the fields beside the messages have more than %d MiB", ErrTooLarge, MaxRecord>>20)
		}
		return err
	})
}

func (d *document) list() error {
	d.listed = true
	if err := d.onList(); err != nil {
		return err
	}
	return d.each(']', func() error {
		start := d.position()
		v, err := d.value()
		if err != nil {
			return err
		}
		return d.onRecord(v, start, d.position())
	})
}

// each calls read at each element of the container that opens here.
func (d *document) each(closer byte, read func() error) error {
	d.in.Advance(1)
	for first := true; ; first = false {
		c, err := d.peek()
		if err != nil {
			return err
		}
		if c == closer {
			d.in.Advance(1)
			return nil
		}
		if !first {
			if err := d.expect(','); err != nil {
				return err
			}
			if _, err := d.peek(); err != nil {
				return err
			}
		}
		if err := read(); err != nil {
			return err
		}
	}
}

func (d *document) position() Position { return Position{Offset: d.in.Offset, Line: d.in.Line} }

func (d *document) expect(want byte) error {
	c, err := d.peek()
	if err != nil {
		return err
	}
	if c != want {
		return d.fail(rawjson.ErrSyntax)
	}
	d.in.Advance(1)
	return nil
}

// peek moves to the next byte that is not white space.
func (d *document) peek() (byte, error) {
	for {
		if n := rawjson.SkipSpace(d.in.Data, 0); n > 0 {
			d.in.Advance(n)
		}
		if len(d.in.Data) > 0 {
			return d.in.Data[0], nil
		}
		if err := d.more(); err != nil {
			return 0, err
		}
	}
}

// value reads the next value, which is valid until anything else is read.
func (d *document) value() (Value, error) {
	if err := d.ctx.Err(); err != nil {
		return Value{}, err
	}
	for {
		v, n, err := d.parser.Parse(d.in.Data)
		if !errors.Is(err, rawjson.ErrShort) {
			d.in.Advance(n)
			return v, d.fail(err)
		}
		if err := d.more(); err != nil {
			return Value{}, err
		}
	}
}

func (d *document) more() error {
	if d.in.Offset > MaxDocument {
		return errLongDocument
	}
	if err := d.ctx.Err(); err != nil {
		return err
	}
	more, err := d.in.More()
	if err == nil && !more {
		return d.fail(rawjson.ErrShort)
	}
	return err
}

func (d *document) fail(err error) error {
	if err == nil {
		return nil
	}
	kind := ErrFormat
	if errors.Is(err, rawjson.ErrComplex) {
		kind = ErrTooLarge
	}
	return fmt.Errorf("%w: line %d, byte %d: %w", kind, d.in.Line, d.in.Offset, err)
}
