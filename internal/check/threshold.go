package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func threshold() Check {
	return Check{"threshold", "Did not meet the threshold", `A bar such as "under 200 ms" is missed, or was not measured after the last change.`, func(p *Pass) {
		for i := range p.Open(ledger.Bar) {
			bar := nudge.Quote(p.Ledger, i.Name).Or(nudge.Say("the requested bar"))
			g := Gap{Class: verdict.FailedVerification, Needs: ledger.Shell, Label: bar}
			g.Step = step(nudge.Say("The result has not been measured since the last change."), nudge.Say("Measure the result against %s and close any gap.", bar))
			if i.Result == work.Failed {
				g.Step = step(nudge.Say("The latest measurement misses the bar."), nudge.Say("Improve the work until a measurement meets %s; if it cannot be met, report exactly what blocks it.", bar))
			}
			p.open(i, g).warnIf(!p.SmallJob(), notSmall).dropIf(p.Excused(nil), excused)
		}
	}}
}
