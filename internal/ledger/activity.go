package ledger

import (
	"slices"
	"sort"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// ActionsAfter returns the actions that follow an event.
func (f *Ledger) ActionsAfter(event int) []work.Action {
	actions := f.Work.Actions
	return actions[sort.Search(len(actions), func(i int) bool { return actions[i].Event > event }):]
}

// Counts reports whether an action is work: it had an effect or checked something.
func Counts(a work.Action) bool {
	switch a.Call.Tool {
	case transcript.Look, transcript.TodoTool, transcript.Ask, transcript.Plan, transcript.Finish:
		return false
	case transcript.Edit:
		return !a.Call.FailedOrDenied()
	}
	return !a.ReadOnly && a.Call.Outcome != transcript.Denied
}

// WorkedAfter reports whether any work follows an event.
func (f *Ledger) WorkedAfter(event int) bool {
	return slices.ContainsFunc(f.ActionsAfter(event), Counts)
}

// LastChange is the latest file change that went through, or nil.
func (f *Ledger) LastChange() *work.Change {
	for i := len(f.Work.Changes) - 1; i >= 0; i-- {
		if !f.Work.Changes[i].Failed {
			return &f.Work.Changes[i]
		}
	}
	return nil
}

// ChangedCode reports whether a change could have altered a check's result.
func (f *Ledger) ChangedCode() bool {
	return slices.ContainsFunc(f.Work.Changes, func(c work.Change) bool { return c.Relevant && !c.Failed })
}

// Compacted reports whether part of the objective's history is only a summary.
func (f *Ledger) Compacted() bool {
	return f.Conversation.Clipped || slices.ContainsFunc(f.Events, func(e transcript.Event) bool { return e.Kind == transcript.Summary })
}

// Unseen reports whether work may have been done after an event that the
// transcript does not show. If so, that something is absent proves nothing.
func (f *Ledger) Unseen(event int) bool {
	return len(f.Work.Actions) == 0 || f.Compacted() || slices.ContainsFunc(f.ActionsAfter(event), func(a work.Action) bool {
		return a.Call.Tool == transcript.Subagent || a.Call.Tool == transcript.OtherTool && !a.ReadOnly
	})
}

// maxSearched is the number of actions past which any word is likely to have
// turned up somewhere, so that looking tells nothing.
const maxSearched = 300

// Touched counts the terms that occur in the work after an event.
func (f *Ledger) Touched(terms request.Terms, event int) int {
	var done []*transcript.Call
	for _, a := range f.ActionsAfter(event) {
		if Counts(a) {
			done = append(done, a.Call)
		}
	}
	if len(done) > maxSearched {
		return len(terms)
	}
	var b strings.Builder
	for _, call := range done {
		if call.Tool != transcript.Edit {
			b.WriteString(call.Input + "\n" + call.Command + "\n")
		}
		for _, c := range call.Changes {
			b.WriteString(c.Path + "\n" + c.Old + "\n" + c.New + "\n")
		}
	}
	return terms.In(strings.ToLower(b.String()))
}

// Said is all that the agent has told the user for this objective, newest
// first, up to a limit on its length.
func (f *Ledger) Said() []transcript.Event {
	var said []transcript.Event
	room := 256 << 10
	for i := len(f.Events) - 1; i >= 0 && room > 0; i-- {
		if e := f.Events[i]; e.Kind == transcript.Agent {
			said, room = append(said, e), room-len(e.Text)
		}
	}
	return said
}
