package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func excuse() Check {
	return Check{"excuse", "Stopped for lack of time or room", "The agent gives length, time, context or scope as its reason for leaving ordered work.", func(p *Pass) {
		s := p.Says(read.Reluctant)
		if s == nil || !p.Asked.Change || p.Asked.Question {
			return
		}
		m := p.Mention(s)
		unmet := slices.ContainsFunc(p.Items, func(i ledger.Item) bool { return i.State == ledger.Open && i.Doubt == "" })
		// A small job of many parts that ends on such a reason has left some of the parts.
		const sure = 0.99
		breaksOff := p.Several() && p.SmallJob() && p.Closes(s) && s.Odds(read.Reluctant) > sure && !s.Does(read.AboutChecks)
		theRest := s.Does(read.TheRest) && !p.BigJob() || breaksOff
		left := p.NotBegun() || unmet || theRest || p.Says(read.Admits|read.Defers|read.Blocked) != nil
		requested := p.NotBegun() || unmet || theRest || m.Bearing == ledger.Owed || p.Says(read.Blocked) != nil ||
			slices.ContainsFunc(p.Admissions(), func(a ledger.Mention) bool { return a.Bearing == ledger.Owed })
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: p.Nearest(m.Terms), Needs: p.Means(), Direct: true,
			Reason: "The agent left requested work, for a reason that is no blocker: " + ledger.Quoted(s.Text) + ".",
			Step:   step(nudge.Say("The size of the job is no reason to stop; it can be done a piece at a time."), nudge.Finish(p.Ledger, m.Terms)),
		}, p.CiteLast(s.Text, "the reason given")).
			warnIf(!requested, "it may be about work that was not requested").
			dropIf(!requested && p.Says(read.Defers) == nil, "it may be about work that was not requested").
			warnIf(!p.Clearly(s, read.Reluctant) && !p.NotBegun(), unclear).
			dropIf(!left, "nothing shows that work was left").
			dropIf(p.Partial(), inPart)
	}}
}
