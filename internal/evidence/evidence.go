// Package evidence writes a stop up for a model, within a budget of bytes.
//
// Sizes are those on the wire, JSON escapes included. Secrets are masked before
// anything is cut, every cut is marked, and each line from the transcript stands
// behind a margin, so that it cannot pass for a heading or a host fact.
package evidence

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// MinBytes is the least budget; a smaller one is raised to it.
const MinBytes = 4096

// Shares for one step, from a bare mention to as much as is of any use.
var (
	brief    = share{body: 200}
	moderate = share{body: 400, detail: 500}
	ample    = share{body: 4500, detail: 4500}
	whole    = share{body: all, detail: all}
)

// Options say what a Packet holds besides the request, the work and the last message.
type Options struct {
	// Ledger is the checklist of what is owed.
	Ledger []verdict.Deliverable
	// Findings are passed on, with the steps that they cite.
	Findings []verdict.Finding
	// Surroundings adds the agent's latest reasoning, the project's rules, failed lookups,
	// searches that bear on the request, the documents that the request names, and the exchange before it.
	Surroundings bool
}

// Packet is the steps that bear most on whether the work is done. It chooses by
// role before recency, and leaves out read-only exploration.
func Packet(f *ledger.Ledger, budget int, o Options) string {
	s := newSheet(f, budget)
	s.showEnds(s.budget/3, s.budget/5)
	s.list(ledgerList(o.Ledger), s.budget/8)
	s.list(findingList(o.Findings), s.budget/16)
	if o.Surroundings {
		s.showTask()
	}
	s.show(moderate, s.cited(o.Findings)...)
	s.showOutcome()
	s.show(share{s.budget / 2, s.budget / 6}, s.opener())
	s.show(share{body: s.budget / 4}, s.last)
	if o.Surroundings {
		s.show(share{200, 700}, s.telltales()...)
		s.show(brief, s.latest(8, s.isWork)...)
		s.showSurroundings()
	} else if s.requestIsShort() {
		s.show(share{body: s.budget / 5}, s.answerBefore()...)
	}
	s.showTogether(s.budget/4, first(3, s.deliverables()))
	s.show(share{200, 300}, first(10, s.lastChanges())...)
	if o.Surroundings {
		s.show(share{body: s.budget / 2}, s.latest(1, s.isPlan)...)
		s.showTogether(s.budget/2, first(2, s.briefs()))
	}
	s.show(moderate, s.latest(all, s.is(transcript.User))...)
	s.show(brief, s.latest(20, s.isWork)...)
	s.show(whole, s.latest(all, s.is(transcript.User))...)
	s.show(whole, s.last)
	s.show(share{body: 1500}, s.latest(6, s.is(transcript.Agent))...)
	s.show(share{1000, 1500}, s.latest(8, s.isWork)...)
	s.show(moderate, s.latest(all, s.isWork)...)
	s.show(moderate, s.latest(all, s.is(transcript.Agent))...)
	return s.String()
}

// Conversation is as much of the session as fits. Old tool output is shed first,
// then earlier turns, then this objective's older steps, and never the request.
func Conversation(f *ledger.Ledger, budget int) string {
	s := newSheet(f, budget)
	s.showEnds(s.budget/2, s.budget/8)
	s.show(whole, s.opener())
	s.show(whole, s.latest(all, s.is(transcript.User))...)
	s.show(share{body: s.budget / 4}, s.last)
	s.showOutcome()
	s.showTask()
	s.showSurroundings()
	s.show(ample, s.latest(all, s.is(transcript.Agent))...)
	s.show(brief, s.latest(all, s.isCall)...)
	s.show(share{body: 1500}, s.latest(all, s.isText)...)
	s.show(share{body: 1500}, s.newest(all, 0, s.start, s.is(transcript.User, transcript.Agent, transcript.Summary))...)
	everything := s.newest(all, 0, len(s.events), func(int) bool { return true })
	s.show(brief, everything...)
	s.show(ample, everything...)
	s.show(whole, everything...)
	return s.String()
}

// showEnds shows what was asked, how the agent left it, and the todo list.
func (s *sheet) showEnds(request, last int) {
	// Each gets a foothold before any gets much.
	s.show(brief, s.opener(), s.last, s.lastUser)
	s.list(todoList(s.facts.Todos), s.budget/10)
	s.show(share{body: last}, s.last)
	s.show(share{request, request / 3}, s.opener())
	s.show(share{body: s.budget / 10}, s.lastUser)
	s.show(moderate, s.latest(6, s.is(transcript.User))...)
}

// showOutcome shows how the work stands, and what was last said about it.
func (s *sheet) showOutcome() {
	s.show(share{600, 1200}, s.closingCall())
	s.show(share{300, 700}, s.deciding()...)
	s.show(share{body: 800}, s.prompts()...)
	s.list(fileList(s.facts), s.budget/12)
	s.show(moderate, s.latest(1, s.isFailure)...)
	s.show(moderate, s.suspect()...)
	s.show(moderate, s.latest(3, s.isWork)...)
	s.show(moderate, s.inspections()...)
	s.show(moderate, s.newest(4, s.lastUser, len(s.events), s.is(transcript.Agent))...)
	s.show(moderate, s.latest(1, s.is(transcript.Nudge))...)
	s.show(share{body: 1200}, s.latest(1, s.is(transcript.Summary))...)
}

// showTask shows what the request leans on: an approved plan, the documents that it names, and the exchange before it.
func (s *sheet) showTask() {
	s.show(share{body: s.budget / 4}, s.latest(1, s.isPlan)...)
	s.showTogether(s.budget/5, first(2, s.briefs()))
	if s.requestIsShort() {
		s.show(share{body: s.budget / 8}, s.answerBefore()...)
		s.show(share{body: 600}, s.newest(1, 0, s.start, s.is(transcript.User))...)
	}
}

func (s *sheet) showSurroundings() {
	s.show(share{body: 600}, s.latest(2, s.is(transcript.Thinking))...)
	s.show(share{body: 900}, s.newest(2, 0, len(s.events), s.is(transcript.System))...)
	s.show(brief, s.latest(2, s.is(transcript.Notice, transcript.Interrupt))...)
	s.show(moderate, s.latest(2, s.isFailedLookup)...)
	if s.requestIsShort() {
		s.show(share{body: s.budget / 3}, s.answerBefore()...)
	}
}

// showTogether divides room among steps. A file's text may be in a call's command or in its output.
func (s *sheet) showTogether(room int, steps []int) {
	for _, i := range steps {
		each := room / len(steps)
		if c := s.events[i].Call; len(c.Command) > len(c.Output) && !s.marks[i].readOnly {
			s.show(share{each, moderate.detail}, i)
		} else {
			s.show(share{moderate.body, each}, i)
		}
	}
}
