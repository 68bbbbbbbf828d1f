package pipeline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x", sum[:8])
}

// marksOf identifies a stop by its content, so that it makes no difference
// whether the host had written the last message to disk yet.
func marksOf(f *ledger.Ledger, h ledger.History, r policy.Ruling, v verdict.Verdict) budget.Marks {
	m := budget.Marks{Gap: gapOf(r, v), Size: r.Size, Progress: h.Work, Answer: h.Answer, Responsive: h.Responsive, Mute: r.Mute}
	if check := f.Conversation.Verification; check != nil && check.Observed == verdict.Failed && v.GapClass == verdict.FailedVerification {
		m.Size = cmp.Or(check.Failures, len(runner.FailureNames(check.Output)), m.Size)
	}
	if f.Asked.Change && h.Work == 0 {
		// However a plan is worded, the gap is that the work has not begun.
		m.Gap = digest("no work")
	}
	if len(f.Request) > 0 {
		first := f.Request[0]
		m.Objective, m.Request = digest(first.Text, first.Command, first.Pos.Offset), first.Text
	}
	for _, e := range f.Events {
		if e.Kind == transcript.User || e.Kind == transcript.Agent || e.Kind == transcript.Action || e.Kind == transcript.Nudge {
			m.Length++
		}
	}
	m.Stop = digest(m.Objective, m.Length, f.Conversation.Iteration, strings.TrimSpace(f.LastText))
	step := v.NextStep
	if strings.HasPrefix(r.Gap, check.Announced) {
		step = "" // it reads the same whichever step was announced
	}
	m.Shown = budget.State{Nudges: len(h.Nudges), Gaps: map[string]int{m.Gap: timesRaised(h.Nudges, r.Subject, step)}}
	if len(h.Nudges) > 0 {
		last := h.Nudges[len(h.Nudges)-1]
		m.Shown.Progress, m.Shown.Answer = last.Work, last.Answer
		if last.Event > f.Turn {
			m.Shown.Open = verdict.OtherGap
		}
	}
	return m
}

// timesRaised counts the nudges that were about this subject, or gave this step.
func timesRaised(nudges []ledger.Nudge, subject, step string) (times int) {
	// A test may be named with or without its file.
	terms := request.TermsOf(subject[strings.LastIndex(subject, "::")+1:])
	for _, n := range nudges {
		named := subject != "" && strings.Contains(n.Text, subject) || len(terms) > 1 && terms.In(strings.ToLower(n.Text)) == len(terms)
		if named || step != "" && strings.Contains(n.Text, step) {
			times++
		}
	}
	return times
}

// gapOf identifies what v sends the agent back for.
func gapOf(r policy.Ruling, v verdict.Verdict) string {
	if r.Gap == "" && len(v.Findings) > 0 {
		return digest(v.GapClass, v.Findings[0].Quote)
	}
	return digest(r.Gap, v.GapClass)
}
