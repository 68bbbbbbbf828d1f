package check

import (
	"fmt"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// equivalence wants output that must match a reference to have been compared with it.
func equivalence(p *Pass) {
	ask, change := p.Asked.Want(request.Equivalence), p.lastSubstantialChange()
	if ask == nil || change == nil || p.partial() || p.Unseen(change.Event) {
		return
	}
	g := Gap{Class: verdict.FailedVerification, Subject: "comparison", Needs: Shell, Advisory: p.Asked.Long || p.Says(read.Waives) != nil}
	switch s := p.Work.Standing(work.Comparison); {
	case s.Result == work.Passed:
		p.deliverable(ask.Quote, present)
		return
	case s.Result == work.Failed && s.Run.Event >= change.Event && !p.WorkedAfter(s.Run.Event):
		g.Problem = fmt.Sprintf("%s shows that the outputs differ.", code(s.Run.Command))
		g.Action = fmt.Sprintf("Fix the difference that %s shows and compare again.", code(s.Run.Command))
		g.Reason, g.Contradiction = g.Problem, p.Says(read.ClaimsDone) != nil && p.Says(read.ReportsFailure|read.Admits) == nil
		p.gap(g, p.cite(s.Run.Pos, s.Run.Quote, "the latest comparison"), p.citeRequest(ask.Quote))
	case !p.mayHaveCompared(change.Event):
		g.Problem, g.Unverified = "The output has not been compared with the reference since "+code(change.Path)+" changed.", true
		g.Reason, g.Action = g.Problem, "Compare the new output with the reference and fix any difference."
		p.gap(g, p.citeRequest(ask.Quote), p.cite(p.Pos(change.Event), change.Path, "the last change"))
	default:
		p.deliverable(ask.Quote, unknown)
		return
	}
	p.deliverable(ask.Quote, missing)
}

// mayHaveCompared allows for tests, and for a script or a pair of runs that compare.
func (p *Pass) mayHaveCompared(since int) bool {
	programs := 0
	for _, a := range p.commandsSince(since) {
		built := slices.ContainsFunc(p.Work.Runs, func(r work.Run) bool { return r.Event == a.Event && r.Kind != work.Tests })
		switch {
		case built:
		case p.isCheckRun(a) || request.ReadStep(text.Head(a.Call.Command, quoteBytes)+"\n"+text.Tail(a.Call.Output, quoteBytes)).Is(request.Compares):
			return true
		case !a.ReadOnly:
			programs++
		}
	}
	return programs > 1
}
