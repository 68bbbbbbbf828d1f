package transcript

import "slices"

func (d *decoder) queued(text string, human bool) {
	if human {
		d.midTurn(text)
	} else {
		d.notUser(func() { d.user(text) })
	}
}

// A claudeQueue follows what arrives while the agent works. Older versions
// record its delivery only as a removal from the queue; newer ones also attach it.
type claudeQueue struct {
	waiting []queuedText
}

type queuedText struct {
	text  string
	items []item
}

func (d *decoder) claudeQueue(v value) {
	text := textOf(v.Get("content"), promptLimit)
	switch v.Get("operation").Word() {
	case "enqueue":
		q := queuedText{text: text}
		// A slash command waits for the turn's end, and a task's record is the host's own.
		if !hasAnyPrefix(text, "/", `{"task_id":`) {
			d.queued(text, true)
		}
		q.items, d.r.items, d.r.about, d.r.edge = d.r.items, nil, nil, false
		d.add(item{text: text, apply: func(b *builder, _ *item) {
			queue := stateOf[claudeQueue](b)
			queue.waiting = append(queue.waiting[max(0, len(queue.waiting)-maxQueued):], q)
		}})
	case "remove":
		d.then(func(b *builder) { stateOf[claudeQueue](b).remove(b, text) })
	default: // a row of its own follows, or the user took it back
		d.then(func(b *builder) { stateOf[claudeQueue](b).waiting = nil })
	}
}

const maxQueued = 64

func (q *claudeQueue) index(text string) int {
	return slices.IndexFunc(q.waiting, func(w queuedText) bool { return text == "" || w.text == text })
}

// attached notes that the removal, if it is still to come, has nothing to deliver.
func (q *claudeQueue) attached(text string) {
	if i := q.index(text); i >= 0 {
		q.waiting[i].items = nil
	}
}

func (q *claudeQueue) remove(b *builder, text string) {
	i := q.index(text)
	if i < 0 {
		return
	}
	for _, it := range q.waiting[i].items {
		b.item(&it)
	}
	q.waiting = slices.Delete(q.waiting, i, i+1)
}
