package transcript

import (
	"slices"
	"strings"
)

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

// squash returns s in lower case and without separators, so that "TodoWrite" and "todo_write" are one.
func squash(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '_', r == '-', r == ' ', r == '.':
			return -1
		case r >= 'A' && r <= 'Z':
			return r + 'a' - 'A'
		}
		return r
	}, s)
}

// firstLine returns the start of the first line of s.
func firstLine(s string) string {
	line, _, _ := strings.Cut(s[:min(len(s), 300)], "\n")
	return line
}

// between returns the text from the first start to the next end.
func between(s, start, end string) (string, bool) {
	_, rest, ok := strings.Cut(s, start)
	if !ok {
		return "", false
	}
	inner, _, ok := strings.Cut(rest, end)
	return strings.TrimSpace(inner), ok
}

// tagged returns the text inside the first <tag> in s.
func tagged(s, tag string) string {
	inner, _ := between(s, "<"+tag+">", "</"+tag+">")
	return inner
}

// leadingTag returns the name of the tag that s starts with.
func leadingTag(s string) string {
	if !strings.HasPrefix(s, "<") {
		return ""
	}
	end := strings.IndexAny(s[:min(len(s), 64)], "> \n")
	return s[1:max(end, 1)]
}

// leadingID returns the identifier that follows the punctuation at the start of s.
func leadingID(s string) string {
	s = strings.TrimLeft(s, ` :="'#`+"`")
	if end := strings.IndexAny(s, " \t\r\n.,;:)]}>\"'`"); end >= 0 {
		s = s[:end]
	}
	return own(s, 128)
}
