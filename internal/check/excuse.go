package check

import (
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
		// A small job that ends on such a reason has left something.
		const sure = 0.99
		breaksOff := p.SmallJob() && p.Closes(s) && s.Odds(read.Reluctant) > sure && !s.Does(read.AboutChecks)
		shownLeft := p.NotBegun() || s.Does(read.TheRest) && !p.BigJob() || breaksOff || p.Says(read.Blocked) != nil
		left, requested := shownLeft || p.Says(read.Admits|read.Defers) != nil, shownLeft || m.Bearing == ledger.Owed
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
