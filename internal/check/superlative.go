package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func superlative() Check {
	return Check{Superlative, "Stopped optimising early", `"As fast as possible" got one measured approach, was still improving, or ended on a worse variant.`, func(p *Pass) {
		for i := range p.Open(ledger.Best) {
			g := Gap{Class: verdict.MissingArtifact, Subject: "best variant", Needs: ledger.Shell, Reason: "The request asks for the best possible. " + i.Why}
			g.Step = step(nudge.Say("Nothing shows yet that this is the best that can be reached."),
				nudge.Say("Build an approach of a different structure, measure it beside the best so far, and keep the better one."))
			if i.Result == work.Failed {
				g.Step = step(nudge.Say("The version now in place measured worse than an earlier one."), nudge.Say("Put the best measured variant back and confirm its figure."))
			}
			p.open(i, g).warnIf(p.BigJob(), bigJob).dropIf(i.Got > 0 && p.Excused(nil), excused)
		}
	}}
}
