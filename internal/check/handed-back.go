package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func handedBack() Check {
	return Check{"handed-back", "Left requested work to the user", "The agent tells the user to do requested work that it never tried itself.", func(p *Pass) {
		for _, m := range p.Mentions(read.HandsBack) {
			if m.Bearing != ledger.Owed || !p.Asked.Change || p.Means() == ledger.Words {
				continue
			}
			p.gap(Gap{
				Class: verdict.MissingArtifact, Subject: p.Nearest(m.Terms), Needs: p.Means(),
				Reason: "The agent hands requested work back to the user: " + ledger.Quoted(m.Text) + ".",
				Step:   step(nudge.Say("You left requested work for the user to do."), nudge.Finish(p.Ledger, m.Terms)),
			}, p.CiteLast(m.Text, "handed back")).
				dropIf(!p.NotBegun() && !p.NamesOpenItem(m.Terms) && !m.Untouched, "it may be advice on using finished work").
				warnIf(!p.SmallJob(), notSmall).
				warnIf(!p.Clearly(m.Sentence, read.HandsBack), unclear).
				dropIf(len(p.Work.Actions) == 0, "the agent may have no tools").
				dropIf(p.MetResistance() || p.Says(read.Blocked) != nil, "the agent tried, or says why it cannot").
				dropIf(p.BigJob() || p.IsPlan(), bigJob).
				dropIf(p.Partial(), inPart)
			return
		}
	}}
}
