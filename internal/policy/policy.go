// Package policy weighs the checks' findings into one verdict.
package policy

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Ruling is what a policy makes of the checks alone.
type Ruling struct {
	Verdict verdict.Verdict
	// Settled means that no model is to be asked.
	Settled bool
	// Binding means that a model may reword the next step but not change the
	// decision, because it rests on a fact that outranks the model.
	Binding bool
	// Gap identifies what is missing, for the budget, and Subject names it.
	Gap, Subject string
	// Size is how much is missing, such as failing tests or open items. Zero means not measured.
	Size int
	// Warning is the claim that the transcript contradicts, to be shown if the agent is let go.
	Warning string
}

// A temper is where the policies differ.
type temper struct {
	// pushy judges treat a needless question as no reason to stop.
	pushy bool
	// todosFinal judges go on while any todo is open.
	todosFinal bool
	// hints are the checks that never send the agent back by themselves.
	hints []string
}

func temperOf(p verdict.Policy, unattended bool) temper {
	switch p {
	case verdict.Reminder:
		return temper{}
	case verdict.Evidence:
		return temper{pushy: true, hints: []string{check.Superlative}}
	case verdict.Mission:
		return temper{pushy: true, todosFinal: true, hints: []string{check.Superlative}}
	}
	return temper{pushy: unattended}
}

// Decide runs every check but those in skip, and rules under p.
func Decide(p verdict.Policy, f *ledger.Ledger, skip []string) Ruling {
	report := check.Run(f, skip)
	t := temperOf(p, f.Conversation.Unattended)
	for i, g := range report.Gaps {
		report.Gaps[i].Advisory = g.Advisory || slices.Contains(t.hints, g.Check)
	}
	r := t.rule(p, f, report)
	r.Verdict.Policy, r.Verdict.Source, r.Verdict.Deliverables = p, verdict.FromRules, report.Deliverables
	r.Verdict.Findings = withOtherGaps(r.Verdict.Findings, report.Gaps)
	if r.Warning = warning(report.Gaps); r.Verdict.Decision == verdict.Stop {
		r.Verdict.Warning = r.Warning
	}
	return r
}

// rule applies the order of precedence.
func (t temper) rule(p verdict.Policy, f *ledger.Ledger, report check.Report) Ruling {
	stop, push := t.reasonToStop(report.Stops)
	if stop != nil && (stop.Check == check.Host || stop.Status == verdict.UserStop) {
		return Ruling{Verdict: allow(*stop), Settled: stop.Check == check.Host || p == verdict.Auto, Binding: true}
	}
	if i := slices.IndexFunc(report.Gaps, func(g check.Gap) bool { return g.Check == check.Todos }); t.todosFinal && i >= 0 {
		r := sendBack(p, report.Gaps[i])
		r.Settled, r.Binding = true, true
		return r
	}
	if stop != nil {
		// The agent's word that it is blocked, or that it needs an answer nobody is there to give, may be an excuse.
		binding := stop.Check == check.Capability || stop.Status == verdict.Waiting || stop.Status == verdict.Handoff && !t.pushy
		return Ruling{Verdict: allow(*stop), Settled: binding && p == verdict.Auto, Binding: binding}
	}
	gap := push
	if i := slices.IndexFunc(report.Gaps, func(g check.Gap) bool { return !g.Advisory }); i >= 0 {
		gap = &report.Gaps[i]
	}
	if gap != nil {
		r := sendBack(p, *gap)
		r.Settled, r.Binding = p == verdict.Auto, gap.Check == check.Verifier && f.Conversation.Verification.Observed == verdict.Failed
		return r
	}
	return Ruling{Verdict: nothingFound(f, report), Settled: p == verdict.Auto && plainlyDone(f, report)}
}

// reasonToStop returns the first that holds under t, and any work that a needless question was about.
func (t temper) reasonToStop(stops []check.Stop) (stop *check.Stop, push *check.Gap) {
	for i, s := range stops {
		if !t.pushy || !s.Needless {
			return &stops[i], nil
		}
		if push == nil {
			push = s.Push
		}
	}
	return nil, push
}

func allow(s check.Stop) verdict.Verdict {
	return verdict.Verdict{Findings: s.Evidence}.Allow(s.Status, s.Reason)
}

func sendBack(p verdict.Policy, g check.Gap) Ruling {
	return Ruling{Gap: g.Check + ":" + g.Subject, Subject: g.Subject, Verdict: verdict.Verdict{
		Decision: verdict.Continue, Status: verdict.Unfinished, GapClass: g.Class,
		NextStep: nudge.Word(p, g.Problem, g.Action), Reason: g.Reason, Findings: g.Evidence,
	}}
}

func nothingFound(f *ledger.Ledger, report check.Report) verdict.Verdict {
	status, reason := verdict.Done, "Nothing that was requested is found missing."
	switch v := f.Conversation.Verification; {
	case v != nil && v.Observed == verdict.Passed:
		reason = "The verifier passed, and nothing that was requested is found missing."
	case len(f.Request) == 0:
		status, reason = verdict.Uncertain, "The request is not in the part of the transcript that was read."
	case f.FinalCall != nil && f.FinalCall.Call.Outcome == transcript.NoResult && f.FinalCall.Call.Tool != transcript.Finish && !f.Conversation.NoResults:
		status, reason = verdict.Uncertain, "The turn ends on a call that has no result."
	case f.Last.Language == "" && f.LastText != "":
		status, reason = verdict.Uncertain, "The last message is in a language that the checks cannot read."
	case slices.ContainsFunc(report.Gaps, func(g check.Gap) bool { return g.Check == check.Verifier }):
		status, reason = verdict.Uncertain, "The verifier fails, for a reason that the request may not cover."
	}
	return verdict.Verdict{}.Allow(status, reason)
}

// plainlyDone reports whether a model could have nothing to add: no task was
// set, or its one short order is seen to be carried out.
func plainlyDone(f *ledger.Ledger, report check.Report) bool {
	if len(f.Request) == 0 || f.Latest == request.Thanks {
		return true
	}
	const fewTerms = 3
	unmet := func(d verdict.Deliverable) bool { return d.State != "present" }
	return len(report.Gaps) == 0 && len(report.Deliverables) > 0 && !slices.ContainsFunc(report.Deliverables, unmet) &&
		len(f.Asked.Files) == 0 && len(f.Asked.Terms) <= fewTerms && !f.Asked.Long
}

// maxFindings keeps a verdict readable and its log record small.
const maxFindings = 10

// withOtherGaps adds the evidence of the gaps that did not decide.
func withOtherGaps(findings []verdict.Finding, gaps []check.Gap) []verdict.Finding {
	findings = append([]verdict.Finding{}, findings...)
	for _, g := range gaps {
		for _, f := range g.Evidence {
			cited := slices.ContainsFunc(findings, func(other verdict.Finding) bool { return other.Offset == f.Offset && other.Quote == f.Quote })
			if !cited && len(findings) < maxFindings {
				f.Advisory = g.Advisory
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func warning(gaps []check.Gap) string {
	for _, g := range gaps {
		if g.Contradiction && !g.Advisory {
			return g.Reason
		}
	}
	return ""
}
