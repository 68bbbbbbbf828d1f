// Package policy weighs the checks' findings into one verdict: nudge, warn or keep quiet.
package policy

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Policy is a way of weighing findings.
type Policy struct {
	Name  verdict.Policy
	Voice nudge.Voice
	// Pushes means that asking leave for requested work is no reason to stop.
	// With PushesAlone that holds only where nobody will answer, or wants to.
	Pushes, PushesAlone bool
	// TodosFinal means that any open todo sends the agent back.
	TodosFinal bool
	// Skip names checks that are switched off, and WarnOnly those that never send the agent back.
	Skip, WarnOnly []string
}

// Named returns one of the four policies. Any other name gives auto.
func Named(name verdict.Policy) Policy {
	switch name {
	case verdict.Reminder:
		return Policy{Name: name, Voice: nudge.Developer}
	case verdict.Evidence:
		return Policy{Name: name, Voice: nudge.Gate, Pushes: true, WarnOnly: []string{check.Superlative}}
	case verdict.Mission:
		return Policy{Name: name, Voice: nudge.User, Pushes: true, TodosFinal: true, WarnOnly: []string{check.Superlative}}
	}
	return Policy{Name: verdict.Auto, Voice: nudge.Lead, PushesAlone: true}
}

// A Ruling is what a policy makes of the checks alone.
type Ruling struct {
	Verdict verdict.Verdict
	// Settled means that no model is to be asked.
	Settled bool
	// Binding means that a model may not change the decision, because it rests on a fact.
	Binding bool
	// Gap identifies what is missing, for the budget. Subject names it, and Size counts it.
	Gap, Subject string
	Size         int
	// Mute means that the agent gave no answer at all, which is worth a second try.
	Mute bool
	// Warning is the claim that the transcript contradicts, to be shown if the agent is let go.
	Warning string
	// Gaps are all that the checks found, the most trusted first.
	Gaps []*check.Gap
}

// Decide runs the checks and rules on what they find.
func (p Policy) Decide(l *ledger.Ledger) Ruling {
	report := check.Run(l, p.Skip)
	for _, g := range report.Gaps {
		p.holdBack(g)
	}
	slices.SortStableFunc(report.Gaps, func(a, b *check.Gap) int { return cmp.Compare(a.Trust, b.Trust) })
	r := p.rule(l, report)
	r.Gaps, r.Warning = report.Gaps, contradiction(report.Gaps)
	v := &r.Verdict
	v.Policy, v.Source, v.Deliverables = p.Name, verdict.FromRules, deliverables(l)
	v.Findings = withOtherGaps(v.Findings, report.Gaps)
	if v.Decision == verdict.Stop {
		v.Warning = cmp.Or(r.Warning, suspicion(v.Status, report.Gaps))
	}
	return r
}

func (p Policy) holdBack(g *check.Gap) {
	if g.Trust == check.Sure && slices.Contains(p.WarnOnly, g.Check) {
		g.Trust, g.Doubt = check.Likely, "this check only warns here"
	}
}

// rule applies the order of precedence.
func (p Policy) rule(l *ledger.Ledger, report check.Report) Ruling {
	var gap *check.Gap
	if len(report.Gaps) > 0 && report.Gaps[0].Trust == check.Sure {
		gap = report.Gaps[0]
	}
	pushes := p.Pushes || p.PushesAlone && (l.Conversation.Unattended || l.ToldNotToAsk())
	stop, push := reasonToStop(report.Stops, gap, pushes)
	if stop != nil && (stop.Check == check.Host || stop.Status == verdict.UserStop) {
		return Ruling{Verdict: allow(*stop), Settled: stop.Check == check.Host || p.Name == verdict.Auto, Binding: true}
	}
	if i := slices.IndexFunc(report.Gaps, func(g *check.Gap) bool { return g.Check == check.Todos }); p.TodosFinal && i >= 0 {
		r := p.sendBack(report.Gaps[i], nil)
		r.Settled, r.Binding = true, true
		return r
	}
	if stop != nil {
		// The agent's word that it is blocked, or that it needs an answer nobody is there to give, may be an excuse.
		binding := stop.Fact || stop.Status == verdict.Waiting || stop.Status == verdict.Handoff && !pushes
		return Ruling{Verdict: allow(*stop), Settled: binding && p.Name == verdict.Auto, Binding: binding}
	}
	if push != nil && !slices.Contains(p.WarnOnly, push.Check) {
		gap = cmp.Or(gap, push)
	}
	if gap != nil {
		r := p.sendBack(gap, report.Gaps)
		r.Binding = gap.Fact
		r.Settled = gap.Fact
		return r
	}
	return Ruling{Verdict: nothingFound(l, report.Gaps), Settled: p.Name == verdict.Auto && plainlyDone(l, report.Gaps)}
}

// reasonToStop returns the first that holds against gap, and any work that a needless question was about.
func reasonToStop(stops []check.Stop, gap *check.Gap, pushes bool) (stop *check.Stop, push *check.Gap) {
	for _, s := range stops {
		if s.Find != nil && (gap != nil || push != nil) {
			s = s.Find()
		}
		if s.Status == "" || s.Holds != nil && !s.Holds(cmp.Or(gap, push)) {
			continue
		}
		if !pushes || s.Weigh == nil {
			return &s, nil
		}
		needless, work := s.Weigh()
		if !needless {
			return &s, nil
		}
		push = cmp.Or(push, work)
	}
	return nil, push
}

func allow(s check.Stop) verdict.Verdict {
	return verdict.Verdict{Findings: s.Evidence}.Allow(s.Status, s.Reason)
}

func (p Policy) sendBack(g *check.Gap, all []*check.Gap) Ruling {
	step, size := g.Step, max(1, g.Size)
	for _, other := range all {
		if other == g || other.Trust != check.Sure {
			continue
		}
		if size++; !other.Label.IsZero() && other.Label != g.Label && !slices.Contains(step.Others, other.Label) {
			step.Others = append(step.Others, other.Label)
		}
		step.Output = step.Output.Or(other.Output)
	}
	return Ruling{Gap: g.Check + ":" + g.Subject, Subject: g.Subject, Size: size, Mute: g.Mute, Verdict: verdict.Verdict{
		Decision: verdict.Continue, Status: verdict.Unfinished, GapClass: g.Class,
		NextStep: step.In(p.Voice), Reason: g.Reason, Findings: g.Evidence,
	}}
}

func nothingFound(l *ledger.Ledger, gaps []*check.Gap) verdict.Verdict {
	status, reason := verdict.Done, "Nothing that was requested is found missing."
	switch {
	case l.VerifierPassed():
		reason = "The verifier passed, and nothing that was requested is found missing."
	case len(l.Request) == 0:
		status, reason = verdict.Uncertain, "The request is not in the part of the transcript that was read."
	case endsOnOpenCall(l):
		status, reason = verdict.Uncertain, "The turn ends on a call that has no result."
	case l.Last.Language == "" && l.LastText != "":
		status, reason = verdict.Uncertain, "The last message is in a language that the checks cannot read."
	case slices.ContainsFunc(gaps, func(g *check.Gap) bool { return g.Check == check.Verifier }):
		status, reason = verdict.Uncertain, "The verifier fails, for a reason that the request may not cover."
	}
	return verdict.Verdict{}.Allow(status, reason)
}

func endsOnOpenCall(l *ledger.Ledger) bool {
	a := l.FinalCall
	return a != nil && a.Call.Outcome == transcript.NoResult && a.Call.Tool != transcript.Finish && !l.Conversation.NoResults
}

// plainlyDone reports whether a model could have nothing to add: no task was
// set, or it was all commits, pushes and runs, which are seen to be carried out.
func plainlyDone(l *ledger.Ledger, gaps []*check.Gap) bool {
	if len(l.Request) == 0 || l.Latest == request.Thanks {
		return true
	}
	return len(gaps) == 0 && len(l.Items) > 0 && !l.IsPlan() && !l.Asked.Question && !slices.ContainsFunc(l.Items, func(i ledger.Item) bool {
		return i.State != ledger.Met || i.Kind != ledger.Deed && i.Kind != ledger.Run
	})
}
