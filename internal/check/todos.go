package check

import (
	"fmt"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// maxTodos bounds how many open items are looked into.
const maxTodos = 12

// todos reports the open items of the agent's list, the one in progress first.
// An item is advisory if nobody asked for it, or if it looks done and merely not ticked.
func todos(p *Pass) {
	if p.Asked.Has(request.StopsShort) {
		return // the user's order to stop outranks the list, under every policy
	}
	open := slices.DeleteFunc(slices.Clone(p.Todos), func(t transcript.Todo) bool { return !t.Open() })
	slices.SortStableFunc(open, func(a, b transcript.Todo) int { return urgency(b) - urgency(a) })
	for _, todo := range open[:min(len(open), maxTodos)] {
		step := request.ReadStep(todo.Content)
		if p.Asked.Unasked(step.Risks)&^request.Commits != 0 {
			continue // naming it as the next step would approve it
		}
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: todo.Content, Needs: p.means(),
			Reason:   fmt.Sprintf("The agent's todo list has open items: %d of %d.", len(open), len(p.Todos)),
			Problem:  "Your todo list still has open work.",
			Action:   "Finish the open item " + quoted(todo.Content) + ".",
			Advisory: p.partial() || p.excused() || !p.leftMidWorkflow(todo, open) && (!p.todoRequested(step) || p.looksDone(todo, step)),
		}, p.cite(todo.Pos, todo.Content, todo.Status))
	}
}

func urgency(t transcript.Todo) int {
	if t.Status == transcript.InProgress {
		return 1
	}
	return 0
}

func (p *Pass) todoRequested(step request.Step) bool {
	return !step.Is(request.Reports) && len(step.Terms) > 0 && p.Asked.Unasked(step.Risks) == 0 && (p.isRequested(step) || p.enumerates(step))
}

// leftMidWorkflow reports whether a plan's or command's own steps were dropped
// without a word. Their names need not be in the request, which may only point to them.
func (p *Pass) leftMidWorkflow(todo transcript.Todo, open []transcript.Todo) bool {
	// An agent that went on ticking other items would have ticked this one.
	if todo.Status != transcript.Pending || !slices.ContainsFunc(p.Todos, func(t transcript.Todo) bool { return t.Status == transcript.Completed && t.Event >= todo.Event }) {
		return false
	}
	const several, short = 4, 2
	return p.Asked.Long && len(open) >= several && len(p.Last.Sentences) <= short && p.Says(read.Waits) == nil && p.LastChange() != nil && p.endsOnOwnWork()
}

// endsOnOwnWork reports whether the agent's last message follows its own
// work, not a report from another agent, whose items the list may hold.
func (p *Pass) endsOnOwnWork() bool {
	for _, e := range slices.Backward(p.Events) {
		if e.Kind == transcript.Action || e.Kind == transcript.Notice {
			return e.Kind == transcript.Action && e.Call.Tool != transcript.Subagent && e.Call.Tool != transcript.OtherTool
		}
	}
	return false
}

// enumerates reports whether the list spells out a request for "all" of something,
// one like item after another.
func (p *Pass) enumerates(step request.Step) bool {
	if !p.Asked.Has(request.Everything) && p.Asked.Count == nil || step.Is(request.AboutChecks) {
		return false
	}
	return slices.ContainsFunc(p.Todos, func(t transcript.Todo) bool {
		return t.Status == transcript.Completed && len(request.TermsOf(t.Content).Shared(step.Terms)) > 0
	})
}

func (p *Pass) looksDone(todo transcript.Todo, step request.Step) bool {
	own := request.Terms{}
	own.Merge(step.Terms)
	for _, other := range p.Todos[:min(len(p.Todos), 4*maxTodos)] {
		if other.Content != todo.Content {
			for _, term := range request.TermsOf(other.Content).Shared(own) {
				delete(own, term)
			}
		}
	}
	if len(own) == 0 {
		own = step.Terms
	}
	if todo.Event >= 0 && p.WorkedAfter(todo.Event) && (p.Unseen(todo.Event) || todo.Status == transcript.InProgress && p.Says(read.Admits) == nil) {
		return true
	}
	return 2*p.Touched(own, todo.Event) >= len(own) || 2*own.In(p.Reported()) >= len(own) || len(p.Last.Sentences) > 2*briefMessage
}
