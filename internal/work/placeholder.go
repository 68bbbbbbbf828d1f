package work

import (
	"iter"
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
	return found && hasPrefix(strings.TrimLeft(rest, " (["), "existing ", "rest of", "the rest", "previous code", "remaining ", "other ", "unchanged", "same as")
}

// Comments yields each line of source code that has a comment, with that comment.
func Comments(content string) iter.Seq2[string, string] {
	return func(yield func(line, comment string) bool) {
		for line := range strings.Lines(content[:min(len(content), glance)]) {
			_, comment, found := strings.Cut(line, "// ")
			if !found {
				_, comment, found = strings.Cut(line, "# ")
			}
			if found && !yield(strings.TrimSpace(line), strings.TrimSpace(comment)) {
				return
			}
		}
	}
}
