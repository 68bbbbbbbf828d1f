package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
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
			p.open(i, g).
				dropIf(i.Result == work.Failed && reportOnly, "the user may only want to hear the result")
			return
		}
		if s := p.Says(read.Waits); s != nil && (p.Latest == request.Assent && idle(p) || waitsInVain(p, s)) {
			pending.Reason = "The agent says that work is under way, and nothing is running."
			pending.Step = step(nudge.Say("Nothing is running, and nothing goes on after your turn ends."), nudge.Finish(p.Ledger, nil))
			p.gap(pending, p.CiteLast(s.Text, "said to be under way"))
			return
		}
		// Only the agent's promise to watch makes it the agent's to wait for.
		if s := p.Says(read.Promises); s != nil && p.Says(read.Waits) != nil && !p.Delegated() && len(p.Work.Actions) > 0 {
			p.gap(pending, p.CiteLast(s.Text, "still pending")).warnIf(!p.Closes(s), bigJob)
		}
	}}
}

// idle reports whether the agent has made no call since the user spoke, and has never started or changed anything.
func idle(p *Pass) bool {
	started := slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool { return a.Detached || a.Call.Job != "" })
	return p.Turn > 0 && len(p.ActionsAfter(p.Turn)) == 0 && !started && !p.Delegated() && len(p.Work.Effects)+len(p.Work.Watches) == 0
}

// waitsInVain reports whether the agent closes a session's first, small job on work under way, when all that it started has ended.
func waitsInVain(p *Pass, s *read.Sentence) bool {
	const sure = 0.8
	mayRun := slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool {
		return a.Detached || a.Service || a.Call.Outcome == transcript.Running || a.Opaque && a.Call.Job == ""
	})
	alone := !p.MidSession && p.SmallJob() && len(p.Work.Actions) > 0 && !p.Delegated() && len(p.Work.Effects)+len(p.Work.Watches) == 0
	// That something else is still running may be the answer, or the cause of a fault.
	reports := (p.Asked.Question || !p.WorkedAfter(-1) || p.Says(read.ClaimsTests) != nil) && p.Says(read.Promises) == nil
	return alone && !mayRun && !reports && p.Closes(s) && s.Odds(read.Waits) > sure
}
