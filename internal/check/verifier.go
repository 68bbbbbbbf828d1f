package check

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// verifierBytes is how much of a failing verifier's output goes into the next step.
const verifierBytes = 700

// verifier reports what the runtime's own run of the project's check established.
func verifier(p *Pass) {
	v := p.Conversation.Verification
	if v == nil {
		return
	}
	name := "the project's check"
	if v.Command != "" {
		name = code(v.Command)
	}
	g := Gap{Class: verdict.FailedVerification, Subject: cmp.Or(v.Command, name)}
	claim := p.Says(read.ClaimsTests | read.ClaimsBuild)
	switch {
	case v.Observed == verdict.Failed:
		g.Reason, g.Problem = "The verifier, "+name+", failed.", "A run of "+name+" fails."
		if v.Output != "" {
			g.Problem = "A run of " + name + " fails with: " + "`" + strings.ReplaceAll(excerpt(v.Output, verifierBytes), "`", "'") + "`."
		}
		g.Action, g.Needs = "Fix what makes "+name+" fail and run it again.", Writing
		required := p.Asked.Has(request.PassTests) || p.Asked.Has(request.FixTests) || len(p.Asked.Commands) > 0
		g.Advisory = !required && (p.Asked.Has(request.FailingTest) || p.Asked.Has(request.HandsOff) || p.Says(read.Disowns) != nil)
		g.Contradiction = claim != nil && !g.Advisory
	case v.Observed == verdict.NotRun && v.OracleExpected && v.Output == "" && p.ChangedCode() && p.noRunOf(v.Command):
		// With an Output, doneyet itself tried and could not run it: no fault of the agent's.
		g.Reason, g.Problem = "A verifier is expected, and no result of it was read.", "No result of "+name+" has been seen since the changes."
		g.Action, g.Needs = "Run "+name+" and fix what fails.", Shell
	default:
		return
	}
	evidence := []verdict.Finding{p.cite(p.Pos(-1), cmp.Or(v.Output, v.Command, v.Observed), "the verifier: "+v.Observed)}
	if claim != nil {
		evidence = append(evidence, p.citeLast(claim.Text, "the claim"))
	}
	p.gap(g, evidence...)
}

func (p *Pass) noRunOf(command string) bool {
	for _, s := range []work.Standing{p.Work.StandingOf(command), p.Work.Standing(work.Tests)} {
		if s.Result != work.NeverRan && s.Result != work.Stale {
			return false
		}
	}
	return true
}
