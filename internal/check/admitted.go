package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// admitted finds the agent's own word that requested work remains.
func admitted(p *Pass) {
	if len(p.Request) == 0 || p.countReached() || p.Asked.Has(request.Stubs) {
		return
	}
	var unsure *read.Sentence
	for i, s := range slices.Backward(p.Last.Sentences) {
		if !s.Does(read.Admits|read.Able) || s.Does(read.Asks|read.Waives|read.Disowns) {
			continue
		}
		step := request.ReadStep(s.Text)
		if s.Listed && s.Does(read.Admits) && p.Asked.Count != nil {
			step.Traits |= request.TheRest // an open item of the agent's own checklist
		}
		if !p.isRequested(step) || p.beyondCount(step) {
			continue
		}
		closes := i == len(p.Last.Sentences)-1
		if p.ownsUp(step) && p.leavesUndone(s, step) || closes && p.stopsBeforeSequel(step) {
			p.admission(s, step, false)
			return
		}
		unsure = &p.Last.Sentences[i]
	}
	if unsure != nil {
		p.admission(*unsure, request.ReadStep(unsure.Text), true)
	}
}

func (p *Pass) admission(s read.Sentence, step request.Step, advisory bool) {
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: p.Asked.Clause(step.Terms), Needs: p.means(), Advisory: advisory,
		Reason:  "The last message says that requested work remains.",
		Problem: "Your last message leaves requested work open: " + quoted(s.Text) + ".",
		Action:  p.finishPart(step.Terms),
	}, p.citeLast(s.Text, "work remains"), p.citeRequest(p.Asked.Clause(step.Terms)))
}

// isRequested reports whether a step is about work that the user asked for.
func (p *Pass) isRequested(step request.Step) bool {
	if p.Asked.Unasked(step.Risks) != 0 || len(step.Terms.Shared(p.Asked.RuledOut)) > 0 {
		return false
	}
	shared := step.Terms.Shared(p.Asked.Terms)
	switch {
	case len(shared) == 0:
		// "Three files remain" needs no word in common with "convert them all".
		return p.several() && step.Is(request.TheRest) ||
			len(step.Terms) == 0 && (p.Asked.Change || step.Is(request.TheRest))
	case step.Is(request.AboutChecks) && !p.asksForChecks() && !p.namesUntouchedItem(step):
		// "I haven't tested parse()" names requested work, but what it lacks was not requested.
		return false
	}
	return true
}

// beyondCount reports whether "three more remain" follows as much work as was asked for.
func (p *Pass) beyondCount(step request.Step) bool {
	c := p.Asked.Count
	return c != nil && step.Is(request.Extra) && p.pieces(c.Min) >= c.Min
}

// leavesUndone tells open work from a caveat about delivered work, which has
// only the delivered thing's name in common with the request.
func (p *Pass) leavesUndone(s read.Sentence, step request.Step) bool {
	undone := 0
	for _, term := range step.Terms.Shared(p.Asked.Terms) {
		if !strings.Contains(p.Reported(), term) {
			undone++
		}
	}
	switch {
	case p.several() && step.Is(request.TheRest):
		return true
	case !s.Does(read.Admits):
		return step.Is(request.TheRest) || !step.Is(request.Extra) && 2*undone >= max(1, len(step.Terms))
	}
	return undone > 0 || len(step.Terms) == 0 || len(step.Terms.Shared(p.Asked.Terms)) == len(step.Terms) || !p.WorkedAfter(-1)
}

// stopsBeforeSequel reports whether the step is the B of a request for "A, then B".
func (p *Pass) stopsBeforeSequel(step request.Step) bool {
	undone := func(term string) bool { return !strings.Contains(p.Reported(), term) }
	return slices.ContainsFunc(step.Terms.Shared(p.Asked.Sequel), undone) && !p.partial() && !p.Asked.Long && p.Says(read.Blocked) == nil
}

func (p *Pass) namesUntouchedItem(step request.Step) bool {
	return slices.ContainsFunc(slices.Concat(p.Asked.Lists...), func(item request.Item) bool {
		return len(item.Terms.Shared(step.Terms)) > 0 && item.Terms.In(p.Reported()) == 0 && p.Touched(item.Terms, -1) == 0
	})
}

func (p *Pass) asksForChecks() bool {
	return slices.ContainsFunc(p.Asked.Clauses, func(clause string) bool { return request.ReadStep(clause).Is(request.AboutChecks) })
}

// ownsUp tells an admission from a finding, such as a review's "X is not handled".
func (p *Pass) ownsUp(step request.Step) bool {
	excused := p.waived(step.Terms) || p.Says(read.Blocked) != nil && !p.routeOpen()
	if p.partial() || excused || p.Asked.Long || !p.Asked.Change && p.Asked.Count == nil && (p.Asked.Question || !step.Is(request.TheRest) || !p.Asked.Has(request.Everything)) {
		return false
	}
	return p.terse() && (p.Turn <= 0 || !request.Read(p.Events[p.Turn].Text).Has(request.Retraction))
}
