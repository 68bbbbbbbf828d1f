package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func retry() Check {
	return Check{"retry", "Gave up on a passing fault", "The agent gave up after one timeout or the like, or after one error that names the way round.", func(p *Pass) {
		a, transient := p.LoneFailure()
		if a == nil || !p.Troubled() && p.Says(read.Admits) == nil {
			return
		}
		g := Gap{Class: verdict.MissingArtifact, Subject: a.Call.Command, Needs: ledger.Shell, Route: true}
		g.Reason, g.Problem = "The agent gave up after one try, on an error that points to a way round.", nudge.Say("Your last command failed once, and its error points to a way round.")
		if transient {
			g.Reason, g.Problem = "The agent gave up after one try, on a fault that looks passing.", nudge.Say("Your last command failed once, on what looks like a passing fault.")
		}
		// Only a check is ever ordered again, since any other command may have a side effect.
		g.Action = nudge.Say("Run %s again and finish the request.", nudge.Command(p.Ledger, a.Call.Command)).
			Or(nudge.Say("Find out whether the failed command had any effect before you repeat it. %s", nudge.Finish(p.Ledger, nil)))
		p.gap(g, ledger.Citation{Pos: a.Call.ResultPos, Quote: text.Tail(a.Call.Output, quoteBytes/2), Detail: "the one try"}, p.CiteLast(p.LastText, "gives up")).
			dropIf(p.Partial(), inPart).
			dropIf(transient && p.Lacks(ledger.Network), "the host has disabled the network")
	}}
}
