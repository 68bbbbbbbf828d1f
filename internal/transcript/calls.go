package transcript

import (
	"io/fs"
	"path"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// A Slot is a Call in the making.
type Slot struct {
	Call
	// event indexes the Action.
	event int32
	// Answered means that some result has come, if only one that says to wait.
	Answered bool
	// background and kills are as in Use.
	background, kills bool
}

// A batch is the calls that share an id and were made together.
type batch struct {
	slots []*Slot
	// first is room for the usual batch, of one.
	first [1]*Slot
	round int32
	// next indexes the first that may lack a result.
	next int32
}

const maxBatch = 256

func (s *Slot) final() bool {
	return s.Outcome == Succeeded || s.Outcome == Failed || s.Outcome == Denied
}

// below makes dir relative to the session's folder. It is "" for that folder itself, and for any outside it.
func (b *Builder) below(dir string) string {
	if dir == "" {
		return ""
	}
	// The transcript may come from another system than this one.
	clean := func(p string) string { return path.Clean(strings.ReplaceAll(p, `\`, "/")) }
	dir = strings.TrimPrefix(clean(dir), clean(b.session.dir)+"/")
	if dir == "." || !fs.ValidPath(dir) || strings.Contains(dir, ":") {
		return ""
	}
	return dir
}

// Call adds an Action.
func (b *Builder) Call(id Key, c *Use) *Slot {
	s := &Slot{background: c.Background, kills: c.kills, event: int32(len(b.Conversation.Events)), Call: Call{
		Name: c.Name, Tool: c.Tool, Input: c.Input, Command: c.Command, Keystrokes: c.keystrokes,
		Dir: b.below(c.dir), Path: c.path, Changes: c.Changes, Job: c.Job,
	}}
	if c.Tool == OtherTool {
		s.Changes, s.IfEdit = nil, c.Changes
	}
	b.Event(Event{Kind: Action, Pos: b.Pos, Call: &s.Call})
	b.Last = s
	if b.together.round != b.round || len(b.together.slots) == maxBatch {
		b.together = batch{slots: b.together.slots[:0], round: b.round}
	}
	b.together.slots = append(b.together.slots, s)
	if group := b.calls[id]; group != nil && group.round == b.round && len(group.slots) < maxBatch {
		group.slots = append(group.slots, s)
	} else {
		group = &batch{first: [1]*Slot{s}, round: b.round}
		group.slots, b.calls[id] = group.first[:], group
	}
	if c.Todos != nil {
		b.todos = append(b.todos, todoStep{edit: c.Todos, slot: s, pos: b.Pos})
	}
	if c.Tool == Ask || c.Tool == Plan {
		b.asked = append(b.asked, s)
	}
	return s
}

// Batch returns the latest calls with this id.
func (b *Builder) Batch(id Key) []*Slot {
	if group := b.calls[id]; group != nil {
		return group.slots
	}
	return nil
}

// Pending returns the call that a result with this id belongs to, or nil.
func (b *Builder) Pending(id Key) *Slot {
	group := b.calls[id]
	if group == nil {
		// Where only the calls or only the results have ids, they pair up in order.
		if group = b.calls[0]; group == nil && id == 0 && b.Last != nil {
			group = &b.together
		}
		if group == nil || group.slots[len(group.slots)-1].Answered {
			return nil
		}
	}
	for int(group.next) < len(group.slots)-1 && group.slots[group.next].Answered {
		group.next++
	}
	return group.slots[group.next]
}

// Settle gives s its result. A later one replaces it only if it left the outcome open.
func (b *Builder) Settle(s *Slot, r *Result) {
	if s == nil || s.final() {
		return
	}
	b.round, b.stopped = b.round+1, false
	s.Answered, s.Output, s.ResultPos = true, r.Text, b.Pos
	if r.wrapped {
		s.Keystrokes = false // it ran as a command of its own after all
	}
	s.Outcome = r.outcomeFor(s)
	if s.Outcome == Failed && s.runs() {
		s.ExitCode = int(r.exit)
	}
	switch {
	case s.Outcome == Denied:
		b.denied(r)
	case s.Outcome == Failed && !s.runs():
	case s.Tool == Ask:
		b.answered(s, r)
	case s.Tool == Plan:
		b.reviewed(s, r)
	case s.Tool == Poll:
		b.jobs.polled(s, r)
	case s.Outcome == Running:
		b.jobs.start(s, r, b.Conversation.Events[s.event].Pos)
	default:
		b.jobs.forget(s)
	}
}

// runs reports whether an exit code or a job in the result can be the call's own.
func (s *Slot) runs() bool {
	return s.Tool == Shell || s.Tool == Poll || s.Tool == Subagent || s.Tool == OtherTool
}

func (r *Result) outcomeFor(s *Slot) Outcome {
	switch {
	case r.Host == Denied, r.Refused && r.Host != Succeeded && !r.Coded:
		return Denied
	case s.Keystrokes:
		return Returned
	case r.Coded && (s.runs() || s.Tool == Edit):
		if r.exit != 0 {
			return Failed
		}
		return Succeeded
	case r.Host == Failed:
		return Failed
	case s.runs() && (r.Host == Running || r.Running || s.background && !r.complains):
		return Running
	case r.Host != NoResult && r.Host != Running:
		return r.Host
	case s.Tool == Shell || s.Tool == Poll:
	case r.complains:
		return Failed
	case s.Tool == Edit && r.confirms:
		return Succeeded
	}
	return Returned
}

func (b *Builder) denied(r *Result) {
	switch {
	case r.Words != "":
		b.Event(Event{Kind: User, Text: r.Words, Pos: b.Pos, MidTurn: true})
	case r.ByUser:
		b.end(Interrupted, "the user rejected a tool call")
	}
}

// answered turns the result of a question tool into the user's words.
func (b *Builder) answered(s *Slot, r *Result) {
	words := r.Words
	if words == "" {
		words = answerIn(r.Text)
	}
	if words == "" {
		s.Outcome = NoResult
		return
	}
	s.Outcome = Succeeded
	b.Event(Event{Kind: User, Text: words, Pos: b.Pos, MidTurn: true})
}

func (b *Builder) reviewed(s *Slot, r *Result) {
	start, _, _ := strings.Cut(strings.ToLower(scan.FirstLine(r.Text)), ". ")
	switch {
	case scan.ContainsAny(start, "reject", "declined", "denied", "not approve"):
		s.Outcome = Denied
	case strings.Contains(start, "approved") && !scan.ContainsAny(start, "wait", "until", "once ", "if "):
		s.Outcome, b.Conversation.PlanMode = Succeeded, false
		b.Event(Event{Kind: User, Text: planApproval, Pos: b.Pos, MidTurn: true})
	default:
		s.Outcome = NoResult
	}
}
