package redact

import "strings"

// A key's body is long runs of base64, with gaps for line breaks, line numbers and headers.
const (
	shortestLine = 24
	longestGap   = 160
	longestKey   = 16 << 10
)

// privateKey finds the body of a PEM block, given the word "-----BEGIN", or
// "-----END" for a block whose start was cut off.
func privateKey(s string, floor, from, to int) span {
	word := s[from:to]
	begins := strings.HasSuffix(word, "--BEGIN")
	if !begins && !strings.HasSuffix(word, "--END") {
		return span{}
	}
	const longestLabel = 48
	label, _, closed := strings.Cut(s[to:min(len(s), to+longestLabel)], "----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	if !begins {
		return span{floor + bodyStart(s[floor:from]), from}
	}
	body := skip(s, to+len(label), func(c byte) bool { return c == '-' })
	block := s[body:min(len(s), body+longestKey)]
	if end := strings.Index(block, "----"); end >= 0 {
		block = block[:end]
		if strings.HasPrefix(strings.TrimLeft(s[body+end:], "-"), "END") && bodyEnd(block) > 0 {
			return span{body, body + end}
		}
	}
	return span{body, body + bodyEnd(block)}
}

// bodyEnd is where s stops looking like a key's body.
func bodyEnd(s string) int {
	end := 0
	for i := 0; i < len(s) && i-end < longestGap; {
		next := skip(s, i, isBase64)
		if next-i >= shortestLine {
			end = next
		}
		i = next + 1
	}
	return end
}

// bodyStart is where the end of s starts looking like a key's body.
func bodyStart(s string) int {
	start, run := len(s), 0
	for i := len(s) - 1; i >= 0 && (run > 0 || start-i < longestGap); i-- {
		if run++; !isBase64(s[i]) {
			run = 0
		}
		if run >= shortestLine {
			start = i
		}
	}
	return start
}
