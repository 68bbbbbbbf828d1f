package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A sheet is a stop being written up within a budget. Passages are granted room
// in order of importance, and then printed in order of time.
type sheet struct {
	facts *ledger.Ledger
	// events is the whole conversation as read; steps are indexes into it.
	events []transcript.Event
	marks  []mark
	// start is the objective's first step. last is the agent's last message, and
	// lastUser the user's; each is -1 if there is none.
	start, last, lastUser int
	// named is the files that the request mentions.
	named []string

	budget int
	free   purse
	head   string
	steps  map[int]*passage
	lists  []*passage
}

// A mark is what the facts say of one step.
type mark struct {
	readOnly bool
	// verifies means that it ran a check or watched something outside.
	verifies bool
	keyLine  string
	// merged marks an earlier piece of the last message, which is shown as one.
	merged bool
}

// frameBytes is kept for the headings and the account of what was left out.
const frameBytes = 520

func newSheet(f *ledger.Ledger, budget int) *sheet {
	events := f.Conversation.Events
	s := &sheet{
		facts: f, events: events, marks: make([]mark, len(events)),
		start:  len(events) - len(f.Events),
		named:  namedFiles(f.Request),
		budget: max(budget, MinBytes), head: hostFacts(f), steps: map[int]*passage{},
	}
	s.free = purse(s.budget - frameBytes - Size(s.head))
	s.last, s.lastUser = s.step(f.LastAt), s.step(f.Turn)
	for i := s.last - 1; i >= s.start && s.is(transcript.Agent, transcript.Thinking)(i); i-- {
		s.marks[i].merged = events[i].Kind == transcript.Agent
	}
	for _, a := range f.Work.Actions {
		switch m := &s.marks[s.start+a.Event]; a.Call.Tool {
		case transcript.Ask, transcript.Plan, transcript.Finish: // said to the user
		case transcript.TodoTool: // the list is shown by itself
			m.readOnly = true
		default:
			m.readOnly = a.ReadOnly
		}
	}
	for _, r := range f.Work.Runs {
		s.marks[s.start+r.Event] = mark{verifies: true, keyLine: r.Quote}
	}
	for _, e := range slices.Concat(f.Work.Effects, f.Work.Watches) {
		s.marks[s.start+e.Event] = mark{verifies: true, keyLine: e.Quote}
	}
	return s
}

// step is the step of one of the objective's events; -1 stays -1.
func (s *sheet) step(event int) int {
	if event < 0 {
		return -1
	}
	return s.start + event
}

// show grants room to each of steps in turn, while there is any.
func (s *sheet) show(want share, steps ...int) {
	const leastUseful = 64
	for _, i := range steps {
		if s.free < leastUseful {
			return
		}
		if i < 0 || s.marks[i].merged {
			continue
		}
		if s.steps[i] == nil {
			s.steps[i] = s.describe(i)
		}
		s.free.grant(s.steps[i], want)
		if s.steps[i].shown == "" {
			return
		}
	}
}

// list adds p below the steps, unless it is empty.
func (s *sheet) list(p *passage, limit int) {
	if p.body != "" {
		s.lists = append(s.lists, p)
		s.free.grant(p, share{body: limit})
	}
}

func (s *sheet) shown(i int) string {
	if p := s.steps[i]; p != nil {
		return p.shown
	}
	return ""
}

func (s *sheet) String() string {
	var b strings.Builder
	b.WriteString(s.head)
	s.writeSteps(&b, "Earlier, for background", 0, s.start)
	if len(s.facts.Request) > 0 {
		s.writeSteps(&b, "The request and what followed", s.start, len(s.events))
	} else {
		s.writeSteps(&b, "The latest steps; the request is not on record", s.start, len(s.events))
	}
	if s.last < 0 {
		b.WriteString("The agent stopped without a last message.\n")
	}
	b.WriteString(s.omissions())
	for _, p := range s.lists {
		b.WriteString(p.shown)
	}
	return b.String()
}

func (s *sheet) writeSteps(b *strings.Builder, heading string, from, to int) {
	heading = "\n# " + heading + "\n"
	for i := from; i < to; i++ {
		if shown := s.shown(i); shown != "" {
			b.WriteString(heading + shown)
			heading = ""
		}
	}
}

func (s *sheet) omissions() string {
	var actions, reads, messages int
	var readers []string
	for i := s.start; i < len(s.events); i++ {
		switch {
		case s.shown(i) != "", s.marks[i].merged:
		case s.events[i].Call == nil:
			messages++
		case s.marks[i].readOnly:
			reads++
			if name := s.events[i].Call.Name; len(readers) < 8 && !slices.Contains(readers, name) {
				readers = append(readers, name)
			}
		default:
			actions++
		}
	}
	note := "\n# Left out\nNone of the steps since the request.\n"
	if actions+reads+messages > 0 {
		note = fmt.Sprintf("\n# Left out\nSince the request: %d older actions, %d read-only actions, %d messages.\n", actions, reads, messages)
	}
	if reads > 0 {
		// That a tool was in use can show that a route is open.
		note += "The read-only actions used:\n" + Quote(strings.Join(readers, ", "), minQuote)
	}
	if s.facts.Conversation.Clipped {
		note += "The session began further back than could be read.\n"
	} else if s.start > 0 && s.shown(0) == "" {
		note += "Some steps from before the request.\n"
	}
	return note
}
