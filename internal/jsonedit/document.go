// Package jsonedit adds to and removes from a JSON settings file, and keeps
// every other byte: comments, trailing commas, layout, line ends and encoding.
//
// Remove undoes Append exactly, with no record kept elsewhere, because the
// layout says what was there before. Append puts a first item right against the
// bracket of a container that it found empty, and never does so in one that it
// creates. Remove drops an emptied container only in the second case.
package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
)

// The limits on a file. The second bounds the parser's recursion.
const (
	MaxBytes      = 4 << 20
	maxContainers = 50_000
)

// An Error is a fault at one place in a file.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// A Path leads from the top of a document through member names, which are
// strings, and array indexes, which are ints.
type Path []any

// A Document is a file being edited.
type Document struct {
	encoding encoding.Encoding
	// root has no Value while the file holds only space and comments.
	root   hujson.Value
	layout layout
	// absent means that there is no file.
	absent bool
	// bareRoot means that root has been created, and has no item yet.
	bareRoot bool
}

// Parse reads a file whose content is data, or with nil, one that does not exist.
func Parse(data []byte) (*Document, error) {
	if len(data) > MaxBytes {
		return nil, &Error{1, 1, fmt.Sprintf("the file is larger than %d MB", MaxBytes>>20)}
	}
	enc, text, err := decode(data)
	if err != nil {
		return nil, &Error{1, 1, err.Error()}
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxContainers {
		return nil, &Error{1, 1, fmt.Sprintf("the file has more than %d objects and arrays", maxContainers)}
	}
	d := &Document{encoding: enc, absent: data == nil}
	switch {
	case isBlank(text):
		d.root.BeforeExtra = text
	case isBlank(append(bytes.Clone(text), '\n')):
		d.root.AfterExtra = text // Nothing can follow a comment with no line end.
	default:
		if d.root, err = parse(text); err != nil {
			return nil, err
		}
	}
	d.layout = layoutOf(text, d.root)
	return d, nil
}

func isBlank(text []byte) bool { return hujson.Extra(text).IsValid() }

func parse(text []byte) (hujson.Value, error) {
	// The parser wants a line end after a last comment.
	v, err := hujson.Parse(append(bytes.Clone(text), '\n'))
	if err == nil {
		v.AfterExtra = v.AfterExtra[:len(v.AfterExtra)-1]
		return v, nil
	}
	fault := &Error{1, 1, err.Error()}
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &fault.Line, &fault.Column); scanErr == nil {
		fault.Message = errors.Unwrap(err).Error()
		fault.Line = min(fault.Line, bytes.Count(text, []byte("\n"))+1)
	}
	return v, fault
}

// Bytes returns the file's content, or nil if there should be no file.
func (d *Document) Bytes() []byte {
	if d.absent {
		return nil
	}
	return encode(d.encoding, d.root.Pack())
}

// JSON returns the value at path as standard JSON, or nil if there is none.
func (d *Document) JSON(path Path) []byte {
	v := d.find(path)
	if v == nil {
		return nil
	}
	standard := v.Clone()
	standard.Minimize()
	return standard.Pack()
}

// Text returns the value at path as the file spells it, with the space before it.
func (d *Document) Text(path Path) string {
	v := d.find(path)
	if v == nil {
		return ""
	}
	return hujson.Value{BeforeExtra: v.BeforeExtra, Value: v.Value}.String()
}

// Replace puts literal, which must be a JSON string or number, in place of the
// value at path, if there is one.
func (d *Document) Replace(path Path, literal string) {
	if v := d.find(path); v != nil {
		v.Value = hujson.Literal(literal)
	}
}

func (d *Document) find(path Path) *hujson.Value {
	if d.root.Value == nil {
		return nil
	}
	v := &d.root
	for _, step := range path {
		c := container{v}
		i := c.index(step)
		if i < 0 {
			return nil
		}
		v = c.value(i)
	}
	return v
}

// unexpected reports that v, the value at path, is not of the wanted kind.
func (d *Document) unexpected(v *hujson.Value, path Path, want string) error {
	d.root.UpdateOffsets()
	before := d.root.Pack()[:v.StartOffset]
	what := "the file"
	if len(path) > 0 {
		what = `"` + strings.ReplaceAll(strings.Trim(fmt.Sprint(path), "[]"), " ", ".") + `"`
	}
	return &Error{
		Line:    bytes.Count(before, []byte("\n")) + 1,
		Column:  len(before) - bytes.LastIndexByte(before, '\n'),
		Message: what + " must hold " + want,
	}
}
