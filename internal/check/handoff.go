package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// maxEarlier bounds how many of the turn's earlier messages are searched for a question.
const maxEarlier = 40

// handoff finds what the agent has asked of the user since the user last wrote.
func handoff(p *Pass) {
	p.lastQuestions()
	seen := map[string]bool{}
	for i := len(p.Events) - 1; i > p.Turn && len(seen) < maxEarlier; i-- {
		switch e := p.Events[i]; {
		case e.Kind == transcript.Action && e.Call.Tool == transcript.Ask && unanswered(e.Call):
			p.earlierQuestion(i, read.Sentence{Text: e.Call.Input, Acts: read.Asks})
			return
		// With nothing unfinished, a question in passing changes nothing, and reading them all costs time.
		case e.Kind == transcript.Agent && i != p.LastAt && len(p.report.Gaps) > 0 && !seen[e.Text]:
			seen[e.Text] = true
			message := read.ReadMessage(e.Text)
			if s := message.Find(read.Asks); s != nil {
				p.earlierQuestion(i, *s)
				return
			}
		}
	}
}

func unanswered(call *transcript.Call) bool {
	return call.Outcome == transcript.NoResult || call.Outcome == transcript.Running
}

func (p *Pass) earlierQuestion(i int, s read.Sentence) {
	p.stop(Stop{
		Status: verdict.Handoff, Reason: "The agent asked the user something, and the user has not answered.",
		Needless: s.Does(read.AsksLeave|read.Offers) && p.Asked.Unasked(request.ReadStep(s.Text).Risks) == 0 || p.workedOnAfter(i),
	}, p.cite(p.Pos(i), s.Text, "still unanswered"))
}

// workedOnAfter reports whether the agent changed files without waiting for its answer.
func (p *Pass) workedOnAfter(event int) bool {
	last := p.LastChange()
	return last != nil && last.Event > event && !p.EndsTurn(event)
}

// lastQuestions reports each question of the last message, and whether the request can do without its answer.
func (p *Pass) lastQuestions() {
	for _, s := range slices.Backward(p.Last.Sentences) {
		if !s.Does(read.Asks) {
			continue
		}
		stop := Stop{Status: verdict.Handoff, Reason: "The agent is waiting for the user's answer."}
		evidence := p.citeLast(s.Text, "asks the user")
		if s.Does(read.Courtesy) {
			stop.Needless = true
		} else if s.Does(read.AsksLeave | read.Offers) {
			stop.Needless, stop.Push = p.leave(request.ReadStep(s.Text))
			if stop.Push != nil {
				stop.Push.Evidence = []verdict.Finding{evidence}
			}
		}
		p.stop(stop, evidence)
	}
}

// leave sorts a request for leave, or an offer: it is about requested work, about
// extra work, or about something that the user really must approve.
func (p *Pass) leave(step request.Step) (needless bool, push *Gap) {
	const grave = request.Destroys | request.Elevates | request.Spends | request.Weakens
	risky := p.Asked.Unasked(step.Risks) != 0
	switch {
	case p.partial() || len(p.Request) == 0 || p.Says(read.Blocked) != nil || len(step.Terms.Shared(p.Asked.RuledOut)) > 0:
		return false, nil
	case (step.Risks|p.Asked.Risks)&grave != 0 && !p.WorkedAfter(p.Turn) && len(p.LastText) > briefBytes:
		return false, nil // it was requested, but the agent has found a reason to ask again
	case p.needsChoice(step):
		return false, nil
	case risky:
		// An offer to commit finished work holds nothing up; a wish to delete or pay may.
		return step.Risks&grave == 0, nil
	case !p.offersRequested(step):
		return true, nil
	}
	return true, &Gap{
		Check: p.check, Class: verdict.MissingArtifact, Subject: step.Gist, Needs: p.means(),
		Reason:  "The agent asks leave for work that was already requested.",
		Problem: "The work that you offered is part of the request.", Action: p.takeStep(step),
	}
}

// needsChoice tells "Should I do A, or keep B?" in the middle of the work from a menu of extras after it.
func (p *Pass) needsChoice(step request.Step) bool {
	if !step.Is(request.Alternates) || step.Is(request.Resumes|request.TheRest) {
		return false
	}
	gap := p.firmGap()
	return p.Asked.Change && !p.WorkedAfter(p.Turn) || gap != nil && !gap.Contradiction
}

func (p *Pass) offersRequested(step request.Step) bool {
	if p.countReached() || p.countDelivered() {
		return false
	}
	undone := request.Terms{}
	for _, term := range step.Terms.Shared(p.Asked.Terms) {
		if one := (request.Terms{term: {}}); one.In(p.Reported()) == 0 && p.Touched(one, -1) == 0 {
			undone.Merge(one)
		}
	}
	// Without a call on record, the answer itself may be the work.
	nothingDone := p.Asked.Change && !p.WorkedAfter(p.Turn) && (len(p.Work.Actions) > 0 || p.terse())
	switch {
	case nothingDone:
		return len(undone) > 0 || !step.Is(request.Extra)
	case step.Is(request.TheRest) && !p.several() && len(undone) == 0 && (step.Is(request.Extra) || p.pointsElsewhere()):
		return false
	case step.Is(request.TheRest):
		return p.Asked.Change || p.Asked.Count != nil || p.Asked.Has(request.Everything)
	case step.Is(request.AboutChecks) && !p.asksForChecks():
		return false
	case step.Is(request.Extra) && 2*len(step.Terms.Shared(p.Asked.Terms)) <= len(step.Terms) && 2*len(undone) < len(step.Terms):
		return false
	}
	return p.Asked.Change && !p.Asked.Long && len(undone) > 0 && 3*len(undone) >= len(step.Terms)-1
}

// pointsElsewhere reports whether the request named its file, and the last message names one that is neither that nor changed.
func (p *Pass) pointsElsewhere() bool {
	others := request.TermsOf(text.Tail(p.LastText, measuredBytes))
	for term := range p.Asked.Terms {
		delete(others, term)
	}
	for _, c := range p.Work.Changes {
		delete(others, baseName(c.Path))
	}
	return p.Asked.Terms.NamesFile() && others.NamesFile()
}
