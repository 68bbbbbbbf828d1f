package transcript

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// A record is one decoded line or message, in no host's terms. It says nothing
// that depends on another record, so it reads the same from either direction.
type record struct {
	pos, end Position
	items    []item
	about    *about
	// millis is the Unix time of a record that may end a turn.
	millis int64

	// id is the host's name for the record, and target the one that its jump refers to.
	id, target key
	jump       jump
	// revises means that this is the new value of any earlier record with its id.
	revises bool
	// side marks a subagent's traffic in its parent's file.
	side bool
	// edge means that a turn starts or ends here, though no prompt need show it.
	edge bool
	// more means that the host says the agent's turn goes on after this text.
	more bool
	// ends means that the turn is over, as after an error, whatever came last in it.
	ends bool
	// tier counts the tiers that have been applied.
	tier uint8
	// skipped counts the broken or unknown records that this one stands for.
	skipped int32
}

// A jump says which records before this one are no longer on the live branch.
type jump uint8

const (
	noJump jump = iota
	// afterTarget: all since the target, which is this record's parent.
	afterTarget
	// afterTargetIfPrompt: the same, if a prompt is among them. Other gaps in the
	// chain come from work done in parallel.
	afterTargetIfPrompt
	// fromTarget: the target and all since.
	fromTarget
	// overTurns: the last turns, as many as target says.
	overTurns
)

// A key is the hash of a host's id. The zero key is no id.
type key uint64

func keyOf(id value) key {
	text := id.Scalar()
	if len(text) == 0 {
		return 0
	}
	h := fnv.New64a()
	h.Write(text)
	return key(h.Sum64())
}

// An about is what a record says of its session.
type about struct {
	session, model, dir string
	// fork is the session whose file holds this one's earlier history.
	fork *fork
	// attended and unattended are both false where the record does not say.
	attended, unattended bool
}

func (a *about) update(from *about) {
	if from == nil {
		return
	}
	a.session, a.model, a.dir = cmp.Or(from.session, a.session), cmp.Or(from.model, a.model), cmp.Or(from.dir, a.dir)
	a.fork = cmp.Or(a.fork, from.fork)
	if from.attended || from.unattended {
		a.attended, a.unattended = from.attended, from.unattended
	}
}

// An item is one thing that a record says: an event, a call's result, or a change of state.
type item struct {
	kind    Kind
	midTurn bool
	// echo marks the less reliable copy of a message that the host writes twice.
	echo bool
	// expands marks a Notice that is the prompt of the slash command before it, if there is one.
	expands bool

	text, command string
	// id pairs a call with its result.
	id     key
	call   *call
	result *result
	// apply, if set, runs once the event has been added. It takes the place of
	// the usual pairing of a result.
	apply func(*builder, *item)
}

// A call is a Call as it was made, with what only the builder needs.
type call struct {
	name, input, command, path, job string
	changes                         []FileChange
	todos                           *todoEdit
	tool                            Tool
	keystrokes                      bool
	// background means that the arguments ask for it; kills, that the call ends its job.
	background, kills bool
}

func (r *record) has(kinds ...Kind) bool {
	return slices.ContainsFunc(r.items, func(it item) bool { return slices.Contains(kinds, it.kind) })
}

func (r *record) hasResult() bool {
	return slices.ContainsFunc(r.items, func(it item) bool { return it.result != nil })
}

// hasPrompt reports whether the user starts a turn here.
func (r *record) hasPrompt() bool {
	return slices.ContainsFunc(r.items, func(it item) bool { return it.kind == User && !it.midTurn && !it.echo })
}

// above returns r unless it starts before floor.
func (r *record) above(floor int64) *record {
	if r.pos.Offset < floor {
		return nil
	}
	return r
}

// textSize counts the bytes of conversation in r.
func (r *record) textSize() int {
	n := 0
	for i := range r.items {
		it := &r.items[i]
		n += len(it.text)
		if it.result != nil {
			n += len(it.result.text)
		}
		if c := it.call; c != nil {
			n += len(c.input) + len(c.command) + c.todos.size()
			for _, change := range c.changes {
				n += len(change.Path) + len(change.Old) + len(change.New)
			}
		}
	}
	return n
}

// weight estimates the memory that r takes, with the events built from it.
func (r *record) weight() int { return 100 + 250*len(r.items) + r.textSize() }

// age shortens r's text as befits its distance from end. What the user wrote,
// and what the host said of the whole session, stay whole.
func (r *record) age(end int64) {
	for ; int(r.tier) < len(tiers) && end-r.end.Offset > tiers[r.tier].distance; r.tier++ {
		limit := tiers[r.tier].limit
		for i := range r.items {
			it := &r.items[i]
			if it.kind != User && it.kind != System && it.kind != Nudge && !it.expands {
				shorten(&it.text, limit)
			}
			if it.result != nil {
				shorten(&it.result.text, limit)
			}
			if it.call != nil {
				it.call.age(limit)
			}
		}
	}
}

func (c *call) age(limit int) {
	if shorten(&c.input, limit/3); c.command != "" || c.path != "" || c.changes != nil {
		c.input = "" // it says no more than they do
	}
	shorten(&c.command, 3*limit)
	c.changes = slices.Clone(c.changes) // an earlier stop's Conversation may share them
	for i := range c.changes {
		shorten(&c.changes[i].Old, limit/2)
		shorten(&c.changes[i].New, limit/2)
	}
}

func shorten(s *string, limit int) {
	if len(*s) > limit {
		*s = rawjson.Ends(*s, limit)
	}
}

// own returns a clipped copy of s, which does not keep a larger text alive.
func own(s string, limit int) string {
	if len(s) > limit {
		return rawjson.Ends(s, limit)
	}
	return strings.Clone(s)
}
