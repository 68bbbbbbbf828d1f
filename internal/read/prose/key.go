package prose

import (
	_ "embed"
	"sort"
	"strings"
	"unicode/utf8"
)

// Fold puts a word in lower case, and drops the dots of ё as most writers do.
func Fold(word string) string {
	for i := range len(word) {
		if c := word[i]; c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' {
			return strings.ReplaceAll(strings.ToLower(word), "ё", "е")
		}
	}
	return word
}

// KeyOf returns the Key of a token with this text.
func KeyOf(text string) (key uint64) {
	for _, r := range text {
		key = Extend(key, simplify(r))
	}
	return key
}

// Extend is the Key of a word that has one more letter.
func Extend(key uint64, letter rune) uint64 {
	return (key ^ key>>29 ^ uint64(letter)) * 0x9e3779b97f4a7c15
}

// simplifications has a line for each traditional character that matters to
// the reader, in code point order: the character, then its simplified form.
//
//go:embed simplified.txt
var simplifications string

func simplify(r rune) rune {
	if r < 0x4e00 || r > 0x9fff {
		return r
	}
	return simplifyHan(r)
}

func simplifyHan(r rune) rune {
	const width, line = 3, 7 // bytes
	at := func(i int) rune {
		b := simplifications[i : i+width]
		return rune(b[0]&0x0f)<<12 | rune(b[1]&0x3f)<<6 | rune(b[2]&0x3f)
	}
	lines := len(simplifications) / line
	if i := sort.Search(lines, func(i int) bool { return at(i*line) >= r }); i < lines && at(i*line) == r {
		return at(i*line + width)
	}
	return r
}
