package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/drive"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// These keep a run's summary to about one screen.
const (
	shownItems         = 5
	shownFiles         = 6
	shownEvidenceLines = 12
)

type itemGroup struct {
	title string
	mark  span
	items []drive.Item
}

func groups(items []drive.Item) []itemGroup {
	all := []itemGroup{{title: "Open", mark: span{red, "✗ "}}, {title: "Unknown", mark: span{yellow, "? "}}, {title: "Met", mark: span{green, "✓ "}}}
	for _, item := range items {
		g := &all[1]
		switch item.State {
		case drive.Unmet:
			g = &all[0]
		case drive.Met:
			g = &all[2]
		}
		g.items = append(g.items, item)
	}
	return slices.DeleteFunc(all, func(g itemGroup) bool { return g.items == nil })
}

func outcome(s drive.Summary) span {
	switch s.Status {
	case verdict.GaveUp:
		return span{red, "✗ Not done"}
	case verdict.Uncertain:
		return span{yellow, "? Cannot tell"}
	}
	return headline(s.Status)
}

func cost(s drive.Summary) string {
	parts := []string{plural(len(s.Rounds), "round"), (time.Duration(s.Milliseconds) * time.Millisecond).Round(100 * time.Millisecond).String()}
	if u := s.Usage; u != nil {
		parts = append(parts, fmt.Sprintf("%d tokens in, %d out", u.InputTokens, u.OutputTokens))
		if u.Dollars > 0 {
			parts = append(parts, fmt.Sprintf("$%.2f", u.Dollars))
		}
	}
	return dotted(parts...)
}

// Run lays out how a run ended. No line begins with text from outside, which a
// CI system could take for a command.
func (t Terminal) Run(r drive.Summary) string {
	s := t.sheet()
	s.line(outcome(r), span{dim, " · " + cost(r)})
	s.quote(r.Reason)
	if r.Request != "" {
		s.heading("Asked")
		s.quote(text.Line(r.Request, 300))
	}
	for _, g := range groups(r.Items) {
		s.heading(fmt.Sprintf("%s (%d)", g.title, len(g.items)))
		for _, item := range g.items[:min(len(g.items), shownItems)] {
			s.item(g.mark, item)
		}
		s.andMore(len(g.items) - shownItems)
	}
	if r.Warnings != nil {
		s.heading("Take care")
		s.quote(strings.Join(r.Warnings[:min(len(r.Warnings), shownItems)], "\n"))
		s.andMore(len(r.Warnings) - shownItems)
	}
	s.heading(fmt.Sprintf("Files changed (%d)", len(r.Files)))
	for _, f := range r.Files[:min(len(r.Files), shownFiles)] {
		s.line(span{dim, fmt.Sprintf("%s%-9s", indent, f.Kind)}, span{text: f.Path})
	}
	s.andMore(len(r.Files) - shownFiles)
	return s.String()
}

func (s *sheet) item(mark span, item drive.Item) {
	lines := strings.Split(item.Evidence, "\n")
	if len(lines) == 1 && item.Evidence != "" {
		s.line(span{text: indent}, mark, span{text: item.Name}, span{dim, " · " + item.Evidence})
		return
	}
	s.line(span{text: indent}, mark, span{text: item.Name})
	if len(lines) > shownEvidenceLines {
		lines = slices.Concat(lines[:shownEvidenceLines/2], []string{"…"}, lines[len(lines)-shownEvidenceLines/2:])
	}
	s.paragraph(span{dim, indent + indent + "│ "}, span{text: strings.Join(lines, "\n")})
}

func (s *sheet) andMore(n int) {
	if n > 0 {
		s.line(span{dim, fmt.Sprintf("%s… and %d more", indent, n)})
	}
}
