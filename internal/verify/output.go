package verify

import (
	"bytes"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

const (
	maxLineBytes  = 4 << 10
	shownLineSize = 200
	failingLines  = 10
	lastLines     = 8
	// linesAfterFailure usually hold the assertion that failed.
	linesAfterFailure = 2
)

// An output keeps, of any amount of text, the first failing lines and the last lines.
type output struct {
	partial []byte
	// count is of all lines, and named of those that name a failure.
	count, named  int
	failing, last []numbered
	following     int
}

type numbered struct {
	number int
	text   string
}

func (o *output) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		o.partial = append(o.partial, piece[:min(len(piece), maxLineBytes-len(o.partial))]...)
		if piece[len(piece)-1] == '\n' {
			o.endLine()
		}
	}
	return len(p), nil
}

func (o *output) endLine() {
	line := strings.TrimRight(text.Printable(string(o.partial)), " \t\n")
	o.partial = o.partial[:0]
	if line == "" {
		return
	}
	o.count++
	failures := slices.DeleteFunc(runner.Scan(line), func(s runner.Signal) bool { return s.Verdict != runner.Fail })
	if len(failures) > 0 && failures[0].Name != "" {
		o.named++
	}
	if len(o.failing) < failingLines {
		if len(failures) > 0 {
			o.following = 1 + linesAfterFailure
		}
		if o.following > 0 {
			o.following--
			o.failing = append(o.failing, numbered{o.count, line})
		}
	}
	o.last = append(o.last[max(0, len(o.last)+1-lastLines):], numbered{o.count, line})
}

// excerpt returns the lines kept, in order, with secrets masked and gaps marked.
func (o *output) excerpt() string {
	o.endLine()
	var lines []string
	previous := 0
	for _, line := range slices.Concat(o.failing, o.last) {
		if line.number <= previous {
			continue
		}
		if previous > 0 && line.number > previous+1 {
			lines = append(lines, "…")
		}
		lines, previous = append(lines, line.text), line.number
	}
	lines = strings.Split(redact.Secrets(strings.Join(lines, "\n")), "\n")
	for i := range lines {
		lines[i] = text.Head(lines[i], shownLineSize)
	}
	return strings.Join(lines, "\n")
}
