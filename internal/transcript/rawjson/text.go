package rawjson

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Gap stands for the middle of a clipped text.
const Gap = "\n…\n"

// Text returns a string or number as valid UTF-8 of at most limit bytes. Of a
// longer one it keeps both ends, and does not unescape what lies between.
func (v Value) Text(limit int) string {
	raw := v.Scalar()
	if len(raw) == 0 {
		return ""
	}
	p := v.p
	// The margin absorbs an escape that a cut has broken.
	need := limit/2 + 16
	for span := need + need/4; 2*span < len(raw); span *= 3 {
		from := len(raw) - span
		for from > 0 && raw[from-1] == '\\' {
			from--
		}
		p.scratch = unescape(p.scratch[:0], raw[:span])
		head := len(p.scratch)
		p.scratch = unescape(p.scratch, raw[from:])
		if head >= need && len(p.scratch)-head >= need {
			return Ends(p.scratch, limit)
		}
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		if len(raw) <= maxWord {
			return Ends(p.shared(raw), limit)
		}
		return Ends(raw, limit)
	}
	p.scratch = unescape(p.scratch[:0], raw)
	return Ends(p.scratch, limit)
}

// Ends returns s as valid UTF-8, or if it is longer than limit, a copy of its
// start and end with Gap between them.
func Ends[T string | []byte](s T, limit int) string {
	if len(s) <= limit {
		return valid(string(s))
	}
	head := max(0, limit-len(Gap)) / 2
	tail := len(s) - head
	for head > 0 && !utf8.RuneStart(s[head]) {
		head--
	}
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return valid(string(s[:head]) + Gap + string(s[tail:]))
}

func valid(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.ToValidUTF8(s, "?")
}

// unescape appends the text of raw. Code has an escape every few words, so
// copying eight bytes at a time beats searching for each.
func unescape(dst, raw []byte) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(raw))[:n+len(raw)] // no escape is shorter than its text
	for i := 0; i < len(raw); {
		if i+8 <= len(raw) {
			eight := binary.LittleEndian.Uint64(raw[i:])
			binary.LittleEndian.PutUint64(dst[n:], eight)
			plain := indexIn(eight, '\\')
			if plain == 8 {
				i, n = i+8, n+8
				continue
			}
			i, n = i+plain, n+plain
		}
		c := raw[i]
		i++
		if c == '\\' && i < len(raw) {
			if raw[i] == 'u' {
				if r, size := codePoint(raw[i-1:]); size > 0 {
					i, n = i-1+size, n+utf8.EncodeRune(dst[n:], r)
					continue
				}
			}
			c = escaped(raw[i])
			i++
		}
		dst[n] = c
		n++
	}
	return dst[:n]
}

func escaped(c byte) byte {
	switch c {
	case 'n':
		return '\n'
	case 't':
		return '\t'
	case 'r':
		return '\r'
	case 'b':
		return '\b'
	case 'f':
		return '\f'
	}
	return c
}

// codePoint reads the \u escape, or the surrogate pair, that raw starts with, if any.
func codePoint(raw []byte) (r rune, size int) {
	r, ok := codeUnit(raw)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(r) {
		low, _ := codeUnit(raw[6:])
		if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
			return r, 12
		}
	}
	return r, 6
}

func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(raw[2:6]), 16, 16)
	return rune(n), err == nil
}

// Compact returns v without white space between its tokens, so that a file's
// layout makes no difference. It is for showing: it is clipped to limit bytes.
func (v Value) Compact(limit int) string {
	if !v.Exists() {
		return ""
	}
	v.p.compact = v.appendCompact(v.p.compact[:0], limit)
	return Ends(v.p.compact, limit)
}

func (v Value) appendCompact(dst []byte, limit int) []byte {
	if !v.IsObject() && !v.IsArray() {
		raw := v.Raw()
		if v.IsString() && (len(raw) > limit || bytes.Contains(raw, []byte(`\u`))) {
			return strconv.AppendQuote(dst, v.Text(limit))
		}
		return append(dst, raw...)
	}
	raw, nodes := v.Raw(), v.p.nodes
	dst = append(dst, raw[0])
	for i := v.i + 1; i < nodes[v.i].next && len(dst) <= limit; i = nodes[i].next {
		if i > v.i+1 {
			dst = append(dst, ',')
		}
		if v.IsObject() {
			dst = append(Value{v.p, i}.appendCompact(dst, limit), ':')
			i++
		}
		dst = Value{v.p, i}.appendCompact(dst, limit)
	}
	return append(dst, raw[len(raw)-1])
}
