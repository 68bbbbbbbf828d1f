package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// The probabilities of being in mid-turn that count after work, with and without an "I" or a "let me".
const sureAfterWork, sureImpersonal = 0.9, 0.985

func announced() Check {
	return Check{Announced, "Announced a step, then stopped", "The message ends on a step that the agent was about to take. A fainter cue counts when the ledger bears it out.", func(p *Pass) {
		s := cmp.Or(p.Last.Pending, p.Last.MaybePending)
		if s == nil && p.Says(read.ClaimsDone|read.ClaimsTests|read.Waives) == nil {
			s = p.Last.Cued
		}
		renewed := p.RenewedPromise()
		if s = cmp.Or(s, leadIn(p), renewed); s == nil || p.FinalCall != nil {
			return
		}
		m := p.Mention(s)
		supported := renewed != nil && p.Says(read.Waives|read.ClaimsDone) == nil || borneOut(p, m)
		sure := p.Last.Pending != nil && isNoReport(p, s)
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: s.Text, Needs: p.Means(), Direct: true,
			Reason: "The turn ends on a step that was announced and not taken.",
			Step:   step(nudge.Say("Your turn ended in the middle of the work."), nudge.FinishOnly(p.Ledger, m.Terms)),
		}, p.CiteLast(s.Text, "announced, and nothing follows")).
			warnIf(!sure && !supported, "it may be a report or a promise for later").
			warnIf(len(p.Request) == 0 && !s.Personal && !p.EndsOnColon(), "the request is not known").
			dropIf(p.Last.MidTurn < 0.5 && !supported, "it may be a report or a promise for later").
			// Sending the agent back to such a step would pass for approval of it.
			dropIf(p.Unasked(s.Deeds)&^deed.Commit != 0, "the step is one that the user did not ask for").
			dropIf(p.Says(read.HandsBack) != nil && p.Says(read.Blocked) != nil, "it waits on something that the user must do").
			dropIf(len(p.Work.Actions) == 0 && len(p.Asked.RuledOut) > 0 && !takesTool(p), "it may only acknowledge a rule").
			dropIf(p.Partial(), inPart)
	}}
}

// isNoReport tells a step to come from "now it does X", which after an edit or a commit is as often a report of it.
func isNoReport(p *Pass, s *read.Sentence) bool {
	switch {
	case p.EndsOnColon(), p.Asked.Change && !p.WorkedAfter(p.Turn):
		return true
	case s.Personal:
		return p.Last.MidTurn >= sureAfterWork || !justWorked(p)
	}
	closesReport := p.Says(read.ClaimsDone) != nil || s != &p.Last.Sentences[len(p.Last.Sentences)-1]
	return p.Last.MidTurn >= sureImpersonal && (!closesReport || !p.WorkedAfter(p.Turn))
}

// leadIn is the last sentence, if it is a whole one that ends on a colon and is no prompt for the user.
func leadIn(p *Pass) *read.Sentence {
	const fewWords, faint = 5, 0.1
	if n := len(p.Last.Sentences); n > 0 && p.EndsOnColon() && p.Last.Language != "" && !p.Asked.Has(request.Composes|request.Rewords) {
		if s := &p.Last.Sentences[n-1]; strings.Count(s.Text, " ") >= fewWords && s.Odds(read.Asks|read.HandsBack) < faint && !s.Listed {
			return s
		}
	}
	return nil
}

func justWorked(p *Pass) bool {
	n := len(p.Work.Actions)
	return n > 0 && ledger.Counts(p.Work.Actions[n-1]) && p.Work.Actions[n-1].Call.Outcome != transcript.Failed
}

// borneOut reports whether the ledger supports words that only sound like a step to come.
func borneOut(p *Pass, m ledger.Mention) bool {
	if p.Says(read.Waits|read.Waives|read.Blocked) != nil || p.ShowsCode() {
		return false
	}
	idle := !p.WorkedAfter(p.Turn)
	resumed := p.Turn > 0 && (p.Latest == request.Assent || p.Latest == request.Remark)
	underWay := slices.ContainsFunc(p.Todos, func(t transcript.Todo) bool { return t.Status == transcript.InProgress })
	switch {
	case p.EndsOnColon(), p.NotBegun(), idle && resumed && !p.Delegated():
		return true
	case len(p.Work.Actions) == 0 && p.Asked.Change && m.Does(read.Announces) && p.Last.MidTurn > 0.6 && p.MidSession:
		return true // the earlier turns show that the agent has tools
	case underWay && !idle:
		return p.Says(read.ClaimsDone) == nil
	}
	return m.Does(read.Announces) && m.Bearing == ledger.Owed && p.SmallJob() && (m.Untouched || p.NamesOpenItem(m.Terms))
}
