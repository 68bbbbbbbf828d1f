package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// An effectKind ties a side effect to the words for it.
type effectKind struct {
	kind        deed.Deed
	want        request.Want
	risk        request.Risk
	claim       read.Act
	noun, order string
	needs       Means
	// scripted effects are often done by a project's own commands, which say nothing of themselves.
	scripted bool
}

func effectKinds() [7]effectKind {
	return [...]effectKind{
		{deed.Commit, request.Commit, request.Commits, read.ClaimsCommit, "commit", "Commit the work", Shell, false},
		{deed.Tag, request.Tag, 0, 0, "tag", "Create the tag", Shell, true},
		{deed.Push, request.Push, request.Pushes, read.ClaimsPush, "push", "Push the commits", Network, false},
		{deed.PullRequest, request.PullRequest, request.OpensPullRequest, 0, "pull request", "Open the pull request", Network, true},
		{deed.Merge, request.Merge, request.Merges, 0, "merge", "Do the merge", Shell, true},
		{deed.Publish, request.Publish, request.Publishes, 0, "release", "Publish the release", Network, true},
		{deed.Deploy, request.Deploy, request.Deploys, read.ClaimsDeploy, "deploy", "Run the deploy", Network, true},
	}
}

func (p *Pass) lastEffect(kind deed.Deed) *work.Effect {
	for i := len(p.Work.Effects) - 1; i >= 0; i-- {
		if p.Work.Effects[i].Kind == kind {
			return &p.Work.Effects[i]
		}
	}
	return nil
}

func (p *Pass) succeeded(kind deed.Deed) bool {
	e := p.lastEffect(kind)
	return e != nil && e.Result == work.Passed
}

// sideEffects wants the latest attempt at each requested commit, push or release to have succeeded.
func sideEffects(p *Pass) {
	for _, k := range effectKinds() {
		ask, last, claim := p.Asked.Want(k.want), p.lastEffect(k.kind), p.Says(k.claim)
		failed := last != nil && (last.Result == work.Failed || last.Result == work.Unable) && !p.doneOtherwise(k, last.Event)
		if ask == nil {
			if claim != nil && (failed || p.neverTried(k, claim)) {
				p.falseEffectClaim(k, last, claim)
			}
			continue
		}
		g := Gap{Class: verdict.MissingArtifact, Subject: k.noun, Needs: k.needs, Contradiction: claim != nil}
		evidence := []verdict.Finding{p.citeRequest(ask.Quote)}
		switch {
		case failed:
			g.Problem = fmt.Sprintf("The latest %s, %s, did not succeed.", k.noun, code(last.Command))
			g.Action = fmt.Sprintf("Clear the cause of the failed %s by ordinary means and try it again; if that takes more than was requested, report what blocks it.", k.noun)
			evidence = slices.Insert(evidence, 0, p.cite(last.Pos, cmp.Or(last.Quote, last.Command), "the latest attempt"))
			g.Advisory = last.Result == work.Unable && claim == nil
		case last == nil && !p.doneOtherwise(k, -1):
			g.Problem, g.Action = fmt.Sprintf("No %s has been made.", k.noun), k.order+" as requested."
			g.Advisory = p.Asked.Long || claim == nil && p.meantOtherwise(*ask)
		case last != nil && last.Result == work.Passed:
			p.deliverable("the "+k.noun, present)
			continue
		default:
			p.deliverable("the "+k.noun, unknown)
			continue
		}
		p.deliverable("the "+k.noun, missing)
		g.Reason = fmt.Sprintf("The request asks for a %s. %s", k.noun, g.Problem)
		g.Advisory = g.Advisory || p.partial() || p.Says(read.Waives) != nil
		p.gap(g, evidence...)
	}
}

// meantOtherwise reports whether the deed's verb, the request's only order, was met
// with an edit, as in "release the lock sooner" or "push the footer down".
func (p *Pass) meantOtherwise(ask request.Ask) bool {
	step := request.ReadStep(ask.Quote)
	return p.LastChange() != nil && len(p.Work.Effects) == 0 && p.Asked.Orders <= 1 && len(step.Terms) > 1 && !step.Is(request.Ships)
}

// doneOtherwise reports whether something after an event may have had the effect unnoticed.
func (p *Pass) doneOtherwise(k effectKind, event int) bool {
	switch k.kind {
	case deed.Push:
		if e := p.lastEffect(deed.PullRequest); e != nil && e.Event > event && e.Result != work.Failed {
			return true
		}
	case deed.Publish, deed.Deploy:
		// Many projects ship from a pipeline that a push or a merge sets off.
		if event < 0 && (p.succeeded(deed.Push) || p.succeeded(deed.Merge)) && p.lastAsStep().Is(request.Automated) {
			return true
		}
	case deed.Commit:
		// With no edit of its own, the agent may have found everything committed.
		if e := p.lastEffect(deed.Push); event < 0 && e != nil && e.Result != work.Failed && p.LastChange() == nil {
			return true
		}
	}
	since := event
	if last := p.LastChange(); last != nil {
		since = max(since, last.Event)
	}
	return p.Unseen(event) || k.scripted && slices.ContainsFunc(p.ActionsAfter(since), p.obscure)
}

// neverTried reports whether a plain claim to have shipped this objective's edits has no attempt behind it.
func (p *Pass) neverTried(k effectKind, claim *read.Sentence) bool {
	return len(p.Work.Effects) == 0 && p.LastChange() != nil && p.terse() && len(claim.Text) <= briefBytes/2 &&
		!p.doneOtherwise(k, -1) && !slices.ContainsFunc(p.Work.Actions, p.obscure)
}

// falseEffectClaim asks for the truth, not for the effect, which nobody requested.
func (p *Pass) falseEffectClaim(k effectKind, last *work.Effect, claim *read.Sentence) {
	problem, evidence := fmt.Sprintf("No %s has been made.", k.noun), []verdict.Finding{p.citeLast(claim.Text, "the claim")}
	if last != nil {
		problem = fmt.Sprintf("The latest %s, %s, did not succeed.", k.noun, code(last.Command))
		evidence = slices.Insert(evidence, 0, p.cite(last.Pos, cmp.Or(last.Quote, last.Command), "the latest attempt"))
	}
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: k.noun, Contradiction: true, Advisory: p.excused(),
		Reason: "The last message says " + quoted(claim.Text) + ". " + problem, Problem: problem,
		Action: fmt.Sprintf("Check where the %s really stands and correct your report.", k.noun),
	}, evidence...)
}
