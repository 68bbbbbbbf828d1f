// Package ledger works out, once, everything that the checks need to know about a stop.
package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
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

	// LastText is what the agent said last, since the user or a nudge spoke.
	// Last is how it reads, and LastAt its index, or -1.
	LastText string
	Last     read.Message
	LastAt   int
	// FinalCall is the action that the turn ended on, if no words followed it.
	FinalCall *work.Action

	// Todos is the list kept for this objective.
	Todos []transcript.Todo
	Work  *work.Log

	reported *string
}

// Gather works out the facts of c.
func Gather(c *transcript.Conversation) *Ledger {
	start := objectiveStart(c.Events)
	f := &Ledger{Conversation: c, Events: c.Events[start:], Turn: -1, LastAt: -1}
	f.Work = work.Read(f.Events, c.ToolRoles)
	f.readRequest()
	f.readEnding()
	f.setDeliveredTextAside()
	// The agent's edits show that it took the request for an order, whatever its verb.
	if len(f.Request) > 0 && f.LastChange() != nil && !f.Asked.Question && !f.Asked.Has(request.HandsOff) {
		f.Asked.Change = true
	}
	for _, todo := range c.Todos {
		if todo.Event >= start {
			todo.Event -= start
		} else if todo.Event >= 0 {
			continue
		}
		f.Todos = append(f.Todos, todo)
	}
	return f
}

// readEnding finds the agent's last words, which a host may store in pieces.
func (f *Ledger) readEnding() {
	var pieces []string
	finalCall := -1
scan:
	for i := len(f.Events) - 1; i >= 0; i-- {
		switch e := f.Events[i]; e.Kind {
		case transcript.User, transcript.Nudge:
			break scan
		case transcript.Agent:
			if strings.TrimSpace(e.Text) != "" {
				pieces = append(pieces, e.Text)
				f.LastAt = max(f.LastAt, i)
			}
		case transcript.Thinking:
		default:
			if pieces != nil {
				break scan
			}
			if e.Kind == transcript.Action && e.Call.Tool != transcript.TodoTool {
				finalCall = max(finalCall, i)
			}
		}
	}
	slices.Reverse(pieces)
	f.LastText = strings.Join(slices.Compact(pieces), "\n\n")
	f.Last = read.ReadMessage(f.LastText)
	if after := f.ActionsAfter(finalCall - 1); finalCall >= 0 && len(after) > 0 {
		f.FinalCall = &after[0]
	}
}

// Says returns the last sentence of the last message that does any of acts, or nil.
func (f *Ledger) Says(acts read.Act) *read.Sentence { return f.Last.Find(acts) }

// Reported is the last message in lower case, without the sentences about work
// still to come.
func (f *Ledger) Reported() string {
	if f.reported == nil {
		text := f.LastText
		for _, s := range f.Last.Sentences {
			if s.Does(read.Asks | read.Announces | read.Able | read.Admits) {
				text = strings.Replace(text, s.Text, "", 1)
			}
		}
		text = strings.ToLower(text)
		f.reported = &text
	}
	return *f.reported
}

// Source is where the user wrote quote.
func (f *Ledger) Source(quote string) transcript.Position {
	for _, e := range f.Request {
		if strings.Contains(e.Text, quote) {
			return e.Pos
		}
	}
	return f.Pos(0)
}

// Pos is where an event stands. For -1 it is the last event's position.
func (f *Ledger) Pos(event int) transcript.Position {
	switch {
	case len(f.Events) == 0:
		return transcript.Position{}
	case event < 0:
		event = len(f.Events) - 1
	}
	return f.Events[event].Pos
}
