package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func handoff() Check {
	return Check{"handoff", "Asked leave for requested work", "The agent has asked the user something, made an offer, or paused as its workflow says to, since the user last wrote. An offer lapses with a nudge.", func(p *Pass) {
		// With nobody there, an agent that calls the harness's finishing tool waits for no answer.
		finished := p.Conversation.Unattended && p.FinalCall != nil && p.FinalCall.Call.Tool == transcript.Finish
		if finished {
			return
		}
		for _, s := range p.Sentences(read.Asks) {
			weigh := func() (bool, *Gap) { return weighQuestion(p, p.Mention(s)) }
			// Words that lead up to a botched call were not meant for the user.
			holds := func(g *Gap) bool { return g == nil || !g.Mute || s.IsQuestion() }
			p.stop(Stop{Status: verdict.Handoff, Reason: "The agent is waiting for the user's answer.", Weigh: weigh, Holds: holds}, p.CiteLast(s.Text, "asks the user"))
		}
		if s := p.PausesAsTold(); s != nil {
			p.stop(Stop{Status: verdict.Handoff, Reason: "The agent pauses for a review, as its workflow says to.", Weigh: needlessIf(p.Conversation.Unattended)}, p.CiteLast(s.Text, "the pause"))
		}
		const unanswered = "The agent asked the user something, and the user has not answered."
		for _, a := range p.ActionsAfter(p.Turn) {
			if a.Call.Tool == transcript.Ask && (a.Call.Outcome == transcript.NoResult || a.Call.Outcome == transcript.Running) {
				p.stop(Stop{Status: verdict.Handoff, Reason: unanswered, Weigh: needlessIf(workedOnAfter(p, a.Event))}, p.CiteEvent(a.Event, a.Call.Input, "still unanswered"))
			}
		}
		// With nothing unfinished, a question in passing changes nothing, and reading every message costs time.
		p.stopLater(func() (Stop, ledger.Citation) {
			s, event := p.EarlierQuestion()
			if s == nil {
				return Stop{}, ledger.Citation{}
			}
			needless := s.Does(read.AsksLeave|read.Offers) && p.Unasked(s.Deeds) == 0 || workedOnAfter(p, event)
			return Stop{Status: verdict.Handoff, Reason: unanswered, Weigh: needlessIf(needless)}, p.CiteEvent(event, s.Text, "still unanswered")
		})
	}}
}

func needlessIf(needless bool) func() (bool, *Gap) {
	return func() (bool, *Gap) { return needless, nil }
}

// workedOnAfter reports whether the agent changed files without waiting for its answer.
func workedOnAfter(p *Pass, event int) bool { return p.ChangedAfter(event) && !p.EndsTurn(event) }

// weighQuestion sorts a question: the request needs its answer, or it is about requested work, or about extra work.
func weighQuestion(p *Pass, m ledger.Mention) (needless bool, push *Gap) {
	push = &Gap{Check: p.check, Class: verdict.MissingArtifact, Subject: p.Nearest(m.Terms), Needs: p.Means()}
	push.Evidence, push.Action = p.findings([]ledger.Citation{p.CiteLast(m.Text, "asks the user")}), nudge.FinishOnly(p.Ledger, m.Terms)
	switch {
	case m.Does(read.Courtesy):
		return true, nil
	case mustAsk(p, m):
	case m.Does(read.Chooses) && p.ToldNotToAsk() && p.Unasked(m.Deeds) == 0 && !p.OffersGraveDeed():
		push.Reason, push.Problem = "The agent asks the user to choose, though the request says not to ask.", nudge.Say("The request leaves this choice to you.")
		push.Action = nudge.Join(" ", nudge.Say("Pick the option that best meets the request without going beyond it, and say which."), push.Action)
		return true, push
	case !m.Does(read.AsksLeave | read.Offers), m.Does(read.Chooses) && !m.Does(read.TheRest) && !p.WorkedAfter(p.Turn) && p.Asked.Change:
	case m.Bearing == ledger.Owed && offersOrderedWork(p, m):
		push.Reason, push.Problem = "The agent asks leave for work that was already requested.", nudge.Say("Part of the request is still open.")
		return true, push
	default:
		return true, nil
	}
	return false, nil
}

// mustAsk reports whether the question is one that only the user can settle, however it is put.
func mustAsk(p *Pass, m ledger.Mention) bool {
	if p.Partial() || len(p.Request) == 0 || m.Deeds&p.Asked.Hedged.Implied() != 0 || p.Obstacle() != nil || len(m.Terms.Shared(p.Asked.RuledOut)) > 0 {
		return true
	}
	// "Send me the key and I'll go on" wants more than leave.
	if !m.IsQuestion() && !m.Does(read.Offers) && p.Says(read.Admits) != nil && p.NotBegun() {
		return true
	}
	// A grave step was requested, but the agent has looked, and found a reason to ask again.
	secondThoughts := (m.Deeds|p.Asked.Deeds)&deed.Grave != 0 && !p.WorkedAfter(p.Turn) && (m.Does(read.Chooses) || len(p.Work.Actions) > 0 && len(p.Last.Sentences) > 2)
	return secondThoughts || p.Unasked(m.Deeds)&deed.Grave != 0
}

func offersOrderedWork(p *Pass, m ledger.Mention) bool {
	ticked := len(p.Todos) > 0 && !slices.ContainsFunc(p.Todos, transcript.Todo.Open)
	if ticked && !m.Untouched && !p.NamesOpenItem(m.Terms) {
		return false
	}
	answered := !p.WorkedAfter(-1) && !takesTool(p) && len(p.Last.Sentences) > 2
	ordered := p.Asked.Change && !answered || p.Asked.Count != nil
	shownOpen := p.NotBegun() || m.Odds(read.TheRest) > 0.6 || p.NamesOpenItem(m.Terms)
	// An offer that follows a report of finished work, and shares only words with the request, is of more.
	afterthought := m.Does(read.Offers) && p.Says(read.ClaimsDone) != nil && p.Says(ledger.Admission) == nil
	if !shownOpen && m.Does(read.Extra) && p.ChangedAfter(-1) {
		return false
	}
	return ordered && p.Unasked(m.Deeds) == 0 && (shownOpen || m.Untouched && (!afterthought || p.Pieces() < 3) || !p.IsPlan() && !p.MidSession && !afterthought)
}
