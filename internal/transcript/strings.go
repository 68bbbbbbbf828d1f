package transcript

import "strings"

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(s) >= len(prefix) && s[0] == prefix[0] && s[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// squash returns s in lower case and without separators, so that "TodoWrite" and "todo_write" are one.
func squash(s string) string {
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
