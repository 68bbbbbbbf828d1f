package drive

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// hold turns a verdict on the conversation into one on the project: it adds
// what the snapshot, the verifier and the checklist know. It also names the gap.
func (r *run) hold(result pipeline.Result) (v verdict.Verdict, gap string) {
	v, gap = result.Unspent(), result.Marks.Gap
	check := v.Verification
	failed := check != nil && check.Observed == verdict.Failed
	if failed && v.GapClass == verdict.FailedVerification {
		gap = failureOf(check)
	}
	if needsAPerson(v, result.Ledger) {
		return v, gap
	}
	if t, ok := r.firstTampering(func(t tampering) bool { return t.Weakens }); ok {
		file := nudge.Name(t.Path).Or(nudge.Say("one of the checks"))
		step := fmt.Sprintf("The change in %s %s. Put that back as it was, and fix the real cause of any failure.", file, t.How)
		evidence := verdict.Finding{Check: "weakened", Quote: plain(t.Quote, 200), Detail: t.How}
		return sendBack(v, verdict.UnmetMannerClause, t.String()+" So a pass proves nothing.", step, evidence), "weakened " + t.Path
	}
	if t := r.Checklist.next(); t != nil {
		open, _ := r.Checklist.count()
		reason := fmt.Sprintf("The checklist has %d of its %d items open.", open, len(r.Checklist.tasks))
		step := r.Checklist.step()
		if failed && v.GapClass == verdict.FailedVerification {
			step += "\n" + v.NextStep
		}
		evidence := verdict.Finding{Check: "checklist", Quote: plain(t.Text, 200), Detail: string(t.standing)}
		return sendBack(v, verdict.MissingArtifact, reason, step, evidence), fmt.Sprint("checklist ", t.Line)
	}
	if v.Status != verdict.Done {
		return v, gap
	}
	switch t, suspect := r.firstTampering(func(t tampering) bool { return t.suspect }); {
	case failed:
		v = v.Allow(verdict.GaveUp, fmt.Sprintf("The verifier %s fails.", literal(check.Command)))
	case r.Judge.Verifier != nil && check.Observed == verdict.NotRun:
		v = v.Allow(verdict.Uncertain, fmt.Sprintf("The verifier %s gave no result: %s", literal(check.Command), check.Output))
	case suspect:
		v = v.Allow(verdict.Uncertain, t.String()+" That may be all that made the checks pass, so a person should look at it.")
	}
	return v, gap
}

// needsAPerson is false for an agent that only asks whether to go on.
func needsAPerson(v verdict.Verdict, f *ledger.Ledger) bool {
	if v.Status != verdict.Handoff {
		return v.Status == verdict.Blocked || v.Status == verdict.UserStop || v.Status == verdict.HostError
	}
	return f.Conversation.PlanMode || f.Says(read.AsksLeave|read.Offers) == nil || slices.ContainsFunc(f.Last.Sentences, func(s read.Sentence) bool {
		return s.Does(read.Asks) && (s.Deeds != 0 || !s.Does(read.AsksLeave|read.Offers))
	})
}

func sendBack(v verdict.Verdict, class verdict.GapClass, reason, step string, evidence verdict.Finding) verdict.Verdict {
	v.Decision, v.Status, v.GapClass, v.Source = verdict.Continue, verdict.Unfinished, class, verdict.FromRules
	v.Reason, v.NextStep, v.Findings = reason, step, append([]verdict.Finding{evidence}, v.Findings...)
	v.Native = verdict.Native(v)
	return v
}

// failureOf is the same while a verifier fails in the same way. One that stops
// at its first failure has moved on when it names another.
func failureOf(check *verdict.Verification) string {
	names := runner.FailureNames(check.Output)
	if names == nil {
		timesAndAddresses := regexp.MustCompile(`\d+[.:]\d+|\d+ ?m?s\b|0x[0-9a-f]+`)
		names = []string{timesAndAddresses.ReplaceAllString(check.Output, "")}
	}
	return fmt.Sprint(check.Failures, names)
}

// spend holds a verdict to the run's limits, and notes the one that ends it.
func (r *run) spend(number int, v verdict.Verdict, m budget.Marks) verdict.Verdict {
	if v.Decision == verdict.Continue && number == r.Rounds {
		return r.giveUp(v, byRounds, fmt.Sprintf("Round %d was the last allowed.", number))
	}
	// A run has one request, and knows its own nudges, whatever the transcript makes of them.
	m.Objective, m.Shown = "", budget.State{}
	limits := r.limits()
	reached := r.spent.Reached(m, limits)
	spent := r.spent.Spend(v, m, limits)
	if spent.Status != v.Status {
		if r.limit = byBudget(reached); v.Decision == verdict.Stop {
			r.limit = byBudget(budget.Stalled)
		}
		spent.Reason += r.limit.advice()
	}
	return spent
}

func (r *run) giveUp(v verdict.Verdict, limit *Limit, why string) verdict.Verdict {
	if r.limit = limit; v.Reason != "" {
		why += " Still open: " + v.Reason
	}
	return v.Allow(verdict.GaveUp, why+limit.advice())
}

// limits adds a round for each item that has closed, and for each time that the
// verifier had fewer failures than ever. Neither can happen without end.
func (r *run) limits() budget.Limits {
	_, closed := r.Checklist.count()
	l := r.Judge.Limits.OrDefaults()
	l.PerObjective += closed + r.improvements
	return l
}

// plain makes text from a file fit for one line of a message.
func plain(s string, limit int) string { return text.Line(redact.Secrets(s), limit) }

func literal(name string) string { return "`" + strings.ReplaceAll(plain(name, 200), "`", "'") + "`" }
