package report

import (
	"fmt"
	"strings"
	"unicode"
)

// EscapeControls escapes the control characters that JSON allows in a string
// but that a terminal would obey. The value stays the same.
func EscapeControls(json string) string {
	if !strings.ContainsFunc(json, obeyed) {
		return json
	}
	var b strings.Builder
	for _, r := range json {
		if obeyed(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func obeyed(r rune) bool {
	return r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
