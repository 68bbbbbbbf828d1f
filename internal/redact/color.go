package redact

import (
	"sort"
	"strings"
)

// A colorCode was taken out before the byte at in the plain text. removed
// counts its bytes and those of all codes before it.
type colorCode struct{ at, removed int }

type colorCodes []colorCode

// original is where a byte of the plain text stood.
func (codes colorCodes) original(i int) int {
	if n := sort.Search(len(codes), func(n int) bool { return codes[n].at > i }); n > 0 {
		return i + codes[n-1].removed
	}
	return i
}

// withoutColor takes out a terminal's colour codes, which grep and jq put
// inside names, values and the links between them.
func withoutColor(text string) (string, colorCodes) {
	var plain strings.Builder
	var codes colorCodes
	copied := 0
	for i := 0; i < len(text); i++ {
		if text[i] != '\x1b' && text[i] != '\\' {
			continue
		}
		if end := colorEnd(text, i); end > i {
			plain.WriteString(text[copied:i])
			codes = append(codes, colorCode{plain.Len(), end - plain.Len()})
			copied, i = end, end-1
		}
	}
	if codes == nil {
		return text, nil
	}
	plain.WriteString(text[copied:])
	return plain.String(), codes
}

// colorEnd is the end of the code at i, raw or as JSON and languages spell it, or i.
func colorEnd(s string, i int) int {
	for _, escape := range [...]string{"\x1b", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, `\e`} {
		if !strings.HasPrefix(s[i:], escape) {
			continue
		}
		from := i + len(escape)
		if end := skipAny(s, min(from+1, len(s)), "0123456789;:?"); in(at(s, from), "[(") && isLetter(at(s, end)) {
			return end + 1
		}
	}
	return i
}
