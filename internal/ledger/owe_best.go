package ledger

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// noise is the share by which two measurements of the same thing may differ.
const noise = 0.1

// A trial is the one figure that a command printed for one version of the work.
type trial struct {
	request.Quantity
	action work.Action
}

// bestItem wants a search for the best to have gone on until it stopped
// paying, and the best variant to be the one handed over.
func (l *Ledger) bestItem(ask request.Ask) Item {
	i := Item{Kind: Best, Name: ask.Quote, Ask: l.CiteRequest(ask.Quote), Result: work.NeverRan}
	if !l.ChangedAfter(-1) && l.Pieces() != 1 || l.Unseen(-1) {
		return i.is(Unknown, "The work is not all in the transcript.")
	}
	trials, clear := l.trials()
	oneFigure := len(trials) == 1 && (clear || len(figuresIn(trials[0].action)) == 1 && len(l.commandsSince(0)) == 1)
	if i.Got = len(trials); len(trials) == 0 || oneFigure {
		return i.is(Open, "Fewer than two approaches have been measured.")
	}
	if !clear {
		return i.is(Unknown, "The measurements cannot be told apart.")
	}
	last := trials[len(trials)-1]
	best := slices.MinFunc(trials[:len(trials)-1], func(a, b trial) int { return cmp.Compare(a.Value, b.Value) })
	shown := Citation{last.action.Call.ResultPos, last.action.Call.Output, "the latest measurement"}
	switch {
	case last.Value < best.Value*(1-noise):
		return i.is(Open, "The newest approach still brought a gain, so the limit has not been found.", shown)
	case last.Value > best.Value*(1+noise) && !l.ChangedAfter(last.action.Event):
		i.Result = work.Failed
		return i.is(Open, "The version now in place measured worse than an earlier one.", shown)
	}
	return i.is(Met, "The newest approach brought no gain.", shown)
}

// trials takes the last figure printed after each change. They are clear if
// every round printed a single time or size, so that less is better.
func (l *Ledger) trials() (trials []trial, clear bool) {
	clear = true
	changes, round, since := l.Work.Changes, -1, 0
	if len(changes) > 0 {
		since = changes[0].Event
	}
	for _, a := range l.commandsSince(since) {
		figures := figuresIn(a)
		if len(figures) == 0 {
			continue
		}
		version := slices.IndexFunc(changes, func(c work.Change) bool { return c.Event > a.Event })
		if n := len(trials); n > 0 && version == round {
			trials, clear = trials[:n-1], clear && trials[n-1].action.Call.Command == a.Call.Command
		}
		round, trials = version, append(trials, trial{figures[0], a})
		scale := figures[0].Dimension
		clear = clear && len(figures) == 1 && scale == trials[0].Dimension && (scale == request.Time || scale == request.Size)
	}
	return trials, clear
}

// figuresIn prefers times and sizes to bare numbers, and drops the duration
// that a runner adds at the end of a benchmark's much shorter times.
func figuresIn(a work.Action) []request.Quantity {
	all := slices.DeleteFunc(printed(a), func(q request.Quantity) bool { return q.Value == 0 })
	figures := slices.DeleteFunc(slices.Clone(all), func(q request.Quantity) bool { return q.Dimension == "" })
	if len(figures) == 0 {
		return all
	}
	first := figures[0]
	return slices.DeleteFunc(figures, func(q request.Quantity) bool {
		duration := q.Dimension == request.Time && q.Value > 20*first.Value && q.Value > 0.5
		return q.Dimension != first.Dimension || duration
	})
}
