package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

const (
	// measuredBytes is how much of the end of a command's output is searched for a measurement.
	measuredBytes = 4 << 10
	// maxMeasuring bounds how many commands are searched.
	maxMeasuring = 40
)

// oweMeasurements lists what the work must be shown to reach: bars, a reference, or the best there is.
func (l *Ledger) oweMeasurements() {
	for _, bar := range l.Asked.Bars {
		l.owe(l.barItem(bar))
	}
	if ask := l.Asked.Want(request.Equivalence); ask != nil {
		l.owe(l.referenceItem(*ask))
	}
	if ask := l.Asked.Want(request.Superlative); ask != nil {
		l.owe(l.bestItem(*ask))
	}
}

func (l *Ledger) referenceItem(ask request.Ask) Item {
	i := Item{Kind: Reference, Name: ask.Quote, Ask: l.CiteRequest(ask.Quote), Result: work.NeverRan}
	change, s := l.lastMeasurableChange(), l.Work.Standing(work.Comparison)
	switch {
	case change == nil || l.Unseen(change.Event):
		return i.is(Unknown, "The work is not all in the transcript.")
	case s.Result == work.Passed:
		return i.is(Met, "A comparison found no difference.")
	case s.Result == work.Failed && s.Run.Event >= change.Event && !l.WorkedAfter(s.Run.Event):
		i.Result, i.Run = work.Failed, s.Run
		return i.is(Open, Code(s.Run.Command)+" shows that the outputs differ.", Citation{s.Run.Pos, s.Run.Quote, "the latest comparison"})
	case l.VerifierPassed() || l.mayHaveCompared(change.Event):
		return i.is(Unknown, "A test or a script may have compared them.")
	}
	return i.is(Open, "The output has not been compared with the reference since "+Code(change.Path)+" changed.", l.CiteEvent(change.Event, change.Path, "the last change"))
}

// mayHaveCompared allows for tests, for a script that says so, and for a pair of runs.
func (l *Ledger) mayHaveCompared(since int) bool {
	signs := request.Terms{"diff": {}, "cmp": {}, "compar": {}, "equal": {}, "identical": {}, "match": {}, "same": {}, "parity": {}, "sum": {}}
	programs := 0
	for _, a := range l.commandsSince(since) {
		built := slices.ContainsFunc(l.Work.Runs, func(r work.Run) bool { return r.Event == a.Event && r.Kind != work.Tests })
		switch {
		case built:
		case l.IsCheckRun(a), signs.In(strings.ToLower(a.Call.Command+text.Tail(a.Call.Output, nameBytes*2))) > 0:
			return true
		case !a.ReadOnly:
			programs++
		}
	}
	return programs > 1
}

// commandsSince returns the latest commands that ran with or after an event.
func (l *Ledger) commandsSince(event int) []work.Action {
	commands := slices.DeleteFunc(slices.Clone(l.ActionsAfter(event-1)), func(a work.Action) bool {
		return a.Call.Tool != transcript.Shell && a.Call.Tool != transcript.Poll
	})
	return commands[max(0, len(commands)-maxMeasuring):]
}

func printed(a work.Action) []request.Quantity {
	return request.Quantities(text.Tail(a.Call.Output, measuredBytes))
}

// lastMeasurableChange is the latest change that could move a measurement. A
// file that a command wrote may be only the work's output.
func (l *Ledger) lastMeasurableChange() *work.Change {
	for i, c := range slices.Backward(l.Work.Changes) {
		edited := !c.Prose() && l.Events[c.Event].Call.Tool == transcript.Edit
		if !c.Failed && (c.Relevant || edited || l.Asked.Terms.Has(BaseName(c.Path))) {
			return &l.Work.Changes[i]
		}
	}
	return nil
}
