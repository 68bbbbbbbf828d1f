// Package rawjson indexes JSON without decoding it. Most of a transcript's bytes
// are in strings that are never read, or of which only the two ends are kept, and
// a general decoder would unescape and validate them all.
//
// Structure is checked strictly, so a half-written record is an error. The
// insides of strings and numbers are not: hosts write raw control characters and
// halves of surrogate pairs.
package rawjson

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// Limits on one value.
const (
	MaxDepth  = 256
	maxValues = 1 << 21
)

// The errors of Parse.
var (
	ErrShort   = errors.New("the JSON ends early")
	ErrSyntax  = errors.New("invalid JSON")
	ErrComplex = fmt.Errorf("JSON nested more than %d deep, or with more than %d values in one record", MaxDepth, maxValues)
)

// A node is one value or object key. Its descendants follow it, up to next.
type node struct {
	start, end, next int32
}

// A Parser reuses its memory from one value to the next. The zero Parser is ready.
type Parser struct {
	data  []byte
	nodes []node
	// scratch serves Value.Text, and compact Value.Compact.
	scratch, compact []byte
	words            [32]string
	// inner and text serve Value.Embedded.
	inner *Parser
	text  []byte
}

// Parse indexes the value that data starts with, and returns where it ends or
// where the error lies. The Value refers to data and is valid until the next Parse.
func (p *Parser) Parse(data []byte) (Value, int, error) {
	if p.nodes == nil {
		p.nodes = make([]node, 0, 64)
	}
	p.data, p.nodes = data[:min(len(data), math.MaxInt32)], p.nodes[:0]
	end, err := p.value(SkipSpace(p.data, 0), 0)
	if err != nil {
		return Value{}, end, err
	}
	return Value{p: p}, end, nil
}

// SkipSpace returns the index of the first byte from i on that is not white space.
func SkipSpace(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' && (data[i] == ' ' || data[i] == '\n' || data[i] == '\r' || data[i] == '\t') {
		i++
	}
	return i
}

func (p *Parser) value(i, depth int) (end int, err error) {
	if i >= len(p.data) {
		return i, ErrShort
	}
	self := len(p.nodes)
	if self >= maxValues {
		return i, ErrComplex
	}
	p.nodes = append(p.nodes, node{start: int32(i)})
	switch p.data[i] {
	case '"':
		end, err = p.quoted(i)
	case '{':
		end, err = p.container(i, depth+1, '}')
	case '[':
		end, err = p.container(i, depth+1, ']')
	case 't':
		end, err = p.literal(i, "true")
	case 'f':
		end, err = p.literal(i, "false")
	case 'n':
		end, err = p.literal(i, "null")
	case 'N': // this and the next as Python writes them
		end, err = p.literal(i, "NaN")
	case 'I':
		end, err = p.literal(i, "Infinity")
	default:
		end, err = p.number(i)
	}
	p.nodes[self].end, p.nodes[self].next = int32(end), int32(len(p.nodes))
	return end, err
}

func (p *Parser) container(i, depth int, closer byte) (int, error) {
	if depth > MaxDepth {
		return i, ErrComplex
	}
	data := p.data
	i = SkipSpace(data, i+1)
	if i < len(data) && data[i] == closer {
		return i + 1, nil
	}
	for {
		var err error
		if closer == '}' {
			if i, err = p.key(i); err != nil {
				return i, err
			}
		}
		if i, err = p.value(i, depth); err != nil {
			return i, err
		}
		switch i = SkipSpace(data, i); {
		case i >= len(data):
			return i, ErrShort
		case data[i] == closer:
			return i + 1, nil
		case data[i] != ',':
			return i, ErrSyntax
		}
		i = SkipSpace(data, i+1)
	}
}

// key indexes an object's key and returns where its value starts.
func (p *Parser) key(i int) (int, error) {
	if err := p.expect(i, '"'); err != nil {
		return i, err
	}
	end, err := p.quoted(i)
	if err != nil {
		return end, err
	}
	p.nodes = append(p.nodes, node{start: int32(i), end: int32(end)})
	i = SkipSpace(p.data, end)
	if err := p.expect(i, ':'); err != nil {
		return i, err
	}
	return SkipSpace(p.data, i+1), nil
}

func (p *Parser) expect(i int, c byte) error {
	switch {
	case i >= len(p.data):
		return ErrShort
	case p.data[i] != c:
		return ErrSyntax
	}
	return nil
}

func (p *Parser) quoted(i int) (int, error) {
	data := p.data
	for i++; ; i++ {
		n := 8
		if i+8 <= len(data) {
			n = indexIn(binary.LittleEndian.Uint64(data[i:]), '"') // most strings are short
		}
		if n == 8 {
			if n = bytes.IndexByte(data[i:], '"'); n < 0 {
				return len(data), ErrShort
			}
		}
		i += n
		run := i
		for data[run-1] == '\\' {
			run--
		}
		if (i-run)%2 == 0 {
			return i + 1, nil
		}
	}
}

// indexIn returns the place of the first c among eight bytes, or 8.
func indexIn(eight uint64, c byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	x := eight ^ ones*uint64(c)
	return bits.TrailingZeros64((x-ones)&^x&highs) / 8
}

func (p *Parser) literal(i int, word string) (int, error) {
	for j := range len(word) {
		if err := p.expect(i+j, word[j]); err != nil {
			return i + j, err
		}
	}
	return i + len(word), nil
}

func (p *Parser) number(start int) (int, error) {
	for i := start; i < len(p.data); i++ {
		switch c := p.data[i]; {
		case c >= '0' && c <= '9', c == '-':
		case i == start:
			return i, ErrSyntax
		case c == 'I' && i == start+1:
			return p.literal(start, "-Infinity")
		case c != '.' && c != 'e' && c != 'E' && c != '+':
			return i, nil
		}
	}
	return len(p.data), ErrShort // more digits may follow
}
