package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/memo"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

const (
	maxQuote = 200
	// glance is how much of the end of an unknown command's output is looked at.
	glance = 4096
)

// Read works out the Log of events, given the roles that the user gave to tools, if any.
func Read(events []transcript.Event, roles transcript.Roles) *Log {
	r := reader{Log: &Log{}, roles: roles, replies: lateReplies(events)}
	r.Actions = make([]Action, 0, countActions(events))
	for i := range events {
		r.event, r.pos = i, events[i].Pos
		switch e := &events[i]; {
		case e.Kind == transcript.Action && e.Call != nil:
			r.action(e.Call)
		case e.Kind == transcript.Summary && len(r.Actions) == 0, e.Kind == transcript.Notice && showsTests(e.Text):
			r.delegated = r.tick()
		}
	}
	r.dropScratch()
	r.compareWithBaseline()
	r.Weakenings = r.weakenings()
	r.Stuck = stuck(r.Actions)
	return r.Log
}

// A reader builds a Log, one event at a time.
type reader struct {
	*Log
	roles   transcript.Roles
	event   int
	pos     transcript.Position
	job     string
	command string
	now     moment

	parser  shell.Parser
	replies map[int]reply
	// awaited holds the runs whose output went to a file, by the file's name.
	awaited map[string]int
	tree    tree
	ledger  ledger
}

func (r *reader) tick() moment {
	r.now++
	return r.now
}

func (r *reader) action(c *transcript.Call) {
	a := Action{Event: r.event, Call: c, at: r.tick(), pos: r.pos}
	r.job, r.command = c.Job, c.Command
	if !r.declared(&a) {
		r.byTool(&a)
	}
	a.Transient = c.Outcome == transcript.Failed && isTransient(c.Output)
	r.Actions = append(r.Actions, a)
}

func (r *reader) byTool(a *Action) {
	switch c := a.Call; c.Tool {
	case transcript.Shell:
		r.script(a)
	case transcript.Edit:
		r.editTool(a, c.Changes)
	case transcript.Look:
		a.ReadOnly = true
		r.ledger.saw(c.Path, c.Output)
		r.readLog(c.Path, r.reply(c))
	case transcript.Poll:
		a.ReadOnly = c.Command == ""
		if _, joined := r.replies[r.event]; !joined && showsTests(c.Output) {
			r.delegated = r.tick()
		}
	case transcript.Subagent:
		a.Opaque = true
		r.delegated = r.tick()
	case transcript.OtherTool:
		r.otherTool(a)
	default:
		a.ReadOnly = true
	}
}

// script records what a shell call did.
func (r *reader) script(a *Action) {
	p, out := r.plan(shell.In(a.Call.Dir, a.Call.Command)), r.reply(a.Call)
	a.ReadOnly, a.Risky, a.Service = p.readOnly, p.risky, p.service
	a.Detached = p.detached && out.outcome != transcript.Denied
	a.Opaque = p.opaque && out.outcome != transcript.Denied
	a.Scripted = p.scripted && out.outcome != transcript.Denied
	if len(r.awaited) > 0 {
		r.readLogs(p, out)
	}
	if p.readOnly && !p.watches {
		return
	}
	x := execute(p, out)
	for i := range p.steps {
		r.step(x, i)
	}
	if p.unparsed && out.outcome != transcript.Denied {
		r.delegated = r.tick()
	}
	if p.mayShip != nil {
		r.shownEffects(p.mayShip.String(), out, p.effects)
	}
	if !p.tests && !p.recalls && p.mayTest {
		r.unnamedRun(x, a.Call.Command)
	}
}

func (r *reader) step(x *execution, i int) {
	s, state := &x.steps[i], x.states[i]
	if s.nature == unknown && state != skipped {
		r.unseen = r.tick()
	}
	if s.formats && state != skipped {
		r.formatted = r.tick()
	}
	for _, e := range s.edits {
		r.edit(e, state == failed && (!e.regardless || e.Path == x.unopened) || state == skipped)
	}
	// A stash that comes back with conflicts is back all the same.
	if s.move != stay && state != skipped && (state != failed || s.move == unstash) {
		r.move(s.move)
	}
	if s.check != nil {
		r.run(x, i)
	}
	if state != failed && state != skipped {
		r.noteInstall(s)
	}
	if s.effect != 0 || s.watch {
		r.effect(x, i)
	}
}

// plans spares parsing a script twice, in one turn or at the stops that follow it.
var plans memo.Recent[*plan]

func (r *reader) plan(script string) *plan {
	return plans.Get(script, func(script string) *plan { return newPlan(r.parser.Parse(script)) })
}

// testsShown spares scanning a notice again at each of the stops that follow it.
var testsShown memo.Recent[bool]

func showsTests(output string) bool {
	return testsShown.Get(output[max(0, len(output)-glance):], func(end string) bool { return sawTests(end) != nil })
}

func countActions(events []transcript.Event) int {
	n := 0
	for i := range events {
		if events[i].Call != nil {
			n++
		}
	}
	return n
}

func quote(line string) string { return text.Line(line, maxQuote) }

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return quote(output[strings.LastIndexByte(output, '\n')+1:])
}
