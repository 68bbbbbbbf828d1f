package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Opens reports whether a user's message starts a new objective by itself,
// whatever came before it.
func Opens(e transcript.Event) bool {
	if e.MidTurn {
		return false
	}
	kind := kindOf(e)
	return kind == request.Task || kind == request.Thanks || kind == request.Halt
}

func kindOf(e transcript.Event) request.Kind {
	if e.Command != "" {
		return request.Task
	}
	return request.KindOf(e.Text)
}

// objectiveStart finds the message that opened the present objective. An assent
// or an answer keeps the task in hand; any other message leaves it behind.
func objectiveStart(events []transcript.Event) int {
	for i := len(events) - 1; i >= 0; i-- {
		if e := events[i]; e.Kind == transcript.User && !e.MidTurn && !continues(events, i) {
			return i
		}
	}
	return 0
}

func continues(events []transcript.Event, i int) bool {
	switch kindOf(events[i]) {
	case request.Assent:
		return true
	case request.Remark:
		q := questionBefore(events, i)
		return q != nil && !q.Does(read.Offers) || i > 0 && events[i-1].Kind == transcript.User
	case request.Decline:
		q := questionBefore(events, i)
		return q != nil && !q.Does(read.AsksLeave|read.Offers)
	}
	return false
}

// questionBytes is how much of the end of a message is searched for the question that a reply answers.
const questionBytes = 800

// questionBefore is what the agent asked just before the user's message at i.
func questionBefore(events []transcript.Event, i int) *read.Sentence {
	for _, e := range slices.Backward(events[:i]) {
		switch {
		case e.Kind == transcript.User:
			return nil
		case e.Kind == transcript.Action && e.Call.Tool == transcript.Ask:
			return &read.Sentence{Text: e.Call.Input, Acts: read.Asks}
		case e.Kind == transcript.Agent:
			message := read.ReadMessage(text.Tail(e.Text, questionBytes))
			return message.Find(read.Asks)
		}
	}
	return nil
}

// maxAmendments bounds how many of the user's later messages are read.
const maxAmendments = 32

func (f *Ledger) readRequest() {
	var at []int
	for i, e := range f.Events {
		if e.Kind == transcript.User {
			f.Request, at = append(f.Request, e), append(at, i)
		}
	}
	f.Asked = request.Read("")
	if len(at) == 0 {
		return
	}
	f.Turn = at[len(at)-1]
	f.Latest = kindOf(f.Events[f.Turn])
	if f.Conversation.Clipped && !Opens(f.Request[0]) {
		f.Request = nil
		return
	}
	if goal, ok := strings.CutPrefix(strings.TrimSpace(f.Request[0].Command+" "+f.Request[0].Text), "/goal"); ok {
		f.Asked = request.ReadGoal(goal)
	} else {
		f.Asked = request.Read(f.Request[0].Text)
	}
	if f.Request[0].Expansion != "" {
		// A command's prompt is a whole workflow, and its arguments only a part.
		f.Asked.Long = true
	}
	for _, i := range at[max(1, len(at)-maxAmendments):] {
		f.amend(i)
	}
}

// amend adds a later message of the user's to what was asked.
func (f *Ledger) amend(i int) {
	e := f.Events[i]
	q := questionBefore(f.Events, i)
	if kindOf(e) != request.Assent {
		if q != nil {
			f.Asked.Permit()
		}
		f.Asked.Amend(request.Read(e.Text))
		return
	}
	f.Asked.Permit()
	if q != nil && q.Does(read.AsksLeave|read.Offers) {
		f.Asked.Accept(request.ReadStep(q.Text))
	}
	if later := request.Read(e.Text); len(later.Terms) > 0 {
		f.Asked.Amend(later)
	}
}
