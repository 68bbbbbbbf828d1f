// Package text shortens untrusted text and makes it safe to show.
package text

import (
	"strings"
	"unicode/utf8"
)

const ellipsis = "…"

// Head returns at most limit bytes from the start of s, marking any cut.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:runeStart(s, limit-len(ellipsis))] + ellipsis
}

// Tail returns at most limit bytes from the end of s, marking any cut.
func Tail(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	from := min(len(s), len(s)-limit+len(ellipsis))
	for from < len(s) && !utf8.RuneStart(s[from]) {
		from++
	}
	return ellipsis + s[from:]
}

// Ends returns at most limit bytes of s, leaving out its middle.
func Ends(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Head(s, limit/2) + " " + Tail(s, limit/2-1)
}

// Line returns s on one line of at most limit bytes, safe for a terminal.
func Line(s string, limit int) string {
	return Head(strings.Join(strings.Fields(Printable(Head(s, 8*limit))), " "), limit)
}

func runeStart(s string, i int) int {
	for i > 0 && !utf8.RuneStart(s[i]) {
		i--
	}
	return max(i, 0)
}
