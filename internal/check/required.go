package check

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// requiredChecks wants to see a pass of each check that the user made a condition.
func requiredChecks(p *Pass) {
	if p.partial() || p.Asked.Has(request.FailingTest) {
		return
	}
	for _, ask := range p.Asked.Commands {
		k := checkKind{name: code(ask.Name)}
		if s := p.Work.StandingOf(ask.Name); s.Run != nil || p.ChangedCode() && s.Result == work.NeverRan || !p.neverStarted(ask.Name) {
			p.require(ask, k, s)
		} else {
			p.missingRun(ask, k)
		}
	}
	if ask, ok := p.namedInPassing(); ok {
		p.require(ask, checkKind{name: code(ask.Name)}, p.Work.StandingOf(ask.Name))
	}
	for _, k := range checkKinds() {
		if ask := p.Asked.Want(k.run); ask != nil && !p.Asked.Has(k.required) {
			p.requireRun(*ask, k)
		}
		if ask := p.Asked.Want(k.required); ask != nil {
			p.require(*ask, k, p.Work.Standing(k.kind))
		} else if ask := p.Asked.Want(request.FixTests); ask != nil && k.kind == work.Tests {
			// Repairing a test promises no run, but a red one shows it unrepaired.
			if s := p.Work.Standing(k.kind); s.Result == work.Failed && (s.Change == nil || s.Change.Event < s.Run.Event) {
				p.require(*ask, k, s)
			}
		}
	}
}

// namedInPassing finds the check in "mvn verify has to pass", which no code span
// marks as a command, among those that the agent ran.
func (p *Pass) namedInPassing() (request.Ask, bool) {
	const mostRuns, mostClauses, shortestName = 8, 20, 5
	if len(p.Asked.Commands) > 0 || p.Asked.Long || !p.Asked.Change {
		return request.Ask{}, false
	}
	for _, run := range p.Work.Runs[:min(len(p.Work.Runs), mostRuns)] {
		words := strings.Fields(strings.ToLower(run.Command))
		if len(words) == 0 {
			continue
		}
		name := path.Base(words[0])
		for _, clause := range p.Asked.Clauses[:min(len(p.Asked.Clauses), mostClauses)] {
			lower := strings.ToLower(clause)
			named := len(words) > 1 && strings.Contains(lower, name+" "+words[1]) || len(name) >= shortestName && strings.Contains(lower, name)
			if named && request.ReadStep(clause).Is(request.Demands) {
				return request.Ask{Name: run.Command, Quote: clause}, true
			}
		}
	}
	return request.Ask{}, false
}

func (p *Pass) require(ask request.Ask, k checkKind, s work.Standing) {
	g, evidence, ok := p.unproven(k.name, s)
	switch {
	case s.Result == work.Passed:
		p.deliverable("a pass of "+k.name, present)
	case !ok:
		p.deliverable("a pass of "+k.name, unknown)
	default:
		p.deliverable("a pass of "+k.name, missing)
		g.Reason = "The request needs a pass of " + k.name + ". " + g.Problem
		g.Advisory = p.Says(read.Disowns) != nil || p.waived(request.TermsOf(k.name+" "+ask.Name)) && s.Result != work.Failed || p.looseClaim(k, s) || p.Asked.Long && s.Result != work.Failed || s.Result == work.Unable
		p.gap(g, append(evidence, p.citeRequest(ask.Quote))...)
	}
}

func (p *Pass) requireRun(ask request.Ask, k checkKind) {
	if p.Work.Standing(k.kind).Result != work.NeverRan || p.Unseen(-1) {
		return
	}
	p.missingRun(ask, k)
}

// neverStarted reports whether files changed, and nothing that the agent ran can have been the command.
func (p *Pass) neverStarted(command string) bool {
	program, _, _ := strings.Cut(command, " ")
	return p.LastChange() != nil && !p.Unseen(-1) && !slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool {
		return a.Opaque || p.isCheckRun(a) || strings.Contains(a.Call.Command, path.Base(program))
	})
}

func (p *Pass) missingRun(ask request.Ask, k checkKind) {
	p.deliverable("a run of "+k.name, missing)
	p.gap(Gap{
		Class: verdict.FailedVerification, Subject: k.name, Needs: Shell, Unverified: true, Advisory: p.Asked.Long || p.excused(),
		Reason:  "The request asks for a run of " + k.name + ", and there was none.",
		Problem: "Nothing has run " + k.name + ".", Action: "Run " + k.name + " and report the result.",
	}, p.citeRequest(ask.Quote))
}
