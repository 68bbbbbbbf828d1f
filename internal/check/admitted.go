package check

import (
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
			if m.Bearing == ledger.Beyond || m.Does(read.Asks|read.Disowns) || m.Does(read.Reluctant) && p.NotBegun() || p.Unasked(m.Deeds) != 0 && !m.Untouched {
				continue
			}
			counted := p.Asked.Count != nil && (m.Listed || m.Does(read.TheRest))
			borneOut := (m.Listed || p.Closes(m.Sentence) || p.SmallJob()) && (m.Untouched && !p.Asked.Question || counted)
			onlyWordsInCommon := p.ChangedAfter(-1) && !m.Untouched && !m.Listed && !m.Does(read.TheRest|read.Stubbed) && !p.NamesOpenItem(m.Terms)
			beyondDoubt := (m.Untouched || counted || p.NamesOpenItem(m.Terms) || p.NotBegun() && len(p.Work.Actions) > 0) && p.Clearly(m.Sentence, ledger.Admission)
			longJob := !p.SmallJob() && !p.Conversation.Unattended
			namesWhatIsOwed := m.Untouched || m.Echoes || p.NamesOpenItem(m.Terms)
			part := p.Nearest(m.Terms)
			// In a review or an answer, "X is not handled" is a finding.
			ordered := p.Asked.Change || p.Asked.Count != nil || !p.Asked.Question && m.Does(read.TheRest)
			p.gap(Gap{
				Class: verdict.MissingArtifact, Subject: part, Needs: p.Means(), Direct: beyondDoubt && p.Closes(m.Sentence),
				Reason: "The last message says that requested work remains: " + ledger.Quoted(m.Text) + ".",
				Step:   step(nudge.Say("Your last message leaves requested work open."), nudge.Finish(p.Ledger, m.Terms)),
			}, p.CiteLast(m.Text, "work remains"), p.CiteRequest(part)).
				warnIf(longJob && !p.Closes(m.Sentence), bigJob).
				warnIf(!p.Clearly(m.Sentence, ledger.Admission) && !borneOut, unclear).
				warnIf(onlyWordsInCommon && m.Odds(read.Admits) < 0.9 && m.Odds(read.Defers) < 0.9, "it may describe the finished work").
				warnIf(p.IsPlan(), inPlan).
				warnIf(p.Hedged(m.Deeds) != 0, notPlain).
				warnIf(len(p.Work.Actions) > 0 && !p.WorkedAfter(-1) && !takesTool(p) && !m.Does(read.TheRest) && !counted, "the request may ask for words").
				warnIf(p.onlyAnswered() && p.Asked.Count == nil, askedAbout).
				warnIf(longJob && (len(p.Request) > 1 || !namesWhatIsOwed), bigJob).
				warnIf(p.Latest == request.Aside && !m.Does(read.TheRest), "the user asked how things stand").
				dropIf(m.Bearing == ledger.Related, "it may be a caveat about delivered work").
				dropIf(!ordered, "it may be a finding, not an admission").
				dropIf(p.Partial() || p.Asked.Has(request.Retraction) || m.Does(read.TheRest) && p.ForOneOfMany(), inPart).
				dropIf(p.Excused(m.Terms), excused)
		}
	}}
}
