package redact

import "strings"

// reach bounds every search that may come to nothing, which keeps the whole linear.
const reach = 256

func skip(s string, i int, over func(byte) bool) int {
	for i < len(s) && over(s[i]) {
		i++
	}
	return i
}

// skipAny passes over the bytes in set, within reach.
func skipAny(s string, i int, set string) int {
	for end := min(len(s), i+reach); i < end && in(s[i], set); {
		i++
	}
	return i
}

// near cuts s off at what is within reach of i.
func near(s string, i int) string { return s[:min(len(s), i+reach)] }

// at is s[i], or a line break outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return '\n'
	}
	return s[i]
}

// lineBefore is what stands before i on its line, within reach.
func lineBefore(s string, i int) string {
	line := s[max(0, i-reach):i]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	for {
		_, after, found := strings.Cut(line, `\n`)
		if !found {
			return line
		}
		line = after
	}
}

// isEscapedSpace reports whether s has a line break or tab at i, as JSON spells them.
func isEscapedSpace(s string, i int) bool { return at(s, i) == '\\' && in(at(s, i+1), "nrt") }

// skipSpace passes over blanks and line breaks, escaped ones too.
func skipSpace(s string, i int) int {
	s = near(s, i)
	for i = skipAny(s, i, " \t\r\n"); isEscapedSpace(s, i); {
		i = skipAny(s, i+2, " \t\r\n")
	}
	return i
}

// endsLine reports whether only blanks or a comment follow i on its line.
func endsLine(s string, i int) bool {
	i = skipAny(s, i, blanks)
	return in(at(s, i), "\r\n#") || isEscapedSpace(s, i)
}

// quoteAt is the quotation mark at i with the backslashes that escape it, if there is one.
func quoteAt(s string, i int) string {
	const deepest = 7
	mark := i
	for at(s, mark) == '\\' && mark < i+deepest {
		mark++
	}
	if !in(at(s, mark), quotes) {
		return ""
	}
	return s[i : mark+1]
}

// listed reports whether word is in a list that has a space before and after each entry.
func listed(word, list string) bool {
	const longest = 24
	return word != "" && len(word) <= longest && strings.Contains(list, " "+word+" ")
}

const (
	blanks = " \t"
	quotes = "\"'`"
)

func in(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

func all(s string, are func(byte) bool) bool { return skip(s, 0, are) == len(s) }
func has(s string, is func(byte) bool) bool  { return !all(s, func(c byte) bool { return !is(c) }) }

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isName(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isName(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
