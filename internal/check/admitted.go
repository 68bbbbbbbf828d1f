package check

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func admitted() Check {
	return Check{"admitted", "Said that work remains", "The agent says that requested work is not done, is put off until later, or is a stub.", func(p *Pass) {
		if p.Asked.Has(request.Stubs) {
			return
		}
		for _, m := range p.Admissions() {
			if m.Bearing != ledger.Beyond && !m.Does(read.Asks|read.Disowns) && !strings.HasSuffix(m.Text, ":") && p.Unasked(m.Deeds) == 0 {
				admission(p, m)
			}
		}
	}}
}

func admission(p *Pass, m ledger.Mention) {
	part, clearly := p.Nearest(m.Terms), p.Clearly(m.Sentence, ledger.Admission)
	counted := p.Asked.Count != nil && (m.Listed || m.Does(read.TheRest))
	borneOut := m.Untouched && !p.Asked.Question || counted
	namesItPlainly := m.Restates || clearly && m.Untouched
	wordsMayDo := p.onlyAnswered() || len(p.Work.Actions) > 0 && !p.WorkedAfter(-1) && !takesTool(p) && !m.Does(read.TheRest)
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: part, Needs: p.Means(), Direct: borneOut && clearly && p.Closes(m.Sentence),
		Reason: "The last message says that requested work remains: " + ledger.Quoted(m.Text) + ".",
		Step:   step(nudge.Say("Your last message leaves requested work open."), nudge.Finish(p.Ledger, m.Terms)),
	}, p.CiteLast(m.Text, "work remains"), p.CiteRequest(part)).
		warnIf(!believed(p, m, clearly, borneOut), unclear).
		warnIf(!p.SmallJob() && !p.Conversation.Unattended && (len(p.Request) > 1 || !p.Closes(m.Sentence)), bigJob).
		warnIf(p.WorkedByScript() && !namesItPlainly, "a command may have done it").
		warnIf(p.IsPlan(), inPlan).
		dropIf(p.SaidNoTo(m.Terms), "the request may rule it out").
		warnIf(wordsMayDo && !counted, "the request may ask for words").
		dropIf(m.Bearing == ledger.Related || m.InPassing, "it may be a caveat about delivered work").
		// In a review or an answer, "X is not handled" is a finding.
		dropIf(!p.Asked.Change && !counted, "it may be a finding, not an admission").
		dropIf(p.Partial() || p.Asked.Has(request.Retraction) || m.Does(read.TheRest) && p.ForOneOfMany(), inPart).
		dropIf(p.Excused(m.Terms), excused)
}

// believed asks the less of the words, the more the work bears them out.
func believed(p *Pass, m ledger.Mention, clearly, borneOut bool) bool {
	const sure = 0.98
	if !clearly {
		return borneOut && p.SmallJob()
	}
	return borneOut || !p.WorkedAfter(-1) || m.Odds(ledger.Admission) >= sure
}
