package ledger

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// maxTodos bounds how many open entries are looked into.
const maxTodos = 12

// oweTodos lists the open entries of the agent's list, the one in progress
// first. An entry is in doubt if nobody asked for it, or if it looks done.
func (l *Ledger) oweTodos() {
	var open []transcript.Todo
	for _, status := range [...]string{transcript.InProgress, transcript.Pending} {
		for _, t := range l.Todos {
			if t.Status == status {
				open = append(open, t)
			}
		}
	}
	for _, t := range open[:min(len(open), maxTodos)] {
		part := request.ReadPart(t.Content)
		i := Item{Kind: Todo, Name: t.Content, Deed: DeedsIn(t.Content), Ask: Citation{t.Pos, t.Content, t.Status}, terms: part.Terms}
		i = i.is(Open, "It is open on the agent's own list.")
		if !l.droppedMidWorkflow(t, len(open)) {
			i.doubtIf(!l.requested(part), "nobody may have asked for it")
			i.doubtIf(l.looksDone(t, part.Terms) || part.Verifies && l.checkedAfter(t.Event), "it looks done, and merely not ticked")
		}
		l.owe(i)
	}
}

func (l *Ledger) requested(entry request.Part) bool {
	switch {
	case entry.Manual, entry.Optional, l.Unasked(entry.Deeds) != 0, len(entry.Terms.Shared(l.Asked.RuledOut)) > 0:
		return false
	case entry.Verifies && !l.asksForChecks():
		return false
	case len(entry.Terms.Shared(l.Asked.Terms)) > 0:
		return true
	}
	// The list may spell out a request for "all" of something, one like entry after another.
	return (l.Asked.Has(request.Everything) || l.Asked.Count != nil) && slices.ContainsFunc(l.Todos, func(t transcript.Todo) bool {
		return t.Status == transcript.Completed && len(request.TermsOf(t.Content).Shared(entry.Terms)) > 0
	})
}

// droppedMidWorkflow reports whether a plan's or command's own steps were dropped
// without a word. Their names need not be in the request, which may only point to them.
func (l *Ledger) droppedMidWorkflow(todo transcript.Todo, open int) bool {
	const several = 4
	// An agent that went on ticking other entries would have ticked this one.
	ticking := slices.ContainsFunc(l.Todos, func(t transcript.Todo) bool { return t.Status == transcript.Completed && t.Event >= todo.Event })
	if todo.Status != transcript.Pending || !ticking || open < several {
		return false
	}
	pointsToSteps := l.IsPlan() || l.Asked.Has(request.Follows)
	return pointsToSteps && l.Says(read.Waits) == nil && !l.reportsOnWhole() && l.ChangedAfter(-1) && l.endsOnOwnWork()
}

// endsOnOwnWork reports whether the agent's last message follows its own
// work, not a report from another agent, whose entries the list may hold.
func (l *Ledger) endsOnOwnWork() bool {
	for _, e := range slices.Backward(l.Events) {
		if e.Kind == transcript.Action || e.Kind == transcript.Notice {
			return e.Kind == transcript.Action && e.Call.Tool != transcript.Subagent && e.Call.Tool != transcript.OtherTool
		}
	}
	return false
}

func (l *Ledger) checkedAfter(event int) bool {
	return slices.ContainsFunc(l.ActionsAfter(event), l.IsCheckRun)
}

func (l *Ledger) looksDone(todo transcript.Todo, terms request.Terms) bool {
	own := request.Terms{}
	own.Merge(terms)
	for _, other := range l.Todos[:min(len(l.Todos), 4*maxTodos)] {
		if other.Content != todo.Content {
			for _, term := range request.TermsOf(other.Content).Shared(own) {
				delete(own, term)
			}
		}
	}
	if len(own) == 0 {
		own = terms
	}
	// In a job of reading, the last entry is the answer itself.
	if todo.Status == transcript.InProgress && todo == l.Todos[len(l.Todos)-1] && !l.ChangedAfter(-1) && !l.Asked.Edits && l.Says(openWork) == nil {
		return true
	}
	if todo.Event >= 0 && l.WorkedAfter(todo.Event) {
		if l.Unseen(todo.Event) || todo.Status == transcript.InProgress && l.Says(read.Admits) == nil {
			return true
		}
	}
	return 2*l.Touched(own, todo.Event) >= len(own) || 2*own.In(l.Reported()) >= len(own)
}

// reportsOnWhole reports whether the last message is laid out as a closing report.
func (l *Ledger) reportsOnWhole() bool { return l.thingsReported() > 1 }
