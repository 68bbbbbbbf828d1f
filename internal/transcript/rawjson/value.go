package rawjson

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
)

// A Value is a piece of parsed JSON. The zero Value is a missing one, and every
// method gives an empty answer for a Value of the wrong type.
type Value struct {
	p *Parser
	i int32
}

// Raw returns the value as written, in the Parser's input.
func (v Value) Raw() []byte {
	if v.p == nil {
		return nil
	}
	n := v.p.nodes[v.i]
	return v.p.data[n.start:n.end]
}

func (v Value) first() byte {
	if v.p == nil {
		return 'n'
	}
	return v.p.data[v.p.nodes[v.i].start]
}

// Exists reports whether v is neither missing nor null.
func (v Value) Exists() bool { return v.first() != 'n' }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v.first() == '"' }

// True reports whether v is true.
func (v Value) True() bool { return v.first() == 't' }

// False reports whether v is false, as opposed to missing.
func (v Value) False() bool { return v.first() == 'f' }

// Get returns the member of an object named key, in any letter case.
func (v Value) Get(key string) Value {
	if !v.IsObject() {
		return Value{}
	}
	return v.member(key)
}

func (v Value) member(key string) Value {
	nodes, size := v.p.nodes, int32(len(key)+2)
	for i, end := v.i+1, nodes[v.i].next; i < end; i = nodes[i+1].next {
		if k := &nodes[i]; k.end-k.start == size && equalFold(v.p.data[k.start+1:k.end-1], key) {
			return Value{v.p, i + 1}
		}
	}
	return Value{}
}

// Any returns the first of the named members that exists.
func (v Value) Any(keys ...string) Value {
	if !v.IsObject() {
		return Value{}
	}
	for _, key := range keys {
		if m := v.member(key); m.Exists() {
			return m
		}
	}
	return Value{}
}

// Or returns v if it exists, and otherwise w.
func (v Value) Or(w Value) Value {
	if v.Exists() {
		return v
	}
	return w
}

// Elements yields the elements of an array.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		nodes := v.p.nodes
		for i := v.i + 1; i < nodes[v.i].next; i = nodes[i].next {
			if !yield(Value{v.p, i}) {
				return
			}
		}
	}
}

// Members yields the keys and values of an object.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		if !v.IsObject() {
			return
		}
		nodes := v.p.nodes
		for i := v.i + 1; i < nodes[v.i].next; i = nodes[i+1].next {
			if !yield(Value{v.p, i}, Value{v.p, i + 1}) {
				return
			}
		}
	}
}

// Len counts the elements of an array.
func (v Value) Len() int {
	n := 0
	for range v.Elements() {
		n++
	}
	return n
}

// First returns the first element of an array.
func (v Value) First() Value {
	for e := range v.Elements() {
		return e
	}
	return Value{}
}

// Scalar returns a number, or a string's contents, as written in the Parser's input.
func (v Value) Scalar() []byte {
	switch c := v.first(); {
	case c == '"':
		raw := v.Raw()
		return raw[1 : len(raw)-1]
	case c == '-', c >= '0' && c <= '9':
		return v.Raw()
	}
	return nil
}

// Int returns a whole number, quoted or not.
func (v Value) Int() (int, bool) {
	digits := bytes.TrimSuffix(v.Scalar(), []byte(".0"))
	if len(digits) == 0 || len(digits) > 20 {
		return 0, false
	}
	n, err := strconv.Atoi(string(digits))
	return n, err == nil
}

// Is reports whether v is the ASCII string s, in any letter case.
func (v Value) Is(s string) bool {
	b := v.Scalar()
	return len(b) == len(s) && equalFold(b, s)
}

// Word returns a short string, such as a role or a type, trimmed and in lower case.
func (v Value) Word() string {
	if b := v.Scalar(); len(b) <= maxWord {
		return strings.ToLower(strings.TrimSpace(v.p.shared(b)))
	}
	return ""
}

const maxWord = 48

// shared returns b as a string, without a new copy if it is one that was seen lately.
func (p *Parser) shared(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	seen := &p.words[(len(b)*7+int(b[0])*3+int(b[len(b)-1]))%len(p.words)]
	if *seen != string(b) {
		*seen = string(b)
	}
	return *seen
}

// maxEmbedded bounds the copy that Embedded makes.
const maxEmbedded = 16 << 20

// Embedded returns the object or array that a string holds as JSON text, and
// otherwise v itself. The result is valid until Embedded is next called on a
// Value of v's Parser.
func (v Value) Embedded() Value {
	if !v.IsString() {
		return v
	}
	raw := bytes.TrimLeft(v.Scalar(), " ")
	if len(raw) == 0 || len(raw) > maxEmbedded || raw[0] != '{' && raw[0] != '[' {
		return v
	}
	p := v.p
	if p.inner == nil {
		p.inner = new(Parser)
	}
	p.text = unescape(p.text[:0], raw)
	inner, end, err := p.inner.Parse(p.text)
	if err != nil || SkipSpace(p.text, end) < len(p.text) {
		return v
	}
	return inner
}

// equalFold compares ASCII text of the same length.
func equalFold(b []byte, s string) bool {
	for i, c := range b {
		if c != s[i] && (c^s[i] != 0x20 || c|0x20 < 'a' || c|0x20 > 'z') {
			return false
		}
	}
	return true
}
