package transcript

import "strings"

// A slot is a Call in the making.
type slot struct {
	Call
	// event indexes the Action.
	event int32
	// answered means that some result has come, if only one that says to wait.
	answered bool
	// background and kills are as in call.
	background, kills bool
}

// A batch is the calls that share an id and were made together.
type batch struct {
	slots []*slot
	// first is room for the usual batch, of one.
	first [1]*slot
	round int32
	// next indexes the first that may lack a result.
	next int32
}

const maxBatch = 256

func (s *slot) final() bool {
	return s.Outcome == Succeeded || s.Outcome == Failed || s.Outcome == Denied
}

// call adds an Action.
func (b *builder) call(id key, c *call) *slot {
	s := &slot{background: c.background, kills: c.kills, event: int32(len(b.c.Events)), Call: Call{
		Name: c.name, Tool: c.tool, Input: c.input, Command: c.command, Keystrokes: c.keystrokes,
		Path: c.path, Changes: c.changes, Job: c.job,
	}}
	b.event(Event{Kind: Action, Pos: b.pos, Call: &s.Call})
	b.last = s
	if b.together.round != b.round || len(b.together.slots) == maxBatch {
		b.together = batch{slots: b.together.slots[:0], round: b.round}
	}
	b.together.slots = append(b.together.slots, s)
	if group := b.calls[id]; group != nil && group.round == b.round && len(group.slots) < maxBatch {
		group.slots = append(group.slots, s)
	} else {
		group = &batch{first: [1]*slot{s}, round: b.round}
		group.slots, b.calls[id] = group.first[:], group
	}
	if c.todos != nil {
		b.todos = append(b.todos, todoStep{edit: c.todos, slot: s, pos: b.pos})
	}
	if c.tool == Ask || c.tool == Plan {
		b.asked = append(b.asked, s)
	}
	return s
}

// batch returns the latest calls with this id.
func (b *builder) batch(id key) []*slot {
	if group := b.calls[id]; group != nil {
		return group.slots
	}
	return nil
}

// pending returns the call that a result with this id belongs to, or nil.
func (b *builder) pending(id key) *slot {
	group := b.calls[id]
	if group == nil {
		// Where only the calls or only the results have ids, they pair up in order.
		if group = b.calls[0]; group == nil && id == 0 && b.last != nil {
			group = &b.together
		}
		if group == nil || group.slots[len(group.slots)-1].answered {
			return nil
		}
	}
	for int(group.next) < len(group.slots)-1 && group.slots[group.next].answered {
		group.next++
	}
	return group.slots[group.next]
}

// settle gives s its result. A later one replaces it only if it left the outcome open.
func (b *builder) settle(s *slot, r *result) {
	if s == nil || s.final() {
		return
	}
	b.round++
	s.answered, s.Output, s.ResultPos = true, r.text, b.pos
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
		b.jobs.start(s, r, b.c.Events[s.event].Pos)
	default:
		b.jobs.forget(s)
	}
}

// runs reports whether an exit code or a job in the result can be the call's own.
func (s *slot) runs() bool {
	return s.Tool == Shell || s.Tool == Poll || s.Tool == Subagent || s.Tool == OtherTool
}

func (r *result) outcomeFor(s *slot) Outcome {
	switch {
	case r.host == Denied, r.refused && r.host != Succeeded && !r.coded:
		return Denied
	case s.Keystrokes:
		return Returned
	case r.coded && (s.runs() || s.Tool == Edit):
		if r.exit != 0 {
			return Failed
		}
		return Succeeded
	case r.host == Failed:
		return Failed
	case s.runs() && (r.host == Running || r.running || s.background && !r.complains):
		return Running
	case r.host != NoResult && r.host != Running:
		return r.host
	case s.Tool == Shell || s.Tool == Poll:
	case r.complains:
		return Failed
	case s.Tool == Edit && r.confirms:
		return Succeeded
	}
	return Returned
}

func (b *builder) denied(r *result) {
	switch {
	case r.words != "":
		b.event(Event{Kind: User, Text: r.words, Pos: b.pos, MidTurn: true})
	case r.byUser:
		b.end(Interrupted, "the user rejected a tool call")
	}
}

// answered turns the result of a question tool into the user's words.
func (b *builder) answered(s *slot, r *result) {
	words := r.words
	if words == "" {
		words = answerIn(r.text)
	}
	if words == "" {
		s.Outcome = NoResult
		return
	}
	s.Outcome = Succeeded
	b.event(Event{Kind: User, Text: words, Pos: b.pos, MidTurn: true})
}

func (b *builder) reviewed(s *slot, r *result) {
	start, _, _ := strings.Cut(strings.ToLower(firstLine(r.text)), ". ")
	switch {
	case containsAny(start, "reject", "declined", "denied", "not approve"):
		s.Outcome = Denied
	case strings.Contains(start, "approved") && !containsAny(start, "wait", "until", "once ", "if "):
		s.Outcome, b.c.PlanMode = Succeeded, false
		b.event(Event{Kind: User, Text: planApproval, Pos: b.pos, MidTurn: true})
	default:
		s.Outcome = NoResult
	}
}
