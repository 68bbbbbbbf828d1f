package work

import (
	"slices"
	"strings"
)

func oneOf(s string, choices ...string) bool { return slices.Contains(choices, s) }

func anyOf(words []string, choices ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(choices, w) })
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

func contains(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}

// word returns words[i], or "" if there are too few.
func word(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}

func from(words []string, i int) []string { return words[min(i, len(words)):] }

// isSeparator splits names such as "test:unit" and "run_tests.sh" into words.
func isSeparator(r rune) bool { return r == ':' || r == '-' || r == '_' || r == '.' || r == '/' }
