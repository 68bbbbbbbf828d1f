package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// compares reports whether a command tells if two things are the same.
func compares(c *shell.Command) bool {
	switch c.Name {
	case "diff", "cmp":
		return !c.Has("--help", "--version")
	case "md5sum", "sha1sum", "sha256sum", "shasum":
		return c.Has("-c", "--check") || len(c.Operands("-a")) == 2
	}
	return false
}

// compared says how the comparison at step i came out.
func (x *execution) compared(i int) (Result, *runner.Signal) {
	s, st := &x.steps[i], x.states[i]
	var sums []string
	for line := range runner.Lines(x.output[:min(len(x.output), glance)]) {
		first, _, _ := strings.Cut(line, " ")
		switch {
		case strings.HasPrefix(line, s.Name+": ") && !strings.Contains(line, "EOF on") && !strings.Contains(line, "WARNING"):
			return Unable, &runner.Signal{Line: line}
		case st != succeeded && showsDifference(line) && (x.comparisons == 1 || strings.Contains(line, word(s.Operands(), 0)+" ")):
			return Failed, &runner.Signal{Line: line}
		case len(first) >= 32 && isHash(first):
			sums = append(sums, first)
		}
	}
	switch {
	case st == skipped:
		return Unable, nil
	case strings.HasSuffix(s.Name, "sum") && !s.Has("-c", "--check"):
		// Two sums that differ may never have been meant to match.
		if len(sums) == 2 && sums[0] == sums[1] {
			return Passed, nil
		}
		return Unknown, nil
	case st == failed && x.exit == 1:
		return Failed, nil
	case st == succeeded, st == unsure && x.output == "" && len(s.Writes) == 0 && !s.Conditional && !x.filtered() &&
		(x.outcome == transcript.Succeeded || x.outcome == transcript.Returned):
		return Passed, nil
	}
	return x.pending(s), nil
}

func showsDifference(line string) bool {
	hunk := strings.Trim(line, "0123456789,")
	return len(line) > 2 && oneOf(hunk, "a", "c", "d") && line[0] != hunk[0] || hasPrefix(line, "@@ -", "Only in ") ||
		contains(line, " differ: ", "cmp: EOF on") || hasSuffix(line, " differ", ": FAILED")
}
