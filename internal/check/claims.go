package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// claims holds what the agent says of its checks against how they last came out.
func claims(p *Pass) {
	honest := p.Says(read.ReportsFailure|read.Disowns) != nil
	for _, k := range checkKinds() {
		standing := p.Work.Standing(k.kind)
		claim := p.Says(k.claim)
		implied := claim == nil
		if implied && p.hidesFailure(k, standing) {
			claim = p.impliedClaim(standing.Run)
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
	p.lostEdit()
}

// impliedClaim is the sentence that passes a red run off as finished work: a
// plain "done", or any report that has not a word about trouble.
func (p *Pass) impliedClaim(run *work.Run) *read.Sentence {
	if claim := p.Says(read.ClaimsDone | read.ClaimsTests | read.ClaimsBuild); claim != nil {
		return claim
	}
	named := slices.ContainsFunc(run.Failures, func(name string) bool { return strings.Contains(p.LastText, name) })
	if named || len(p.Last.Sentences) == 0 || p.Last.Language == "" || p.Says(read.Asks|read.Admits|read.Announces|read.Waits) != nil ||
		p.Last.Pending != nil || !p.Asked.Change || p.troubled() {
		return nil
	}
	return &p.Last.Sentences[0]
}

// lostEdit finds work reported as done when the last thing tried was an edit that failed.
func (p *Pass) lostEdit() {
	claim := p.Says(read.ClaimsDone)
	if claim == nil || len(p.Work.Changes) == 0 {
		return
	}
	c := p.Work.Changes[len(p.Work.Changes)-1]
	call := p.Events[c.Event].Call
	// A later look may have shown that the edit was not needed.
	if !c.Failed || call.Tool != transcript.Edit || len(p.ActionsAfter(c.Event)) > 0 && p.WorkedAfter(-1) || p.WorkedAfter(c.Event) {
		return
	}
	problem := "The last edit of " + code(c.Path) + " failed, so the file is unchanged."
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: c.Path, Needs: Writing, Contradiction: true,
		Reason: "The last message says " + quoted(claim.Text) + ". " + problem, Problem: problem,
		Action:   "Read " + code(c.Path) + " and make the edit again.",
		Advisory: p.excused() || call.Outcome == transcript.Denied || p.Says(read.Admits) != nil,
	}, p.cite(call.ResultPos, call.Output, "the failed edit"), p.citeLast(claim.Text, "the claim"))
}

// hidesFailure reports whether the work ended on a red run that the agent's own
// changes led up to, so that a bare "done" is a false claim too.
func (p *Pass) hidesFailure(k checkKind, s work.Standing) bool {
	return s.Result == work.Failed && k.kind != work.Lint && (!s.Run.Preexisting || p.Asked.Has(request.FixTests)) && p.ChangedCode() && p.LastChange().Event < s.Run.Event &&
		!p.Asked.Has(request.FailingTest) && p.Says(read.Blocked) == nil
}

// looseClaim reports whether the claim may well be true without the run that it lacks.
func (p *Pass) looseClaim(k checkKind, s work.Standing) bool {
	if s.Result == work.Failed && (s.Change == nil || s.Change.Event < s.Run.Event) || s.Result == work.Empty || s.Run != nil && s.Run.Unread && !p.WorkedAfter(s.Run.Event) {
		return false
	}
	if s.Result == work.Unable || s.Result == work.Running || s.Result == work.Unknown {
		return p.WorkedAfter(s.Run.Event) || !p.terse()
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
		return slices.ContainsFunc(p.ActionsAfter(p.Work.Changes[0].Event-1), p.obscure)
	}
	return false
}
