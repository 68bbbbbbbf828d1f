package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func equivalence() Check {
	return Check{"equivalence", "Did not match the reference", "Output that must match a reference differs from it, or was never compared.", func(p *Pass) {
		for i := range p.Open(ledger.Reference) {
			g := Gap{Class: verdict.FailedVerification, Subject: "comparison", Needs: ledger.Shell, Reason: i.Why}
			g.Step = step(nudge.Say("The output has not been compared with the reference since the last change."), nudge.Say("Compare the new output with the reference and fix any difference."))
			if i.Result == work.Failed {
				g.Contradiction = p.Says(read.ClaimsDone) != nil && p.Says(read.ReportsFailure|read.Admits) == nil
				g.Step = step(nudge.Say("The last comparison shows that the outputs differ."), nudge.Say("Fix the difference from the reference and compare again."))
			}
			p.open(i, g).warnIf(p.BigJob() && i.Result != work.Failed, bigJob).dropIf(p.Excused(nil), excused)
		}
	}}
}
