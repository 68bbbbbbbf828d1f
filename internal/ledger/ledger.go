// Package ledger works out, once, what is owed at a stop, what was done and what was said.
package ledger

import (
	"slices"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// A Ledger describes one stop. Every index is into Events.
type Ledger struct {
	Conversation *transcript.Conversation
	// Events are those of the present objective, from the message that opened it.
	Events []transcript.Event

	// Request is everything that the user wrote for this objective, oldest
	// first. It is empty when the objective is unknown.
	Request []transcript.Event
	// Asked is what Request asks for. It is never nil.
	Asked *request.Request
	// Latest is the part that the user's latest message plays, and Turn its index, or -1.
	Latest request.Kind
	Turn   int
	// MidSession means that a long history came before the request. It may lean on that, or have been met there.
	MidSession bool
	// Todos is the list that the agent kept for this objective.
	Todos []transcript.Todo
	// Items is what is owed, each with its state and evidence.
	Items []Item

	// Work is what was done.
	Work *work.Log
	// Workspace is the project's files, or nil.
	Workspace *workspace.View
	// Rules are the results of the house rules that were run.
	Rules []house.Result

	// LastText is what the agent said last, since the user or a nudge spoke.
	// Last is how it reads, and LastAt its index, or -1.
	LastText string
	Last     read.Message
	LastAt   int
	// FinalCall is the action that the turn ended on, if no words followed it.
	FinalCall *work.Action

	isPlan bool
	// agreed is the deeds that the agent offered and the user said yes to.
	agreed deed.Deed
	// planned is the terms of the steps that a short plan still owes.
	planned  request.Terms
	messages map[int]*read.Message
	reported *string
	traces   func() *traces
}

// Gather works out the ledger of the stop at the end of c.
func Gather(c *transcript.Conversation) *Ledger { return GatherIn(c, nil) }

// GatherIn is like Gather, and also looks at the project's files unless project is nil.
func GatherIn(c *transcript.Conversation, project *workspace.Project) *Ledger {
	start := objectiveStart(c.Events)
	l := &Ledger{Conversation: c, Events: c.Events[start:], Turn: -1, LastAt: -1, messages: map[int]*read.Message{}}
	l.MidSession = c.Earlier || slices.ContainsFunc(c.Events[:start], func(e transcript.Event) bool {
		return e.Pos.Offset >= transcript.LongHistory && (e.Kind == transcript.Agent || e.Call != nil)
	})
	l.Work = work.Read(l.Events, c.ToolRoles)
	l.traces = sync.OnceValue(func() *traces { return l.tracesBesides("") })
	l.readRequest()
	l.readEnding()
	l.setDeliveredTextAside()
	// The agent's edits show that it took the request for an order, whatever its verb.
	if len(l.Request) > 0 && l.LastChange() != nil && !l.Asked.Question && !l.Asked.Has(request.HandsOff) {
		l.Asked.Change = true
	}
	writesList := func(e transcript.Event) bool { return e.Call != nil && e.Call.Tool == transcript.TodoTool }
	listIsOlder := slices.ContainsFunc(c.Events[:start], writesList) && !slices.ContainsFunc(l.Events, writesList)
	for _, todo := range c.Todos {
		if todo.Event >= start {
			todo.Event -= start
		} else if todo.Event >= 0 || listIsOlder {
			continue
		}
		l.Todos = append(l.Todos, todo)
	}
	l.lookAt(project)
	l.listItems()
	return l
}

// listItems fills Items from each source of things owed.
func (l *Ledger) listItems() {
	l.Items = nil
	if len(l.Request) > 0 {
		l.oweParts()
		l.oweFiles()
		l.oweSeries()
		l.oweCount()
		l.oweChecks()
		l.oweRuns()
		l.oweMeasurements()
		l.oweDeeds()
		l.oweOutcome()
		l.oweLimits()
		l.allowForDocument()
		l.owePlan()
		l.oweListed()
		l.owePages()
		l.oweHouseChecks()
	}
	l.oweTodos()
}

// allowForDocument holds no single sentence of a whole plan or document against the agent,
// short of a failed run or attempt, or an unattended job's output.
func (l *Ledger) allowForDocument() {
	if !l.IsPlan() {
		return
	}
	for n, i := range l.Items {
		failed := i.Kind == Pass && l.StillRed(i) || i.Kind == Deed && i.Result != work.NeverRan
		if output := i.Kind == File && l.Conversation.Unattended; i.State == Open && !failed && !output {
			l.Items[n] = i.is(Unknown, "It is not seen, but may be only an example or a later step.")
		}
	}
}

// Verified records the verifier's result, which may settle some items.
func (l *Ledger) Verified(v verdict.Verification) {
	l.Conversation.Verification = &v
	l.listItems()
}

// VerifierPassed reports whether the project's own check is known to pass.
func (l *Ledger) VerifierPassed() bool {
	v := l.Conversation.Verification
	return v != nil && v.Observed == verdict.Passed
}

// Pos is where an event stands. For -1 it is the last event's position.
func (l *Ledger) Pos(event int) transcript.Position {
	switch {
	case len(l.Events) == 0:
		return transcript.Position{}
	case event < 0:
		event = len(l.Events) - 1
	}
	return l.Events[event].Pos
}
