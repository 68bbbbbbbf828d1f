package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Opens reports whether a user's message starts a new objective, whatever came
// before it and whatever follows.
func Opens(e transcript.Event) bool {
	kind := kindOf(e)
	return !e.MidTurn && (kind == request.Task && !asksInPassing(e) || kind == request.Thanks) && !pointsBack(e)
}

func kindOf(e transcript.Event) request.Kind {
	if e.Command != "" || strings.HasPrefix(e.Text, "/") && !strings.Contains(strings.Fields(e.Text)[0][1:], "/") {
		return request.Task
	}
	return request.KindOf(e.Text)
}

// asksInPassing reports whether a message is one question and no more, as a side question is.
func asksInPassing(e transcript.Event) bool {
	const oneLine = 100 // bytes
	if e.Command != "" || len(e.Text) > oneLine {
		return false
	}
	r := request.Read(e.Text)
	return r.Question && !r.Change
}

// digresses reports whether a later message leaves what is asked as it was: a side question, a complaint or a halt.
func digresses(e transcript.Event) bool {
	kind := kindOf(e)
	return kind == request.Aside || kind == request.Halt || kind == request.Task && asksInPassing(e)
}

// objectiveStart finds the message that opened the present objective. An assent,
// an answer or an aside keeps the task in hand; any other message leaves it behind.
func objectiveStart(events []transcript.Event) int {
	// resumed holds while the messages passed so far only say "go on" to an agent that asked nothing.
	resumed := false
	for i, e := range slices.Backward(events) {
		if e.Kind != transcript.User || e.MidTurn {
			continue
		}
		kind := kindOf(e)
		if !continues(events, i, kind) && (!resumed || !digresses(e) || !brokeOff(events[:i])) {
			return i
		}
		if kind == request.Assent {
			resumed = questionBefore(events, i) == nil
		}
	}
	return 0
}

// brokeOff reports whether events hold a request that there may be more to do about.
func brokeOff(events []transcript.Event) bool {
	return slices.ContainsFunc(events, func(e transcript.Event) bool { return e.Kind == transcript.User })
}

func continues(events []transcript.Event, i int, kind request.Kind) bool {
	// "Well?" and "??" say nothing but that a promised step is awaited.
	if words := events[i].Text; kind != request.Halt && isOneWordQuestion(words) && promiseBefore(events, i) != nil {
		return true
	}
	switch kind {
	case request.Assent, request.Aside:
		return true
	case request.Remark:
		q := questionBefore(events, i)
		return q != nil && (q.Does(read.Chooses) || !q.Does(read.AsksLeave|read.Offers)) || i > 0 && events[i-1].Kind == transcript.User
	case request.Decline:
		q := questionBefore(events, i)
		return q != nil && !q.Does(read.AsksLeave|read.Offers)
	}
	return false
}

func isOneWordQuestion(words string) bool {
	return strings.HasSuffix(words, "?") && !strings.Contains(words, " ") && len(request.TermsOf(words)) == 0
}

// promiseBefore is the promise of work on which the agent's turn ended just before the user's message at i, or nil.
func promiseBefore(events []transcript.Event, i int) *read.Sentence {
	if i == 0 || events[i-1].Kind != transcript.Agent {
		return nil
	}
	m := read.ReadMessage(events[i-1].Text)
	return cmp.Or(m.Pending, m.MaybePending, m.Find(read.Promises))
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

func (l *Ledger) readRequest() {
	var at []int
	for i, e := range l.Events {
		if e.Kind == transcript.User {
			l.Request, at = append(l.Request, e), append(at, i)
		}
	}
	l.Asked = request.Read("")
	if len(at) == 0 {
		return
	}
	l.Turn = at[len(at)-1]
	l.Latest = kindOf(l.Events[l.Turn])
	first := l.Request[0]
	if l.Conversation.Clipped && (first.MidTurn || kindOf(first) != request.Task) {
		l.Request = nil
		return
	}
	if goal, ok := strings.CutPrefix(strings.TrimSpace(first.Command+" "+first.Text), "/goal"); ok {
		l.Asked = request.ReadGoal(goal)
	} else {
		l.Asked = request.Read(first.Text)
	}
	for _, i := range at[max(1, len(at)-maxAmendments):] {
		l.amend(i)
	}
	l.isPlan = l.readsAsPlan()
}

// amend adds a later message of the user's to what was asked.
func (l *Ledger) amend(i int) {
	e := l.Events[i]
	if digresses(e) {
		return
	}
	kind, q := kindOf(e), questionBefore(l.Events, i)
	if q != nil || kind == request.Assent {
		l.Asked.Permit()
	}
	if kind == request.Assent && q != nil && q.Does(read.AsksLeave|read.Offers) {
		// The offer's words stay the agent's, so they make no part that a next step could quote.
		l.Asked.Change = true
		l.Asked.Terms.Merge(request.TermsOf(q.Text))
		l.agreed |= q.Deeds
	}
	l.Asked.Amend(request.Read(e.Text))
}
