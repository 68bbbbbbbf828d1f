// Package scan finds the markers and tags that hosts put in their text.
package scan

import "strings"

// ContainsAny reports whether s holds one of parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// HasAnyPrefix reports whether s starts with one of prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(s) >= len(prefix) && s[0] == prefix[0] && s[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// Squash returns s in lower case and without separators, so that "TodoWrite" and "todo_write" are one.
func Squash(s string) string {
	// Inlined into a switch, this allocates nothing.
	return string(appendSquashed(make([]byte, 0, 32), s))
}

func appendSquashed(b []byte, s string) []byte {
	for i := range len(s) {
		switch c := s[i]; {
		case c >= 'A' && c <= 'Z':
			b = append(b, c+'a'-'A')
		case c != '_' && c != '-' && c != ' ' && c != '.':
			b = append(b, c)
		}
	}
	return b
}

// FirstLine returns the start of the first line of s.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(s[:min(len(s), 300)], "\n")
	return line
}

// Between returns the text from the first start to the next end.
func Between(s, start, end string) (string, bool) {
	_, rest, ok := strings.Cut(s, start)
	if !ok {
		return "", false
	}
	inner, _, ok := strings.Cut(rest, end)
	return strings.TrimSpace(inner), ok
}

// Tagged returns the text inside the first <tag> in s.
func Tagged(s, tag string) string {
	inner, _ := Between(s, "<"+tag+">", "</"+tag+">")
	return inner
}

// LeadingTag returns the name of the tag that s starts with.
func LeadingTag(s string) string {
	if !strings.HasPrefix(s, "<") {
		return ""
	}
	end := strings.IndexAny(s[:min(len(s), 64)], "> \n")
	return s[1:max(end, 1)]
}

// LeadingID returns the identifier that follows the punctuation at the start of s.
func LeadingID(s string) string {
	s = strings.TrimLeft(s, ` :="'#`+"`")
	if end := strings.IndexAny(s, " \t\r\n.,;:)]}>\"'`"); end >= 0 {
		s = s[:end]
	}
	return strings.Clone(s[:min(len(s), 128)])
}
