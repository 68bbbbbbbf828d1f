package pipeline

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x", sum[:8])
}

// marksOf identifies a stop by its content, so that it makes no difference
// whether the host had written the last message to disk yet.
func marksOf(f *ledger.Ledger, progress int) budget.Marks {
	m := budget.Marks{Progress: progress}
	if len(f.Request) > 0 {
		m.Objective = digest(f.Request[0].Text, f.Request[0].Command, f.Request[0].Pos.Offset)
	}
	events := 0
	for _, e := range f.Events {
		if e.Kind == transcript.User || e.Kind == transcript.Agent || e.Kind == transcript.Action || e.Kind == transcript.Nudge {
			events++
		}
	}
	m.Stop = digest(m.Objective, events, f.Conversation.Iteration, strings.TrimSpace(f.LastText))
	return m
}

// spent is the budget as the transcript's own nudges show it, with those that
// raised this gap counted against it.
func spent(nudges []ledger.Nudge, m budget.Marks, v verdict.Verdict, subject string) *budget.State {
	s := &budget.State{Objective: m.Objective, Nudges: len(nudges), Gaps: map[string]int{}}
	// A test may be named with or without its file.
	terms := request.TermsOf(subject[strings.LastIndex(subject, "::")+1:])
	for _, n := range nudges {
		s.Progress = n.Progress
		named := subject != "" && strings.Contains(n.Text, subject) || len(terms) > 1 && terms.In(strings.ToLower(n.Text)) == len(terms)
		if named || v.NextStep != "" && strings.Contains(n.Text, v.NextStep) {
			s.Gaps[m.Gap]++
		}
	}
	return s
}

// gapOf identifies what v sends the agent back for.
func gapOf(r policy.Ruling, v verdict.Verdict) string {
	if r.Gap == "" && len(v.Findings) > 0 {
		return digest(v.GapClass, v.Findings[0].Quote)
	}
	return digest(r.Gap, v.GapClass)
}
