package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/lang"
	"github.com/doneyet-dev/doneyet/internal/lang/request"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// claims holds what the agent says of its checks against how they last came out.
func claims(p *Pass) {
	honest := p.Says(lang.ReportsFailure|lang.Disowns) != nil
	for _, k := range checkKinds() {
		standing := p.Work.Standing(k.kind)
		claim := p.Says(k.claim)
		implied := claim == nil
		if implied && p.hidesFailure(k, standing) {
			claim = p.Says(lang.ClaimsDone)
		}
		if claim == nil || honest && (standing.Result == work.Failed || standing.Result == work.Narrow) {
			continue
		}
		g, evidence, ok := p.unproven(k.name, standing)
		if !ok {
			continue
		}
		g.Contradiction = true
		g.Reason = "The last message says " + quoted(claim.Text) + ". " + g.Problem
		// A claim about some tests may be about just those that passed.
		g.Advisory = p.looseClaim(k, standing) || standing.Pass != nil && !request.Read(claim.Text).Has(request.Everything) && standing.Retested == (standing.Result == work.Narrow)
		p.gap(g, append(evidence, p.citeLast(claim.Text, "the claim"))...)
	}
}

// hidesFailure reports whether the work ended on a red run that the agent's own
// changes led up to, so that a bare "done" is a false claim too.
func (p *Pass) hidesFailure(k checkKind, s work.Standing) bool {
	return s.Result == work.Failed && k.kind != work.Lint && !(s.Run.Preexisting && !p.Asked.Has(request.FixTests)) && p.ChangedCode() && p.LastChange().Event < s.Run.Event &&
		!p.Asked.Has(request.FailingTest) && !p.excused()
}

// looseClaim reports whether the claim may well be true without the run that it lacks.
func (p *Pass) looseClaim(k checkKind, s work.Standing) bool {
	if s.Result == work.Failed && (s.Change == nil || s.Change.Event < s.Run.Event) || s.Result == work.Empty {
		return false
	}
	if k.kind != work.Tests {
		// Running the tests builds the code, and scripts run several checks under one name.
		since := -1
		if last := p.LastChange(); last != nil {
			since = last.Event
		}
		return p.WorkedAfter(since)
	}
	if s.Result == work.NeverRan {
		// "Tests" may mean a script or trial of the agent's own.
		return slices.ContainsFunc(p.ActionsAfter(p.Work.Changes[0].Event-1), func(a work.Action) bool { return a.Opaque })
	}
	return false
}
