package transcript

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// A Builder puts the items of a window together, oldest first.
type Builder struct {
	Conversation *Conversation
	// Pos and steered describe the record at hand.
	Pos     Position
	steered bool

	// calls holds the latest batch of calls with each id. Hosts that give no ids
	// have them all under the zero key, and their results come in order.
	calls map[Key]*batch
	round int32
	// Last is the latest call, and together those made with no result between them.
	Last     *Slot
	together batch
	// asked is the questions and plans that await the user.
	asked []*Slot
	jobs  jobs
	todos []todoStep

	// pairsAll means that every result has its call, once a prompt shows that the window holds a whole turn.
	pairsAll, prompted bool

	// session is what the records so far say of it.
	session About
	// task is the first prompt of a file that is one run.
	task string
	// twin is the last event's item, while its other copy may yet follow.
	twin *Item
	// stopped is set while the last reply called no tool; see ReplyAfterSilentHooks.
	stopped bool
	// scratch is the format's own state; see StateOf.
	scratch any
}

// StateOf returns the state that a format keeps from one step to the next.
func StateOf[T any](b *Builder) *T {
	if b.scratch == nil {
		b.scratch = new(T)
	}
	return b.scratch.(*T)
}

// build uses w up.
func (w *window) build() *Conversation {
	c := &Conversation{Format: w.format.Name, NoResults: w.format.NoResults, Size: w.size, Skipped: w.skipped, EndsUnread: w.endsUnread, Unread: w.unread}
	before, live := w.before(), w.revised()
	events, calls := count(live)
	c.Events = make([]Event, 0, events+len(w.standing)+2)
	b := &Builder{Conversation: c, calls: make(map[Key]*batch, calls), pairsAll: w.format.vet != nil}

	session := &b.session
	if !w.document { // whose notes may come from after this stop
		*session = w.about
	}
	for _, r := range before {
		session.update(r.About)
		b.record(w, entry{Record: r}, func(it *Item) bool { return it.Kind == System || it.Kind == 0 && it.Result == nil })
	}
	for i, e := range live {
		live[i] = entry{} // so that a long turn is not held twice over
		session.update(e.About)
		b.record(w, e, func(*Item) bool { return true })
	}
	if w.trailer != nil {
		session.update(w.trailer.About)
		b.record(w, entry{Record: w.trailer}, func(it *Item) bool { return it.Kind != System })
	}
	c.Session, c.Model, c.Dir, c.Unattended = session.session, session.model, session.dir, session.Unattended
	c.Earlier = w.earlier || session.earlier
	c.Clipped = w.clipped || !w.opened && w.about.Fork != nil
	c.WakeUps = b.jobs.wakeUps()
	c.Todos = replayTodos(b.todos)
	return c
}

// revised returns the live branch oldest first, with each record that was
// written again in its first place and with its last value.
func (w *window) revised() []entry {
	slices.Reverse(w.live)
	live := w.live[:0]
	var first map[Key]int
	for _, e := range w.live {
		if e.Revises {
			if i, ok := first[e.ID]; ok {
				live[i] = e
				continue
			}
			if first == nil {
				first = map[Key]int{}
			}
			first[e.ID] = len(live)
		}
		live = append(live, e)
	}
	return live
}

// before returns the earlier records whose settings and system messages still hold.
func (w *window) before() []*Record {
	var records []*Record
	if w.trailer != nil && w.trailer.Has(System) {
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
func (r *Record) only(kind Kind) *Record {
	items := slices.DeleteFunc(slices.Clone(r.Items), func(it Item) bool { return it.Kind != kind })
	return &Record{pos: r.pos, Items: items}
}

func count(live []entry) (events, calls int) {
	for _, e := range live {
		for i := range e.Items {
			if e.Items[i].Kind != 0 {
				events++
			}
			if e.Items[i].Call != nil {
				calls++
			}
		}
	}
	return events, calls
}

func (b *Builder) record(w *window, e entry, wanted func(*Item) bool) {
	b.Pos, b.steered = w.position(e.pos), e.steered
	for i := range e.Items {
		it := &e.Items[i]
		if wanted(it) && (!w.format.oneTask || !b.repeatsTask(it)) {
			b.Item(it)
		}
	}
}

// repeatsTask reports whether a harness is only showing the agent its task again.
func (b *Builder) repeatsTask(it *Item) bool {
	if it.Kind != User {
		return false
	}
	if b.task == "" {
		b.task = it.Text
		return false
	}
	return it.Text == b.task
}

// Item takes in an item as if the record at hand held it.
func (b *Builder) Item(it *Item) {
	switch {
	case it.Kind == Action:
		b.Call(it.ID, it.Call)
	case it.Kind != 0:
		b.message(it)
	case it.Result != nil && it.Apply == nil:
		s := b.Pending(it.ID)
		if s == nil && b.prompted && b.pairsAll {
			b.Conversation.Unread = withUnread(b.Conversation.Unread, orphanResult)
		}
		b.Settle(s, it.Result)
	}
	if it.Apply != nil {
		it.Apply(b, it)
	}
}

func (it *Item) event(pos Position, steered bool) Event {
	return Event{Kind: it.Kind, Text: it.Text, Pos: pos, Command: it.Command, MidTurn: it.Kind == User && (it.midTurn || steered)}
}

func (b *Builder) message(it *Item) {
	if it.Kind == User && it.Echo && b.steered {
		return // without its reliable copy, it is the host speaking
	}
	if n := len(b.Conversation.Events); n > 0 {
		switch last := &b.Conversation.Events[n-1]; {
		case it.Expands && last.Command != "" && last.Expansion == "":
			last.Expansion = it.Text
			return
		case b.twin != nil && b.twin.twinOf(it):
			if !it.Echo {
				*last = it.event(b.Pos, b.steered)
			}
			b.twin = nil
			return
		case it.Kind == last.Kind && (it.Kind == Interrupt || it.Kind == Nudge && it.Text == last.Text):
			return
		}
	}
	if (it.midTurn || it.Kind == Notice) && b.justSaid(it) {
		return
	}
	b.Event(it.event(b.Pos, b.steered))
	b.twin = it
}

// justSaid reports whether the same words have arrived since the agent last did anything.
func (b *Builder) justSaid(it *Item) bool {
	for _, e := range slices.Backward(b.Conversation.Events[max(0, len(b.Conversation.Events)-16):]) {
		if e.Kind != User && e.Kind != Notice {
			break
		}
		if e.Kind == it.Kind && e.Text == it.Text {
			return true
		}
	}
	return false
}

// twinOf reports whether it and other are the two copies of one message.
func (it *Item) twinOf(other *Item) bool {
	start := func(s string) string { return strings.TrimSuffix(text.Head(s, 48), "…") }
	return it.Kind == other.Kind && it.Echo != other.Echo &&
		(strings.Contains(it.Text, start(other.Text)) || strings.Contains(other.Text, start(it.Text)))
}

// Event appends e to the conversation.
func (b *Builder) Event(e Event) {
	b.Conversation.Events, b.twin = append(b.Conversation.Events, e), nil
	switch e.Kind {
	case Interrupt:
		b.end(Interrupted, Own(e.Text, LabelLimit))
	case User:
		b.prompted = true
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

func (b *Builder) end(ending Ending, text string) {
	b.Conversation.Ending, b.Conversation.EndingText = ending, text
}
