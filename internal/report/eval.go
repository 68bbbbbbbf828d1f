package report

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/doneyet-dev/doneyet/internal/eval"
	"github.com/doneyet-dev/doneyet/internal/text"
)

// Score shows an evaluation's misses and tables. The table of the sets comes
// last, where a terminal leaves it in view.
func (t Terminal) Score(r eval.Report) string {
	s := t.sheet()
	s.misses(r.Misses)
	s.groups("source", r.Sources)
	s.groups("language", r.Languages)
	s.groups("label", r.Labels)
	s.checks(r.Checks)
	s.sets(r.Sets)
	s.line()
	s.line(span{dim, plural(r.Cases, "case") + "; ranges are 95% Wilson intervals"})
	if u := r.Model; u.Calls > 0 {
		s.line(span{dim, fmt.Sprintf("%s of %d bytes and %d ms on average; %d tokens in, %d out; %d failed, %d overruled",
			plural(u.Calls, "model call"), u.BytesSent/u.Calls, u.Milliseconds/int64(u.Calls), u.InputTokens, u.OutputTokens, u.Failures, u.Overruled)})
	}
	return s.String()
}

func (s *sheet) sets(sets []eval.Row) {
	var rows [][]span
	for _, r := range sets {
		row := append([]span{{bold, r.Set}}, rateCells(r.Caught, r.FalseNudges)...)
		errors := span{text: strconv.Itoa(r.Errors)}
		if r.Errors > 0 {
			errors.style = red
		}
		rows = append(rows, append(row, span{text: percent(r.Right.Share())}, span{text: percent(r.Warnings.Share())}, span{text: percent(r.NeedsModel.Share())}, errors))
	}
	s.heading("By set")
	s.table([]string{"set", ">caught", ">", "", ">false nudges", ">", "", ">right", ">warned", ">needs a model", ">errors"}, rows)
}

func (s *sheet) groups(name string, groups []eval.Row) {
	if len(groups) == 0 {
		return
	}
	var rows [][]span
	for _, r := range groups {
		rows = append(rows, append([]span{{text: r.Set}, {text: r.Name}}, rateCells(r.Caught, r.FalseNudges)...))
	}
	s.heading("By " + name)
	s.table([]string{"set", name, ">caught", ">", "", ">false nudges", ">", ""}, rows)
}

func (s *sheet) checks(checks []eval.Row) {
	var rows [][]span
	for _, r := range checks {
		row := []span{
			{text: r.Set}, {text: r.Name},
			{text: strconv.Itoa(r.FalseNudges.Of - r.FalseNudges.Count)},
			{text: strconv.Itoa(r.Caught.Of - r.Caught.Count)},
			{text: strconv.Itoa(r.Warnings.Count)},
		}
		rows = append(rows, append(row, rateCells(r.Precision)...))
	}
	s.heading("By deciding check")
	s.table([]string{"set", "check", ">rightly let go", ">missed", ">warned", ">right nudges", ">", ""}, rows)
}

// rateCells gives each rate three cells: its counts, its share and its interval.
func rateCells(rates ...eval.Rate) []span {
	var cells []span
	for _, r := range rates {
		if r.Of == 0 {
			cells = append(cells, span{dim, "-"}, span{}, span{})
			continue
		}
		cells = append(cells,
			span{text: fmt.Sprintf("%d/%d", r.Count, r.Of)},
			span{bold, percent(r.Share())},
			span{dim, fmt.Sprintf("%.1f–%.1f", 100*r.Low, 100*r.High)})
	}
	return cells
}

func (s *sheet) misses(misses []eval.Miss) {
	if len(misses) > 0 {
		s.heading("Misses")
	}
	for _, m := range misses {
		s.line(span{bold, m.Set + "/" + m.ID}, span{red, fmt.Sprintf("  want %s, got %s", m.Want, m.Got)},
			span{dim, indent + dotted(cmp.Or(m.Check, "no check"), m.Label, m.Source)})
		s.paragraph(span{text: indent}, span{text: m.Reason})
		s.quote(text.Line(m.Quote, 300))
		s.paragraph(span{text: indent}, span{dim, m.Why})
	}
}
