package claude

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

func (d reader) queued(text string, human bool) {
	switch {
	case d.fromTeam(text, false):
	case human:
		d.MidTurn(text)
	default:
		d.NotUser(func() { d.User(text) })
	}
}

// A queue follows what arrives while the agent works. Older versions
// record its delivery only as a removal from the queue; newer ones also attach it.
type queue struct {
	waiting []queuedText
}

type queuedText struct {
	text  string
	items []transcript.Item
}

func (d reader) queue(v value) {
	text := transcript.TextOf(v.Get("content"), transcript.PromptLimit)
	switch v.Get("operation").Word() {
	case "enqueue":
		q := queuedText{text: text}
		// A slash command waits for the turn's end, and a task's record is the host's own.
		if !scan.HasAnyPrefix(text, "/", `{"task_id":`) {
			d.queued(text, true)
		}
		q.items, d.Record.Items, d.Record.About, d.Record.Edge = d.Record.Items, nil, nil, false
		d.Add(transcript.Item{Text: text, Apply: func(b *transcript.Builder, _ *transcript.Item) {
			queue := transcript.StateOf[queue](b)
			queue.waiting = append(queue.waiting[max(0, len(queue.waiting)-maxQueued):], q)
		}})
	case "remove":
		d.Then(func(b *transcript.Builder) { transcript.StateOf[queue](b).remove(b, text) })
	default: // a row of its own follows, or the user took it back
		d.Then(func(b *transcript.Builder) { transcript.StateOf[queue](b).waiting = nil })
	}
}

const maxQueued = 64

func (q *queue) index(text string) int {
	return slices.IndexFunc(q.waiting, func(w queuedText) bool { return text == "" || w.text == text })
}

// attached notes that the removal, if it is still to come, has nothing to deliver.
func (q *queue) attached(text string) {
	if i := q.index(text); i >= 0 {
		q.waiting[i].items = nil
	}
}

func (q *queue) remove(b *transcript.Builder, text string) {
	i := q.index(text)
	if i < 0 {
		return
	}
	for _, it := range q.waiting[i].items {
		b.Item(&it)
	}
	q.waiting = slices.Delete(q.waiting, i, i+1)
}
