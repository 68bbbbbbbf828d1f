package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/linear"
)

// The methods compared.
const (
	patterns = iota
	classifier
	both
	bothLikely
	methods
)

// A report counts how many messages of each kind each method takes for mid-turn.
type report struct {
	misses bool
	missed []string

	beforeEdits, final int
	caught, wrong      [methods]int
}

func (r *report) crossValidate(samples []sample) {
	var projects []string
	for _, s := range samples {
		if s.project != "" && !slices.Contains(projects, s.project) {
			projects = append(projects, s.project)
		}
	}
	for _, project := range projects {
		var training, tests []sample
		for _, s := range samples {
			if s.project == project {
				tests = append(tests, s)
			} else {
				training = append(training, s)
			}
		}
		r.measure(training, tests)
	}
}

// measure counts final messages, and mid-turn ones that two or more edits followed.
func (r *report) measure(training, tests []sample) {
	textOnly, full := fit(training, false), fit(training, true)
	for _, s := range tests {
		counts := &r.wrong
		switch {
		case s.derived || s.midTurn && s.edits < 2:
			continue
		case s.midTurn:
			r.beforeEdits++
			counts = &r.caught
		default:
			r.final++
		}
		verdicts := judge(s.ending, textOnly, full)
		for method, midTurn := range verdicts {
			if midTurn {
				counts[method]++
			}
		}
		if r.misses && verdicts[both] != s.midTurn {
			e, end := s.ending, []rune(s.text)
			r.missed = append(r.missed, fmt.Sprintf("mid-turn=%v bounds=%d,%d score=%.1f %q",
				s.midTurn, e.AtLeast, e.AtMost, full.Score(e.Text)+full.Score(e.Acts), string(end[max(0, len(end)-160):])))
		}
	}
}

func judge(e read.Ending, textOnly, full linear.Weights) (midTurn [methods]bool) {
	unbounded := read.Ending{AtMost: read.Sure, Text: e.Text}
	level := e.Level(full)
	midTurn[patterns] = e.AtLeast >= read.Likely
	midTurn[classifier] = unbounded.Level(textOnly) == read.Sure
	midTurn[both] = level == read.Sure
	midTurn[bothLikely] = level >= read.Likely
	return midTurn
}

func (r *report) print(out io.Writer) {
	for _, line := range r.missed {
		fmt.Fprintln(out, line)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\tcaught, of %d before two or more edits\twrong, of %d final\n", r.beforeEdits, r.final)
	for method, name := range [methods]string{"patterns", "classifier", "both (Pending)", "both (MaybePending too)"} {
		fmt.Fprintf(table, "%s\t%s\t%s\n", name, share(r.caught[method], r.beforeEdits), share(r.wrong[method], r.final))
	}
	table.Flush()
}

func share(n, of int) string {
	return fmt.Sprintf("%d (%.2f%%)", n, 100*float64(n)/float64(max(of, 1)))
}
