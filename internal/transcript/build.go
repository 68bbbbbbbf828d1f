package transcript

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// A builder puts the items of a window together, oldest first.
type builder struct {
	c *Conversation
	// pos and steered describe the record at hand.
	pos     Position
	steered bool

	// calls holds the latest batch of calls with each id. Hosts that give no ids
	// have them all under the zero key, and their results come in order.
	calls map[key]*batch
	round int32
	// last is the latest call, and together those made with no result between them.
	last     *slot
	together batch
	// asked is the questions and plans that await the user.
	asked []*slot
	jobs  jobs
	todos []todoStep

	// task is the first prompt of a file that is one run.
	task string
	// twin is the last event's item, while its other copy may yet follow.
	twin *item
	// scratch is the format's own state; see stateOf.
	scratch any
}

// stateOf returns the state that a format keeps from one step to the next.
func stateOf[T any](b *builder) *T {
	if b.scratch == nil {
		b.scratch = new(T)
	}
	return b.scratch.(*T)
}

// build uses w up.
func (w *window) build() *Conversation {
	c := &Conversation{Format: w.format.name, NoResults: w.format.noResults, Size: w.size, Skipped: w.skipped, EndsUnread: w.endsUnread}
	before, live := w.before(), w.revised()
	events, calls := count(live)
	c.Events = make([]Event, 0, events+len(w.standing)+2)
	b := &builder{c: c, calls: make(map[key]*batch, calls)}

	var session about
	if !w.document { // whose notes may come from after this stop
		session = w.about
	}
	for _, r := range before {
		session.update(r.about)
		b.record(w, entry{record: r}, func(it *item) bool { return it.kind == System || it.kind == 0 && it.result == nil })
	}
	for i, e := range live {
		live[i] = entry{} // so that a long turn is not held twice over
		session.update(e.about)
		b.record(w, e, func(*item) bool { return true })
	}
	if w.trailer != nil {
		session.update(w.trailer.about)
		b.record(w, entry{record: w.trailer}, func(it *item) bool { return it.kind != System })
	}
	c.Session, c.Model, c.Dir, c.Unattended = session.session, session.model, session.dir, session.unattended
	c.Clipped = w.clipped || !w.opened && w.about.fork != nil
	c.WakeUps = b.jobs.wakeUps()
	c.Todos = replayTodos(b.todos)
	return c
}

// revised returns the live branch oldest first, with each record that was
// written again in its first place and with its last value.
func (w *window) revised() []entry {
	slices.Reverse(w.live)
	live := w.live[:0]
	var first map[key]int
	for _, e := range w.live {
		if e.revises {
			if i, ok := first[e.id]; ok {
				live[i] = e
				continue
			}
			if first == nil {
				first = map[key]int{}
			}
			first[e.id] = len(live)
		}
		live = append(live, e)
	}
	return live
}

// before returns the earlier records whose settings and system messages still hold.
func (w *window) before() []*record {
	var records []*record
	if w.trailer != nil && w.trailer.has(System) {
		records = append(records, w.trailer.only(System))
	}
	start := w.size
	if n := len(w.leadIn); n > 0 {
		start = w.leadIn[n-1].pos.Offset
	} else if len(w.live) > 0 {
		start = w.live[len(w.live)-1].pos.Offset
	}
	for _, r := range w.standing {
		if r.pos.Offset < start {
			records = append(records, r.only(System))
		}
	}
	for _, r := range slices.Backward(w.leadIn) {
		records = append(records, r)
	}
	return records
}

// only returns a record with r's items of one kind.
func (r *record) only(kind Kind) *record {
	items := slices.DeleteFunc(slices.Clone(r.items), func(it item) bool { return it.kind != kind })
	return &record{pos: r.pos, items: items}
}

func count(live []entry) (events, calls int) {
	for _, e := range live {
		for i := range e.items {
			if e.items[i].kind != 0 {
				events++
			}
			if e.items[i].call != nil {
				calls++
			}
		}
	}
	return events, calls
}

func (b *builder) record(w *window, e entry, wanted func(*item) bool) {
	b.pos, b.steered = w.position(e.pos), e.steered
	for i := range e.items {
		it := &e.items[i]
		if wanted(it) && (!w.format.oneTask || !b.repeatsTask(it)) {
			b.item(it)
		}
	}
}

// repeatsTask reports whether a harness is only showing the agent its task again.
func (b *builder) repeatsTask(it *item) bool {
	if it.kind != User {
		return false
	}
	if b.task == "" {
		b.task = it.text
		return false
	}
	return it.text == b.task
}

func (b *builder) item(it *item) {
	switch {
	case it.kind == Action:
		b.call(it.id, it.call)
	case it.kind != 0:
		b.message(it)
	case it.result != nil && it.apply == nil:
		b.settle(b.pending(it.id), it.result)
	}
	if it.apply != nil {
		it.apply(b, it)
	}
}

func (it *item) event(pos Position, steered bool) Event {
	return Event{Kind: it.kind, Text: it.text, Pos: pos, Command: it.command, MidTurn: it.kind == User && (it.midTurn || steered)}
}

func (b *builder) message(it *item) {
	if it.kind == User && it.echo && b.steered {
		return // without its reliable copy, it is the host speaking
	}
	if n := len(b.c.Events); n > 0 {
		switch last := &b.c.Events[n-1]; {
		case it.expands && last.Command != "" && last.Expansion == "":
			last.Expansion = it.text
			return
		case b.twin != nil && b.twin.twinOf(it):
			if !it.echo {
				*last = it.event(b.pos, b.steered)
			}
			b.twin = nil
			return
		case it.kind == last.Kind && (it.kind == Interrupt || it.kind == Nudge && it.text == last.Text):
			return
		}
	}
	if (it.midTurn || it.kind == Notice) && b.justSaid(it) {
		return
	}
	b.event(it.event(b.pos, b.steered))
	b.twin = it
}

// justSaid reports whether the same words have arrived since the agent last did anything.
func (b *builder) justSaid(it *item) bool {
	for _, e := range slices.Backward(b.c.Events[max(0, len(b.c.Events)-16):]) {
		if e.Kind != User && e.Kind != Notice {
			break
		}
		if e.Kind == it.kind && e.Text == it.text {
			return true
		}
	}
	return false
}

// twinOf reports whether it and other are the two copies of one message.
func (it *item) twinOf(other *item) bool {
	start := func(s string) string { return strings.TrimSuffix(text.Head(s, 48), "…") }
	return it.kind == other.kind && it.echo != other.echo &&
		(strings.Contains(it.text, start(other.text)) || strings.Contains(other.text, start(it.text)))
}

func (b *builder) event(e Event) {
	b.c.Events, b.twin = append(b.c.Events, e), nil
	switch e.Kind {
	case Interrupt:
		b.end(Interrupted, own(e.Text, labelLimit))
	case User:
		for _, s := range b.asked {
			s.Outcome = max(s.Outcome, Returned)
		}
		b.asked = b.asked[:0]
		fallthrough
	case Agent:
		b.round++
		fallthrough
	case Action:
		b.end(Finished, "")
	}
}

func (b *builder) end(ending Ending, text string) { b.c.Ending, b.c.EndingText = ending, text }
