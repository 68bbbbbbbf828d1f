package work

import (
	"slices"
	"strings"
)

// TestName is the name by which a file defines a test, given the name that a runner printed.
func TestName(printed string) string {
	for _, separator := range [...]string{"::", " > ", " › "} {
		if i := strings.LastIndex(printed, separator); i >= 0 {
			printed = printed[i+len(separator):]
		}
	}
	if hasPrefix(printed, "test_", "Test") {
		if end := strings.IndexAny(printed, " [/("); end > 0 {
			return printed[:end] // without its class, parameters or subtest
		}
	}
	return printed
}

// FindTest looks for a test in its file. If the file holds it and skips it whatever
// happens, skip is the line that does so.
func FindTest(content, name string) (found bool, skip string) {
	lines := strings.Split(content, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	at := slices.IndexFunc(lines, func(line string) bool {
		before, after, named := strings.Cut(line, name)
		return named && !hasPrefix(line, "//", "# ") && hasPrefix(after, "(", "'", `"`, "`") && strings.TrimRightFunc(before, isIdentifier) == before
	})
	if at < 0 {
		return false, ""
	}
	first := at
	// An annotation's arguments may take several lines.
	for open := 0; first > 0 && (open > 0 || lines[first-1] == ")" || hasPrefix(lines[first-1], "@", "#[", "[")); first-- {
		open += strings.Count(lines[first-1], ")") - strings.Count(lines[first-1], "(")
	}
	for i, line := range lines {
		opensBody := i == at+1 && !hasPrefix(line, "@", "it.", "xit", "xtest", "test.", "describe", "xdescribe")
		wholeFile := hasPrefix(line, "pytestmark", "//go:build")
		conditional := isConditionalSkip(line) || strings.Contains(line, ".only")
		if (first <= i && i <= at || opensBody || wholeFile) && isSkip(line) && !conditional {
			return true, line
		}
	}
	return true, ""
}
