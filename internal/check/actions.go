package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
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

// commandsSince returns the latest commands that ran with or after an event.
func (p *Pass) commandsSince(event int) []work.Action {
	commands := slices.DeleteFunc(slices.Clone(p.ActionsAfter(event-1)), func(a work.Action) bool {
		return a.Call.Tool != transcript.Shell && a.Call.Tool != transcript.Poll
	})
	return commands[max(0, len(commands)-maxMeasuring):]
}

func printed(a work.Action) []request.Quantity {
	return request.Quantities(text.Tail(a.Call.Output, measuredBytes))
}

// lastSubstantialChange is the latest change that could move a measurement. A
// file that a command wrote may be only the work's output.
func (p *Pass) lastSubstantialChange() *work.Change {
	for i, c := range slices.Backward(p.Work.Changes) {
		if !c.Failed && (c.Relevant || !c.Prose() && p.Events[c.Event].Call.Tool == transcript.Edit || p.Asked.Terms.Has(baseName(c.Path)) && !p.Asked.Long) {
			return &p.Work.Changes[i]
		}
	}
	return nil
}

func (p *Pass) isCheckRun(a work.Action) bool {
	_, found := slices.BinarySearchFunc(p.Work.Runs, a.Event, func(r work.Run, event int) int { return r.Event - event })
	return found
}

// obscure reports whether an action may have done anything at all, which a known check, such as a build, has not.
func (p *Pass) obscure(a work.Action) bool { return a.Opaque && !p.isCheckRun(a) }

// pieces counts the pieces of work other than checks, until there are enough.
func (p *Pass) pieces(enough int) (n int) {
	for _, a := range p.Work.Actions {
		if n >= enough {
			break
		}
		if ledger.Counts(a) && !p.isCheckRun(a) {
			n += max(1, len(a.Call.Changes))
		}
	}
	return n
}
