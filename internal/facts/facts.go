// Package facts works out, once, everything that the checks need to know about a stop.
package facts

import (
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// Facts describe one stop.
type Facts struct {
	Conversation *transcript.Conversation
	// Events are those of the present objective, from the message that opened it.
	Events []transcript.Event
	// Request is everything that the user wrote for this objective, oldest
	// first. It is empty when the objective is unknown.
	Request []transcript.Event
	// LastText is what the agent said last in this turn.
	LastText string
	// Todos is the list kept for this objective.
	Todos []transcript.Todo
	// Work indexes Events.
	Work *work.Log
}

// Opens reports whether a user's message starts a new objective.
func Opens(e transcript.Event) bool { return !e.MidTurn && len(e.Text)+len(e.Command) > 12 }

// Gather works out the facts of c.
func Gather(c *transcript.Conversation) *Facts {
	f := &Facts{Conversation: c, Events: c.Events, Todos: c.Todos}
	for i, e := range c.Events {
		if e.Kind == transcript.User && Opens(e) {
			f.Events = c.Events[i:]
		}
	}
	for _, e := range f.Events {
		switch e.Kind {
		case transcript.User:
			f.Request = append(f.Request, e)
		case transcript.Agent:
			f.LastText = e.Text
		}
	}
	f.Work = work.Read(f.Events)
	return f
}
