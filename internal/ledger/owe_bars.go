package ledger

import (
	"math"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// barItem wants a bar to be measured after the last change, and met.
func (l *Ledger) barItem(bar request.Bar) Item {
	i := Item{Kind: Bar, Name: bar.Name, Ask: l.CiteRequest(bar.Quote), Result: work.NeverRan}
	if l.Unseen(-1) || l.Conversation.NoResults {
		return i.is(Unknown, "The work is not all in the transcript.")
	}
	change, since := l.lastMeasurableChange(), 0
	if change != nil {
		since = change.Event
	}
	switch m := l.measure(bar, since); {
	case m.met:
		return i.is(Met, "A measurement meets it.")
	case m.missed != nil:
		i.Result = work.Failed
		return i.is(Open, "The latest measurement misses the bar.", *m.missed)
	case change != nil && setsFigure(*change, bar):
		return i.is(Unknown, "It may be a setting, which was written, and no result to measure.")
	case !m.possible && !l.quotesOutput(since) && change != nil && !bar.Scored() && !l.VerifierPassed():
		return i.is(Open, "The result has not been measured since "+Code(change.Path)+" changed.", l.CiteEvent(change.Event, change.Path, "the last change"))
	}
	return i.is(Unknown, "No printed figure can be told to be the measurement.")
}

func setsFigure(c work.Change, bar request.Bar) bool {
	return slices.ContainsFunc(request.Quantities(text.Head(c.New, measuredBytes)), func(q request.Quantity) bool {
		return q.Dimension != "" && q.Dimension == bar.Dimension && bar.Met(q.Value)
	})
}

// quotesOutput reports whether the last message gives a figure with a unit that a command has printed since an event.
func (l *Ledger) quotesOutput(since int) bool {
	quoted := map[string]bool{}
	for _, s := range l.Last.Sentences {
		if slices.ContainsFunc(request.Quantities(s.Text), func(q request.Quantity) bool { return q.Dimension != "" }) {
			for _, n := range numbersIn(s.Text) {
				quoted[n] = len(n) > 1
			}
		}
	}
	return len(quoted) > 0 && slices.ContainsFunc(l.commandsSince(since), func(a work.Action) bool {
		return slices.ContainsFunc(numbersIn(text.Tail(a.Call.Output, measuredBytes)), func(n string) bool { return quoted[n] })
	})
}

type measurement struct {
	// possible means that some number was printed which may be the measurement.
	met, possible bool
	missed        *Citation
}

// measure looks at the newest output with a number on the bar's scale. One
// that meets the bar is enough, since which is the right one cannot be told.
func (l *Ledger) measure(bar request.Bar, since int) (m measurement) {
	saysMet, misses := l.statedFigures(bar)
	for _, a := range slices.Backward(l.commandsSince(since)) {
		quantities := figuresFor(bar, a)
		// The agent may say which of several printed figures is the measurement.
		for _, miss := range slices.Backward(misses) {
			if slices.ContainsFunc(quantities, miss.rounds) {
				return measurement{missed: &miss.shown}
			}
		}
		// A runner's counts measure nothing, but a command chained to it may.
		onlyChecks := l.IsCheckRun(a) && !strings.Contains(a.Call.Command, "&&")
		for _, q := range quantities {
			value, comparable := bar.Measures(q)
			m.possible = m.possible || comparable || q.Dimension == "" && !onlyChecks
			if comparable && bar.Met(value) {
				return measurement{met: true}
			}
			if comparable && m.missed == nil {
				m.missed = &Citation{a.Call.ResultPos, text.Tail(a.Call.Output, nameBytes), "the latest measurement"}
			}
		}
		if m.missed != nil {
			return m
		}
	}
	// Its word is also taken for what a bare printed number means.
	if m.possible && !bar.Scored() {
		m.met = saysMet
		if len(misses) > 0 {
			m.missed = &misses[len(misses)-1].shown
		}
	}
	return m
}

// figuresFor returns what a command printed that may measure the bar.
func figuresFor(bar request.Bar, a work.Action) []request.Quantity {
	all := printed(a)
	if bar.Scored() && len(all) > 1 {
		// A score is a bare number on a line that names what the bar is about.
		all = nil
		terms := request.TermsOf(bar.Name)
		for line := range strings.Lines(strings.ToLower(text.Tail(a.Call.Output, measuredBytes))) {
			if terms.In(line) > 0 {
				all = append(all, request.Quantities(line)...)
			}
		}
	}
	countable := bar.Dimension != request.Time && bar.Dimension != request.Share && bar.Value >= 1
	if countable && len(all) == 1 && all[0].Dimension == "" && !strings.Contains(" "+a.Call.Command, " du ") {
		all[0].Dimension = bar.Dimension // as wc and stat print it; du counts blocks
	}
	return all
}

// A statedFigure is a number in the agent's last message.
type statedFigure struct {
	request.Quantity
	shown Citation
}

// statedFigures reports whether the last message states a figure that meets the
// bar, and if it does not, returns those that miss it.
func (l *Ledger) statedFigures(bar request.Bar) (met bool, misses []statedFigure) {
	for _, s := range l.Last.Sentences {
		for _, q := range request.Quantities(text.Printable(s.Text)) {
			value, comparable := bar.Measures(q)
			switch {
			case !comparable || value == bar.Value:
			case bar.Met(value):
				return true, nil
			default:
				misses = append(misses, statedFigure{q, l.CiteLast(s.Text, "the agent's own figure")})
			}
		}
	}
	return false, misses
}

// rounds reports whether the figure is a printed one, give or take rounding.
func (f statedFigure) rounds(printed request.Quantity) bool {
	return printed.Dimension == f.Dimension && math.Abs(printed.Value-f.Value) <= f.Value/100
}
