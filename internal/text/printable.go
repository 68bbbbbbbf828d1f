package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable removes terminal escape sequences, control characters other than
// newline and tab, and the marks that reorder text.
func Printable(s string) string {
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == '\x1b':
			size = escapeLength(s[i:])
		case r == utf8.RuneError || !unsafe(r):
			b.WriteRune(r)
		}
		i += size
	}
	return b.String()
}

func unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// escapeLength measures the escape sequence that s starts with.
func escapeLength(s string) int {
	if len(s) < 2 {
		return 1
	}
	switch s[1] {
	case '[':
		i := 2
		for i < len(s) && s[i] >= 0x20 && s[i] < 0x40 {
			i++
		}
		if i < len(s) && s[i] >= 0x40 && s[i] < 0x7f {
			i++
		}
		return i
	case ']', 'P', '_', '^':
		end := strings.IndexAny(s[2:], "\a\x1b\n")
		switch {
		case end < 0:
			return 2
		case strings.HasPrefix(s[2+end:], "\x1b\\"):
			return end + 4
		}
		return end + 2
	}
	return 1
}
