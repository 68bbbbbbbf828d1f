package check

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func verifier() Check {
	return Check{Verifier, "The verifier failed", "The project's own check failed, or the host expects one and no result was read.", func(p *Pass) {
		switch v := p.Conversation.Verification; {
		case v == nil:
		case v.Observed == verdict.Failed:
			verifierFailed(p, v)
		// With an Output, doneyet itself tried and could not run it: no fault of the agent's.
		case v.Observed == verdict.NotRun && v.OracleExpected && v.Output == "":
			verifierUnread(p, v)
		}
	}}
}

func verifierName(p *Pass, v *verdict.Verification) nudge.Text {
	return nudge.Command(p.Ledger, v.Command).Or(nudge.Name(v.Command)).Or(nudge.Say("the project's check"))
}

func verifierFailed(p *Pass, v *verdict.Verification) {
	name := verifierName(p, v)
	g := Gap{Class: verdict.FailedVerification, Subject: cmp.Or(v.Command, "the verifier"), Needs: ledger.Writing, Fact: true, Reason: "The verifier failed."}
	if v.Command != "" {
		g.Reason = "The verifier, " + ledger.Code(v.Command) + ", failed."
	}
	g.Problem, g.Action = nudge.Say("A run of %s fails.", name), nudge.Say("Fix what makes %s fail.", name)
	g.Label, g.Output = nudge.Say("a pass of %s", name), nudge.Output(v.Output)
	evidence := []ledger.Citation{p.CiteEvent(-1, cmp.Or(v.Output, v.Command, v.Observed), "the verifier: failed")}
	if claim := p.Says(read.ClaimsTests | read.ClaimsBuild); claim != nil {
		evidence = append(evidence, p.CiteLast(claim.Text, "the claim"))
	}
	// Whatever it said, the agent is handing over work as if the check were green.
	g.Contradiction = p.Says(read.ReportsFailure) == nil
	optional := !p.Asked.Has(request.PassTests) && !p.Asked.Has(request.FixTests) && len(p.Asked.Commands) == 0
	regressed := slices.ContainsFunc(p.Work.Runs, func(r work.Run) bool { return r.Regressed })
	p.gap(g, evidence...).
		dropIf(optional && p.Asked.Has(request.FailingTest), "a failing test was asked for").
		dropIf(optional && p.Asked.Has(request.HandsOff), "no change was asked for").
		warnIf(optional && !regressed && p.Says(read.Disowns) != nil, "the agent says that it failed before")
}

func verifierUnread(p *Pass, v *verdict.Verification) {
	for _, s := range []work.Standing{p.Work.StandingOf(v.Command), p.Work.Standing(work.Tests)} {
		if s.Result != work.NeverRan && s.Result != work.Stale || !p.ChangedCode() {
			return
		}
	}
	name := verifierName(p, v)
	p.gap(Gap{
		Class: verdict.FailedVerification, Subject: cmp.Or(v.Command, "the verifier"), Needs: ledger.Shell, Direct: true,
		Reason: "A verifier is expected, and no result of it was read.",
		Step:   step(nudge.Say("No result of %s has been seen since the changes.", name), nudge.Say("Run %s and fix what fails.", name)),
	}, p.CiteEvent(-1, cmp.Or(v.Command, v.Observed), "the verifier: not_run"))
}
