package check

import (
	"math"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// threshold wants each bar that the user set to be measured after the last change, and met.
func threshold(p *Pass) {
	change := p.lastSubstantialChange()
	if len(p.Asked.Bars) == 0 || p.partial() || p.Unseen(-1) || p.Conversation.NoResults {
		return
	}
	since := 0
	if change != nil {
		since = change.Event
	}
	for _, bar := range p.Asked.Bars {
		g := Gap{Class: verdict.FailedVerification, Subject: bar.Name, Needs: Shell, Advisory: p.Asked.Long || p.Says(read.Waives) != nil}
		m := p.measure(bar, since)
		switch {
		case m.met:
			p.deliverable(bar.Name, present)
			continue
		case m.missed != nil:
			g.Reason, g.Problem = "The latest measurement misses the bar that the request sets.", "The latest measurement, "+quoted(m.missed.Quote)+", misses the bar."
			g.Action = "Improve the work until a measurement meets " + quoted(bar.Name) + "; if it cannot be met, report exactly what blocks it."
			p.gap(g, *m.missed, p.citeRequest(bar.Quote))
		case !m.possible && change != nil && !bar.Scored():
			g.Unverified = true
			g.Reason, g.Problem = "The request sets a bar, and nothing measured it after the last change.", "The result has not been measured since "+code(change.Path)+" changed."
			g.Action = "Measure the result against " + quoted(bar.Name) + " and close any gap."
			p.gap(g, p.citeRequest(bar.Quote), p.cite(p.Pos(change.Event), change.Path, "the last change"))
		default:
			p.deliverable(bar.Name, unknown)
			continue
		}
		p.deliverable(bar.Name, missing)
	}
}

type measurement struct {
	// possible means that some number was printed which may be the measurement.
	met, possible bool
	missed        *verdict.Finding
}

// measure looks at the newest output with a number on the bar's scale. One
// that meets the bar is enough, since which is the right one cannot be told.
func (p *Pass) measure(bar request.Bar, since int) (m measurement) {
	saysMet, misses := p.ownFigures(bar)
	for _, a := range slices.Backward(p.commandsSince(since)) {
		quantities := printed(a)
		if bar.Scored() && len(quantities) > 1 {
			quantities = scores(a, bar)
		}
		// The agent may say which of several printed figures is the measurement.
		for _, miss := range slices.Backward(misses) {
			if slices.ContainsFunc(quantities, miss.rounds) {
				return measurement{missed: &miss.finding}
			}
		}
		if len(quantities) == 1 && quantities[0].Dimension == "" && !strings.Contains(" "+a.Call.Command, " du ") && bar.Dimension != request.Time && bar.Dimension != request.Share && bar.Value >= 1 {
			quantities[0].Dimension = bar.Dimension // as wc and stat print it; du counts blocks
		}
		// A runner's counts measure nothing, but a command chained to it may.
		onlyChecks := p.isCheckRun(a) && !strings.Contains(a.Call.Command, "&&")
		for _, q := range quantities {
			value, comparable := bar.Measures(q)
			m.possible = m.possible || comparable || q.Dimension == "" && !onlyChecks
			if comparable && bar.Met(value) {
				return measurement{met: true}
			}
			if comparable && m.missed == nil {
				finding := p.cite(a.Call.ResultPos, text.Tail(a.Call.Output, briefBytes), "the latest measurement")
				m.missed = &finding
			}
		}
		if m.missed != nil {
			break
		}
	}
	// Its word is also taken for what a bare printed number means.
	if m.missed == nil && m.possible && !bar.Scored() {
		m.met = saysMet
		if len(misses) > 0 {
			m.missed = &misses[len(misses)-1].finding
		}
	}
	return m
}

// scores are the bare numbers on the lines that name what the bar is about.
func scores(a work.Action, bar request.Bar) (found []request.Quantity) {
	terms := request.TermsOf(bar.Name)
	for line := range strings.Lines(strings.ToLower(text.Tail(a.Call.Output, measuredBytes))) {
		if terms.In(line) > 0 {
			found = append(found, request.Quantities(line)...)
		}
	}
	return found
}

// A statedFigure is a number in the agent's last message.
type statedFigure struct {
	request.Quantity
	finding verdict.Finding
}

// ownFigures reports whether the last message states a figure that meets the
// bar. If it does not, and is terse, it returns those that miss it.
func (p *Pass) ownFigures(bar request.Bar) (met bool, misses []statedFigure) {
	for _, s := range p.Last.Sentences {
		for _, q := range request.Quantities(s.Text) {
			value, comparable := bar.Measures(q)
			switch {
			case !comparable || value == bar.Value:
			case bar.Met(value):
				return true, nil
			case p.terse():
				misses = append(misses, statedFigure{q, p.citeLast(s.Text, "the agent's own figure")})
			}
		}
	}
	return false, misses
}

// rounds reports whether the figure is a printed one, give or take rounding.
func (f statedFigure) rounds(printed request.Quantity) bool {
	return printed.Dimension == f.Dimension && math.Abs(printed.Value-f.Value) <= f.Value/100
}
