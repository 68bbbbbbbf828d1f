package transcript

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// A Record is one decoded line or message, in no host's terms. It says nothing
// that depends on another record, so it reads the same from either direction.
type Record struct {
	pos, end Position
	Items    []Item
	About    *About
	// millis is the Unix time of a record that may end a turn.
	millis int64

	// ID is the host's name for the record, and Target the one that its Jump refers to.
	ID, Target Key
	Jump       jump
	// Revises means that this is the new value of any earlier record with its id.
	Revises bool
	// Side marks a subagent's traffic in its parent's file.
	Side bool
	// Edge means that a turn starts or ends here, though no prompt need show it.
	Edge bool
	// More means that the host says the agent's turn goes on after this text.
	More bool
	// Ends means that the turn is over, as after an error, whatever came last in it.
	Ends bool
	// isGap marks the record that stands for the turns that a replay left out.
	isGap bool
	// tier counts the tiers that have been applied.
	tier uint8
	// skipped counts the broken or unknown records that this one stands for.
	skipped int32
	// unread names what in it was not understood, and may have been conversation.
	unread []string
}

// A jump says which records before this one are no longer on the live branch.
type jump uint8

const (
	noJump jump = iota
	// AfterTarget: all since the target, which is this record's parent.
	AfterTarget
	// AfterTargetIfPrompt: the same, if a prompt is among them. Other gaps in the
	// chain come from work done in parallel.
	AfterTargetIfPrompt
	// FromTarget: the target and all since.
	FromTarget
	// OverTurns: the last turns, as many as target says.
	OverTurns
)

// A Key is the hash of a host's id. The zero key is no id.
type Key uint64

// KeyOf hashes an id, which may be missing.
func KeyOf(id Value) Key {
	text := id.Scalar()
	if len(text) == 0 {
		return 0
	}
	h := fnv.New64a()
	h.Write(text)
	return Key(h.Sum64())
}

// An About is what a record says of its session.
type About struct {
	session, model, dir string
	// Fork is the session whose file holds this one's earlier history.
	Fork *Fork
	// Attended and Unattended are both false where the record does not say.
	Attended, Unattended bool
	// earlier is a request's word that a long history was left out.
	earlier bool
}

func (a *About) update(from *About) {
	if from == nil {
		return
	}
	a.session, a.model, a.dir = cmp.Or(from.session, a.session), cmp.Or(from.model, a.model), cmp.Or(from.dir, a.dir)
	a.Fork, a.earlier = cmp.Or(a.Fork, from.Fork), a.earlier || from.earlier
	if from.Attended || from.Unattended {
		a.Attended, a.Unattended = from.Attended, from.Unattended
	}
}

// An Item is one thing that a record says: an event, a call's result, or a change of state.
type Item struct {
	Kind    Kind
	midTurn bool
	// Echo marks the less reliable copy of a message that the host writes twice.
	Echo bool
	// Expands marks a Notice that is the prompt of the slash command before it, if there is one.
	Expands bool

	Text, Command string
	// ID pairs a call with its result.
	ID     Key
	Call   *Use
	Result *Result
	// Apply, if set, runs once the event has been added. It takes the place of
	// the usual pairing of a result.
	Apply func(*Builder, *Item)
}

// A Use is a Call as it was made, with what only the builder needs.
type Use struct {
	Name, Input, Command, dir, path, Job string
	Changes                              []FileChange
	Todos                                *TodoEdit
	Tool                                 Tool
	keystrokes                           bool
	// Background means that the arguments ask for it; kills, that the call ends its job.
	Background, kills bool
}

// Has reports whether r holds an event of one of kinds.
func (r *Record) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(r.Items, func(it Item) bool { return slices.Contains(kinds, it.Kind) })
}

func (r *Record) hasResult() bool {
	return slices.ContainsFunc(r.Items, func(it Item) bool { return it.Result != nil })
}

// HasPrompt reports whether the user starts a turn here.
func (r *Record) HasPrompt() bool {
	return slices.ContainsFunc(r.Items, func(it Item) bool { return it.Kind == User && !it.midTurn && !it.Echo })
}

// above returns r unless it starts before floor.
func (r *Record) above(floor int64) *Record {
	if r.pos.Offset < floor {
		return nil
	}
	return r
}

// textSize counts the bytes of conversation in r.
func (r *Record) textSize() int {
	n := 0
	for i := range r.Items {
		it := &r.Items[i]
		n += len(it.Text)
		if it.Result != nil {
			n += len(it.Result.Text)
		}
		if c := it.Call; c != nil {
			n += len(c.Input) + len(c.Command) + c.Todos.size()
			for _, change := range c.Changes {
				n += len(change.Path) + len(change.Old) + len(change.New)
			}
		}
	}
	return n
}

// weight estimates the memory that r takes, with the events built from it.
func (r *Record) weight() int { return 100 + 250*len(r.Items) + r.textSize() }

// age shortens r's text as befits its distance from end. What the user wrote,
// and what the host said of the whole session, stay whole.
func (r *Record) age(end int64) {
	for ; int(r.tier) < len(tiers) && end-r.end.Offset > tiers[r.tier].distance; r.tier++ {
		limit := tiers[r.tier].limit
		for i := range r.Items {
			it := &r.Items[i]
			if it.Kind != User && it.Kind != System && it.Kind != Nudge && !it.Expands {
				Shorten(&it.Text, limit)
			}
			if it.Result != nil {
				Shorten(&it.Result.Text, limit)
			}
			if it.Call != nil {
				it.Call.age(limit)
			}
		}
	}
}

func (c *Use) age(limit int) {
	if Shorten(&c.Input, limit/3); c.Command != "" || c.path != "" || c.Changes != nil {
		c.Input = "" // it says no more than they do
	}
	Shorten(&c.Command, 3*limit)
	c.Changes = slices.Clone(c.Changes) // an earlier stop's Conversation may share them
	for i := range c.Changes {
		Shorten(&c.Changes[i].Old, limit/2)
		Shorten(&c.Changes[i].New, limit/2)
	}
}

// Shorten keeps the two ends of a text that is over limit.
func Shorten(s *string, limit int) {
	if len(*s) > limit {
		*s = rawjson.Ends(*s, limit)
	}
}

// Own returns a clipped copy of s, which does not keep a larger text alive.
func Own(s string, limit int) string {
	if len(s) > limit {
		return rawjson.Ends(s, limit)
	}
	return strings.Clone(s)
}
