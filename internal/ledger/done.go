package ledger

import (
	"slices"
	"sort"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// ActionsAfter returns the actions that follow an event.
func (l *Ledger) ActionsAfter(event int) []work.Action {
	actions := l.Work.Actions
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
func (l *Ledger) WorkedAfter(event int) bool {
	return slices.ContainsFunc(l.ActionsAfter(event), Counts)
}

// LastWork is the latest action that counts as work, or nil.
func (l *Ledger) LastWork() *work.Action {
	for i, a := range slices.Backward(l.Work.Actions) {
		if Counts(a) {
			return &l.Work.Actions[i]
		}
	}
	return nil
}

// LastChange is the latest file change that went through, or nil.
func (l *Ledger) LastChange() *work.Change {
	for i, c := range slices.Backward(l.Work.Changes) {
		if !c.Failed {
			return &l.Work.Changes[i]
		}
	}
	return nil
}

// ChangedAfter reports whether a file changed after an event.
func (l *Ledger) ChangedAfter(event int) bool {
	last := l.LastChange()
	return last != nil && last.Event > event
}

func (l *Ledger) changedFile(file string) bool {
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return !c.Failed && SamePath(c.Path, file) })
}

// ChangedCode reports whether a change could have altered a check's result.
func (l *Ledger) ChangedCode() bool {
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return c.Relevant && !c.Failed })
}

// IsCheckRun reports whether an action ran a check.
func (l *Ledger) IsCheckRun(a work.Action) bool {
	_, found := slices.BinarySearchFunc(l.Work.Runs, a.Event, func(r work.Run, event int) int { return r.Event - event })
	return found
}

// mayDoAnything is true of a script or an unknown tool, and not of a known check such as a build.
func (l *Ledger) mayDoAnything(a work.Action) bool { return a.Opaque && !l.IsCheckRun(a) }

// WorkedByScript reports whether commands did some of the work. One command may do many things,
// and leave none of the request's words behind, so that their absence shows little.
func (l *Ledger) WorkedByScript() bool {
	return slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool { return a.Scripted })
}

// Pieces counts the pieces of work other than checks.
func (l *Ledger) Pieces() (n int) {
	for _, a := range l.Work.Actions {
		if Counts(a) && !l.IsCheckRun(a) {
			n += max(1, len(a.Call.Changes))
		}
	}
	return n
}

// A job is big from this many tool calls, or this many that are work.
const bigJobCalls, bigJobWork = 25, 12

// SmallJob reports whether there was so little work that something missing from it is telling.
func (l *Ledger) SmallJob() bool {
	const few = 6
	return !l.BigJob() && l.Pieces() <= few && (!l.ManyCalls() || l.Conversation.Unattended)
}

// ManyCalls reports whether the job took more calls than a plain errand does, even if most only looked.
func (l *Ledger) ManyCalls() bool {
	const many = 14
	return len(l.Work.Actions) >= many
}

// BigJob reports whether so much went on that a remark or a failed step may be about a side matter.
func (l *Ledger) BigJob() bool {
	done := 0
	for _, a := range l.Work.Actions[:min(len(l.Work.Actions), bigJobCalls)] {
		if Counts(a) {
			done++
		}
	}
	return len(l.Work.Actions) >= bigJobCalls || done >= bigJobWork
}

// Incomplete reports whether part of the objective's history is only a summary, or was not understood.
func (l *Ledger) Incomplete() bool {
	return l.Conversation.Clipped || len(l.Conversation.Unread) > 0 || slices.ContainsFunc(l.Events, func(e transcript.Event) bool { return e.Kind == transcript.Summary })
}

// Unseen reports whether work may have been done after an event that the
// transcript does not show. If so, that something is absent proves nothing.
func (l *Ledger) Unseen(event int) bool {
	return len(l.Work.Actions) == 0 || l.Incomplete() || slices.ContainsFunc(l.ActionsAfter(event), func(a work.Action) bool {
		return a.Call.Tool == transcript.Subagent || a.Call.Tool == transcript.OtherTool && !a.ReadOnly
	})
}

// Delegated reports whether other agents may be at work, who will report back.
func (l *Ledger) Delegated() bool {
	heardFrom := slices.ContainsFunc(l.Events[l.Turn+1:], func(e transcript.Event) bool {
		return e.Kind == transcript.Notice && (l.MidSession || !transcript.EndsCommand(e.Text))
	})
	return heardFrom || slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		return a.Call.Tool == transcript.Subagent || a.Call.Tool == transcript.OtherTool && (l.MidSession || !a.ReadOnly)
	})
}

// RunningJob is the agent's last piece of work, if that was to start something that has not ended.
func (l *Ledger) RunningJob() *work.Action {
	for i, a := range slices.Backward(l.Work.Actions) {
		if (a.Call.Outcome == transcript.Running || a.Detached) && !a.Service {
			return &l.Work.Actions[i]
		}
		if !a.ReadOnly {
			break
		}
	}
	return nil
}
