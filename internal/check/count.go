package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// manyThings is more than people ask to have made one by one.
const manyThings = 100

func count() Check {
	return Check{"count", "Delivered the wrong number", "There are fewer items, files or runs than were asked for, or more than the cap.", func(p *Pass) {
		for i := range p.Open(ledger.Count) {
			got, wanted := nudge.Number(i.Got), nudge.Number(i.Wanted)
			g := Gap{Class: verdict.UnmetMannerClause, Subject: i.Ask.Quote, Needs: p.Means(), Reason: i.Why}
			g.Direct = p.Asked.Count.Files || p.Asked.Count.Listed && len(p.Work.Actions) == 0
			g.Step = step(nudge.Say("There are %s, and the request allows %s.", got, wanted), nudge.Say("Choose the best %s and give only those.", wanted))
			if short := i.Wanted - i.Got; short > 0 {
				g.Class, g.Size, g.Contradiction = verdict.MissingArtifact, short, p.CountReached()
				g.Step = step(nudge.Say("Only %s of the %s requested are there.", got, wanted),
					nudge.Say("Do the remaining %s to complete this request: %s.", nudge.Number(short), nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Finish(p.Ledger, nil)))
			}
			p.gap(g, append(i.Shown, i.Ask)...).
				warnIf(p.BigJob() && !p.Asked.Count.Files, bigJob).
				warnIf(i.Wanted > manyThings && i.Wanted > 10*i.Got, "the number may be a code or a size").
				dropIf(i.Doubt != "", i.Doubt).
				dropIf(p.Asked.Has(request.Checkpoint), inPart).
				dropIf(p.Excused(nil), excused)
		}
	}}
}
