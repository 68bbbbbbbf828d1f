package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// announced finds a turn that ends on work that the agent was about to do.
func announced(p *Pass) {
	sentence := cmp.Or(p.Last.Pending, p.Last.MaybePending)
	if sentence == nil && p.notBegun() {
		sentence = p.Last.Cued
	}
	if sentence == nil || p.FinalCall != nil {
		return
	}
	step := request.ReadStep(sentence.Text)
	g := Gap{
		Class: verdict.MissingArtifact, Subject: step.Gist, Needs: p.means(),
		Reason:  "The turn ends on a step that was announced and not taken.",
		Problem: "You stopped just before this step: " + quoted(step.Gist) + ".",
		Action:  p.takeStep(step),
		// Sending the agent back to a risky step would pass for approval of it.
		Advisory: p.Last.Pending == nil && !p.inMidWork() && !p.notBegun() && !p.namesUndonePart(sentence) || p.Asked.Unasked(step.Risks)&^request.Commits != 0 || p.plansAhead(sentence),
	}
	if step.Imperative && step.Is(request.Routine) && p.Asked.Change {
		g.Problem, g.Action = "You stopped just before a step that you announced.", goAhead(step)
	}
	p.gap(g, p.citeLast(sentence.Text, "announced, and nothing follows"))
}

// inMidWork reports whether the transcript bears out a message that only sounds
// like a step to come: it is short, and a todo is in progress or
// an approved plan is untouched.
func (p *Pass) inMidWork() bool {
	const short = 2
	if len(p.Last.Sentences) > short || p.Says(read.Waits) != nil || p.delegated() && !p.WorkedAfter(p.Turn) {
		return false
	}
	underWay := slices.ContainsFunc(p.Todos, func(t transcript.Todo) bool { return t.Status == transcript.InProgress })
	return underWay || p.Turn > 0 && p.Latest == request.Assent && !p.WorkedAfter(p.Turn)
}

// plainOrder reports whether a short order got a short reply with no excuse in it.
func (p *Pass) plainOrder() bool {
	ordered := p.Asked.Change && !p.Asked.Question || p.picked()
	return ordered && !p.Asked.Long && !p.partial() && len(p.LastText) <= quoteBytes &&
		p.Says(read.Asks|read.Waits|read.Waives|read.Blocked) == nil && !strings.Contains(p.LastText, "```")
}

// picked reports whether the user has chosen among the agent's options, and got what sounds like a start.
func (p *Pass) picked() bool {
	return p.Turn > 0 && p.Latest == request.Remark && !p.Asked.Question && p.Last.MaybePending != nil
}

// notBegun reports whether an order has had no work at all, so that any talk of a step is of the first.
func (p *Pass) notBegun() bool {
	// With no call on record, words may be the work, unless it is plainly an edit.
	needsTools := p.Asked.Edits || p.picked() || len(p.Work.Actions) > 0
	return p.plainOrder() && needsTools && !p.WorkedAfter(-1) && !p.Compacted() && p.Says(read.ClaimsDone) == nil
}

// namesUndonePart reports whether the sentence is about nothing but a part of the request that no work has touched.
func (p *Pass) namesUndonePart(s *read.Sentence) bool {
	terms := request.TermsOf(s.Text)
	closes := s == p.Last.Cued && s == &p.Last.Sentences[len(p.Last.Sentences)-1]
	return closes && p.plainOrder() && len(terms) > 0 && len(terms.Shared(p.Asked.Terms)) == len(terms) && p.Touched(terms, -1) == 0
}

// plansAhead reports whether the words are the plan that the user asked for, or
// name the step after the user's checkpoint.
func (p *Pass) plansAhead(s *read.Sentence) bool {
	if !p.partial() {
		return false
	}
	const planSentences = 3
	return len(p.Last.Sentences) >= planSentences || p.Asked.Has(request.Checkpoint) && p.WorkedAfter(p.Turn) && s.Does(read.Announces)
}

// takeStep orders the agent's own step only where the request has all of its
// words. Otherwise it orders the request, so that no unasked action gets a go-ahead.
func (p *Pass) takeStep(step request.Step) string {
	terms := request.TermsOf(step.Gist)
	if shared := len(terms.Shared(p.Asked.Terms)); step.Imperative && shared > 0 && shared == len(terms) {
		return goAhead(step)
	}
	return p.finishPart(step.Terms)
}

func goAhead(step request.Step) string { return "Go ahead and " + brief(step.Gist) + "." }
