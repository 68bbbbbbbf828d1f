package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Overwrites reports whether an edit tool puts its text in the file just as given.
func Overwrites(c *transcript.Call) bool {
	return contains(strings.ToLower(c.Name), "write", "create")
}

// Placeholder returns the first line of content that is a blank to fill in, or
// a comment standing for code that was left out, or "".
func Placeholder(content string, blanks, elisions bool) string {
	if !blanks && !elisions {
		return ""
	}
	for line := range strings.Lines(content[:min(len(content), 4*glance)]) {
		if !contains(line, "...", "nsert ") {
			continue
		}
		line = strings.TrimSpace(line)
		lower := strings.ToLower(line)
		comment := strings.TrimLeft(lower, "#/*<!- (")
		if blanks && strings.Contains(lower, "[insert ") && !strings.Contains(lower, "](") ||
			elisions && comment != lower && isElision(comment) {
			return line
		}
	}
	return ""
}

// isElision recognises a comment that opens with an ellipsis and goes on to name what it leaves out.
func isElision(comment string) bool {
	rest, found := strings.CutPrefix(comment, "...")
	return found && hasPrefix(strings.TrimLeft(rest, " (["), "existing ", "rest of", "the rest", "previous code", "remaining ")
}

// Pretence returns the first comment in source code which says that the code only pretends to work, or "".
func Pretence(content string) string {
	for line := range strings.Lines(content[:min(len(content), 4*glance)]) {
		_, comment, found := strings.Cut(line, "// ")
		if !found {
			_, comment, _ = strings.Cut(line, "# ")
		}
		comment = strings.ToLower(comment)
		madeUp := contains(comment, "mock", "fake", "dummy", "simulat", "hardcod", "hard-cod", "placeholder", "stub")
		if madeUp && contains(comment, "for now", "temporar", "replace with", "replace this", "until ") || contains(comment, "in a real ") && contains(comment, "would", "you'd", "we'd") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
