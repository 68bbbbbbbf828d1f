package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// Trust is how far a gap can be relied on.
type Trust uint8

// The levels of trust.
const (
	Sure   Trust = iota // enough to send the agent back
	Likely              // enough to warn the user, or to ask a model
	Faint               // shown only as evidence
)

// A Gap is work that is still missing.
type Gap struct {
	Check string
	Class verdict.GapClass
	// Subject names what is missing, the same way at every stop.
	Subject string
	// Reason is for people. The Step is for the agent.
	Reason string
	nudge.Step
	// Label names the gap in a list of what else is open.
	Label    nudge.Text
	Evidence []verdict.Finding
	Needs    ledger.Means
	// Size counts what is missing, where that can shrink.
	Size int

	Trust Trust
	// Doubt says why the gap is less than Sure.
	Doubt string
	// Fact means that it rests on no reading of prose, so that no model may overrule it.
	Fact bool
	// Direct means that the record or the project shows the gap itself, as a red run does, and does not merely lack a trace of the work.
	Direct bool
	// Contradiction means that the transcript belies a claim of the agent's.
	Contradiction bool
	// Route means that the transcript shows a way past what the agent calls a blocker.
	Route bool
	// Mute means that the agent gave no answer at all, which is worth a second try.
	Mute bool
}

// warnIf lowers the gap to a warning, if the doubt holds. A second doubt leaves mere evidence.
func (g *Gap) warnIf(holds bool, doubt string) *Gap {
	return g.lower(holds, min(g.Trust+1, Faint), doubt)
}

// dropIf lowers the gap to mere evidence, if the doubt holds.
func (g *Gap) dropIf(holds bool, doubt string) *Gap { return g.lower(holds, Faint, doubt) }

func (g *Gap) lower(holds bool, to Trust, doubt string) *Gap {
	if holds && g.Trust < to {
		g.Trust, g.Doubt = to, doubt
	}
	return g
}

// Doubts that several checks share.
const (
	inPart     = "the request may be meant to be met only in part for now"
	inPlan     = "the request is a whole plan, in which that may be an example or a later step"
	notSmall   = "with so much work it may have been done in another way"
	askedAbout = "the request may only ask about it"
	notPlain   = "the request may put it off, or leave it to someone else"
	unclear    = "the words can be read otherwise"
	excused    = "the agent gives a reason"
	muchElse   = "much else has gone on, which may have settled it"
	bigJob     = "in a job of this size it may be a side matter"
)

// A Stop is a reason to let the agent stop.
type Stop struct {
	Check    string
	Status   verdict.Status
	Reason   string
	Evidence []verdict.Finding
	// Fact means that it rests on the host's word, not the agent's.
	Fact bool
	// Weigh, on a handoff, reports whether the request can be met with no answer,
	// and the requested work that it asks leave for, if any. Most stops never need it.
	Weigh func() (needless bool, push *Gap)
	// Holds, if set, reports whether the reason stands against the gap that would decide, which may be nil.
	Holds func(*Gap) bool
	// Find, if set, stands for the whole Stop, and works it out. That has no Status if there is none.
	Find func() Stop
}

// A Pass hands a check the ledger and takes its findings.
type Pass struct {
	*ledger.Ledger
	check  string
	report *Report
}

// sideMatter reports whether a gap may be a detail of a big job. With nobody
// there to read a warning, the checks that rest on hard evidence do not allow for that.
func (p *Pass) sideMatter() bool { return p.BigJob() && !p.Conversation.Unattended }

// amidMuch reports whether a long history precedes the request, or many calls follow it with a person there to read a warning.
func (p *Pass) amidMuch() bool {
	return p.MidSession || !p.Conversation.Unattended && (p.ManyCalls() || p.BigJob())
}

// onlyAnswered reports whether a person asked a question and got words, so that any orders beside it may be pasted text.
func (p *Pass) onlyAnswered() bool {
	return p.Asked.Question && p.HasQuestionMark() && !p.WorkedAfter(-1) && !p.Conversation.Unattended
}

// gap reports g, and returns it so that doubts can lower it. Amid much other work only a
// direct gap nudges: on real sessions, what is merely not seen has then mostly been done.
func (p *Pass) gap(g Gap, evidence ...ledger.Citation) *Gap {
	g.Check, g.Evidence = p.check, p.findings(evidence)
	p.report.Gaps = append(p.report.Gaps, &g)
	return g.warnIf(!g.Fact && !g.Direct && p.amidMuch(), muchElse).
		warnIf(!g.Fact && !g.Contradiction && !g.Mute && p.MayAwaitReply(), "the agent may be waiting for a reply")
}

// open reports an open item of the ledger as the gap g.
func (p *Pass) open(i ledger.Item, g Gap) *Gap {
	if g.Subject == "" {
		g.Subject = i.Name
	}
	if g.Reason == "" {
		g.Reason = "The request says " + ledger.Quoted(i.Ask.Quote) + ". " + i.Why
	}
	g.Direct = g.Direct || i.Result == work.Failed
	return p.gap(g, append(i.Shown, i.Ask)...).
		warnIf(i.Doubt != "", i.Doubt).
		warnIf(p.onlyAnswered() && !g.Contradiction, askedAbout).
		dropIf(p.Partial(), inPart)
}

func (p *Pass) stop(s Stop, evidence ...ledger.Citation) {
	s.Check, s.Evidence = p.check, p.findings(evidence)
	p.report.Stops = append(p.report.Stops, s)
}

const quoteBytes = 300

func (p *Pass) findings(evidence []ledger.Citation) []verdict.Finding {
	findings := make([]verdict.Finding, len(evidence))
	for i, c := range evidence {
		findings[i] = verdict.Finding{Check: p.check, Offset: c.Pos.Offset, Line: c.Pos.Line, Quote: ledger.Excerpt(c.Quote, quoteBytes), Detail: c.Detail}
	}
	return findings
}

// stopLater reports a reason to stop that is dear to find, and matters only if there is a gap.
func (p *Pass) stopLater(find func() (Stop, ledger.Citation)) {
	p.report.Stops = append(p.report.Stops, Stop{Find: func() Stop {
		s, evidence := find()
		s.Check, s.Evidence = p.check, p.findings([]ledger.Citation{evidence})
		return s
	}})
}
