package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/text"
)

const maxPayloadBytes = 64 << 20

// A Payload is a JSON object whose members are decoded only when asked for, so
// that a member which changes its type in a host's next release reads as absent.
type Payload map[string]jsontext.Value

// ReadPayload returns as soon as the object is complete, whether or not r ends.
func ReadPayload(r io.Reader) (Payload, error) { return readPayload(r, maxPayloadBytes) }

func readPayload(r io.Reader, limit int64) (Payload, error) {
	limited := &io.LimitedReader{R: r, N: limit}
	p, err := decodeObject(text.UTF8Reader(limited))
	switch {
	case err == nil:
		return p, nil
	case limited.N == 0:
		return nil, fmt.Errorf("the hook's input is larger than %d MB", limit>>20)
	case errors.Is(err, io.EOF):
		return nil, errors.New("the hook's input is empty")
	}
	return nil, fmt.Errorf("the hook's input is not a JSON object: %w", err)
}

func newDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func decodeObject(r io.Reader) (Payload, error) {
	d := newDecoder(r)
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if token.Kind() != '{' {
		return nil, errors.New(`it does not begin with "{"`)
	}
	p := Payload{}
	for {
		if token, err = d.ReadToken(); err != nil || token.Kind() == '}' {
			return p, err
		}
		name := token.String()
		value, err := d.ReadValue()
		if err != nil {
			return nil, err
		}
		p[name] = value.Clone()
	}
}

// ParseObject returns nil for anything but a JSON object.
func ParseObject(data []byte) Payload {
	p, err := decodeObject(bytes.NewBuffer(data))
	if err != nil {
		return nil
	}
	return p
}

// Has reports whether p has the member.
func (p Payload) Has(name string) bool { return p[name] != nil }

// Text returns the first of the named members that is a string with content.
func (p Payload) Text(names ...string) string {
	for _, name := range names {
		if p[name].Kind() != '"' {
			continue
		}
		// The only error left is invalid UTF-8, which comes back replaced.
		if s, _ := jsontext.AppendUnquote(nil, p[name]); len(s) > 0 {
			return string(s)
		}
	}
	return ""
}

// Flag reports whether the member is true.
func (p Payload) Flag(name string) bool { return p[name].Kind() == 't' }

// Object returns the member if it is an object.
func (p Payload) Object(name string) Payload { return ParseObject(p[name]) }

// List returns the member's elements if it is an array.
func (p Payload) List(name string) []jsontext.Value {
	d := newDecoder(bytes.NewBuffer(p[name]))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '[' {
		return nil
	}
	var values []jsontext.Value
	for {
		value, err := d.ReadValue()
		if err != nil {
			return values
		}
		values = append(values, value.Clone())
	}
}

// Event is the name of the hook's event.
func (p Payload) Event() string { return p.Text("hook_event_name") }

// TranscriptHas reports whether the transcript's path, with slashes, holds part.
func (p Payload) TranscriptHas(part string) bool {
	return strings.Contains(strings.ReplaceAll(p.Text("transcript_path"), `\`, "/"), part)
}

// Quote returns s as a JSON string.
func Quote(s string) string {
	quoted, _ := jsontext.AppendQuote(nil, s) // Invalid UTF-8 comes back replaced.
	return string(quoted)
}
