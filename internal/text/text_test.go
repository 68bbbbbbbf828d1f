package text

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPrintable(t *testing.T) {
	for in, want := range map[string]string{
		"a\x1b[31;1mb\x1b[0m\tc\n":   "ab\tc\n",
		"\x1b]0;title\atext":         "text",
		"\x1b]8;;link\x1b\\text":     "text",
		"a\rb\x08\u009b\u202ec\x1b":  "abc",
		"plain, and 日本語 too":         "plain, and 日本語 too",
		"half \xe6\x97 of a rune \a": "half \ufffd\ufffd of a rune ",
	} {
		if got := Printable(in); got != want {
			t.Errorf("Printable(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestClippingKeepsWholeCharacters(t *testing.T) {
	s := strings.Repeat("a日本", 5)
	for limit := 3; limit <= len(s); limit++ {
		for _, got := range []string{Head(s, limit), Tail(s, limit), Line(s, limit)} {
			if len(got) > limit || !utf8.ValidString(got) || (got == s) != (limit == len(s)) {
				t.Errorf("at %d: %q", limit, got)
			}
		}
	}
}
