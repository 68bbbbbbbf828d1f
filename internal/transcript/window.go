package transcript

// A past is a transcript's records, counted from the last.
type past interface {
	// at returns record i, or nil if there is none that starts at or after floor.
	at(i int, floor int64) *Record
	// startsAt reports whether the transcript has no record i at all.
	startsAt(i int) bool
}

// A window is the records that one Conversation is built from. Reading in either
// direction chooses it with the same code, which is why the two agree.
type window struct {
	*file
	size int64
	// live is the live branch, newest first.
	live []entry
	// leadIn is the host's preparation for the oldest of those, newest first.
	leadIn []*Record
	// trailer is the header of a document, if this is the stop at its end.
	trailer *Record
	// depth counts the records of the past that the choice rests on.
	depth int
	// opening is the offset of the record that opened the objective, if one did.
	opening int64

	opened, clipped, endsUnread bool
	// earlier means that a long history of turns lies before the oldest record.
	earlier bool
	skipped int
	unread  []string
}

// An entry is a record on the live branch.
type entry struct {
	*Record
	// steered means that a prompt in it arrived in mid-turn.
	steered bool
}

// window walks back through p, the first size bytes of f, as far as o needs.
func (f *file) window(p past, size int64, o Options) *window {
	w := &window{file: f, size: size}
	if f.format.oneTask {
		o.Opens = nil
	}
	var branch branch
	weight, history := 0, 0
	for i := 0; ; i++ {
		r := p.at(i, size-MaxLookBack)
		if r != nil {
			weight += r.weight()
		}
		if r == nil || weight > maxKept {
			w.depth, w.clipped = i, !w.opened && !p.startsAt(i)
			return w
		}
		w.skipped += int(r.skipped)
		w.endsUnread = w.endsUnread || r.skipped > 0 && len(w.live) == 0
		if r.Side && !f.sidechain || branch.erased(r) {
			continue
		}
		if !w.opened {
			w.unread = withUnread(w.unread, r.unread...)
		}
		if len(r.Items) > 0 || r.About != nil || r.Edge {
			w.live = append(w.live, entry{r, f.format.Steers && r.Has(User) && followsResult(p, i)})
			if w.opened {
				history += r.textSize()
			} else if o.Opens != nil && w.opens(o.Opens) {
				w.opened, w.opening = true, r.pos.Offset
			}
			if w.opened && history >= o.History {
				w.readLeadIn(p, i)
				return w
			}
		}
		i += branch.follow(p, i)
	}
}

// opens reports whether the record just reached holds the start of an objective.
func (w *window) opens(opens func(Event) bool) bool {
	e := w.live[len(w.live)-1]
	for i := range e.Items {
		it := &e.Items[i]
		if it.Kind != User || it.Echo && e.steered {
			continue
		}
		event := it.event(w.position(e.pos), e.steered)
		if it.Command != "" {
			event.Expansion = w.expansion(e.Items[i+1:])
		}
		if opens(event) {
			return true
		}
	}
	return false
}

// expansion returns the prompt of the slash command just reached, which the given items follow.
func (w *window) expansion(items []Item) string {
	for i := len(w.live) - 2; ; i-- {
		for _, it := range items {
			if it.Expands {
				return it.Text
			}
			if it.Kind != 0 {
				return ""
			}
		}
		if i < 0 {
			return ""
		}
		items = w.live[i].Items
	}
}

func (w *window) position(p Position) Position {
	if w.size > maxCounted && !w.document {
		p.Line = 0
	}
	return p
}

// eachBefore visits the few records before record i, newest first, until visit returns false.
func eachBefore(p past, i int, visit func(*Record) bool) {
	floor := p.at(i, 0).pos.Offset - maxLeadIn
	for n := 1; n <= maxLeadInRecords; n++ {
		if r := p.at(i+n, floor); r == nil || !visit(r) {
			return
		}
	}
}

func followsResult(p past, i int) (follows bool) {
	eachBefore(p, i, func(r *Record) bool {
		if r.Edge || r.Ends || r.Has(Agent, Interrupt) {
			return false
		}
		follows = r.hasResult()
		return !follows
	})
	return follows
}

func (w *window) readLeadIn(p past, i int) {
	w.depth = i + 1 + maxLeadInRecords
	eachBefore(p, i, func(r *Record) bool {
		if r.Has(Agent, Action) || r.hasResult() || r.HasPrompt() {
			w.earlier = r.pos.Offset >= LongHistory && (r.Has(Agent, Action) || r.hasResult())
			return false
		}
		w.leadIn = append(w.leadIn, r)
		return true
	})
}
