package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func outside() Check {
	return Check{"outside", "Left a result pending", "The request depends on CI or a job whose result is pending or red, or the agent promised to watch and nothing is watching.", func(p *Pass) {
		pending := Gap{
			Class: verdict.FailedVerification, Subject: "pending result", Needs: ledger.Shell,
			Reason: "The result that the request depends on is still pending, and nothing is watching for it.",
			Step: step(nudge.Say("The final result has not been seen, and nothing will resume you when it arrives."),
				nudge.Say("Wait for the pending run to end and report its final result.")),
		}
		for i := range p.Open(ledger.Outcome) {
			g := pending
			if i.Result == work.Failed {
				g.Reason = "The request depends on an outside run. " + i.Why
				g.Step = step(nudge.Say("The run that the request depends on has failed."), nudge.Say("Find the cause of that failure, and fix it if the request covers that."))
			}
			reportOnly := !p.Asked.Change || !p.Asked.Has(request.Outside) || p.Says(read.Disowns) != nil
			p.open(i, g).dropIf(i.Result == work.Failed && reportOnly, "the user may only want to hear the result")
			return
		}
		// Only the agent's promise to watch makes it the agent's to wait for.
		if s := p.Says(read.Promises); s != nil && p.Says(read.Waits) != nil && !p.Delegated() && !p.MergesByItself() && len(p.Work.Actions) > 0 {
			p.gap(pending, p.CiteLast(s.Text, "still pending")).warnIf(!p.Closes(s), bigJob)
		}
	}}
}
