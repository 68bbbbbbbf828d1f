package policy

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// These keep a verdict readable and its log record small.
const (
	maxFindings     = 10
	maxDeliverables = 40
	nameBytes       = 200
)

// withOtherGaps adds the evidence of the gaps that did not decide.
func withOtherGaps(findings []verdict.Finding, gaps []*check.Gap) []verdict.Finding {
	findings = append([]verdict.Finding{}, findings...)
	for _, g := range gaps {
		for i, f := range g.Evidence {
			cited := slices.ContainsFunc(findings, func(other verdict.Finding) bool { return other.Offset == f.Offset && other.Quote == f.Quote })
			if cited || len(findings) >= maxFindings {
				continue
			}
			if f.Advisory = g.Trust != check.Sure; f.Advisory && i == 0 {
				f.Detail += ", but " + g.Doubt
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// contradiction is the first claim that the transcript surely belies. The user hears of it however the agent is let go.
func contradiction(gaps []*check.Gap) string {
	for _, g := range gaps {
		if g.Contradiction && g.Trust == check.Sure {
			return g.Reason
		}
	}
	return ""
}

// suspicion is the warning of a likely gap. An agent that asks, waits or is blocked has not said that it is done.
func suspicion(status verdict.Status, gaps []*check.Gap) string {
	if status != verdict.Done && status != verdict.Uncertain || len(gaps) == 0 || gaps[0].Trust != check.Likely {
		return ""
	}
	return "This may be unfinished. " + gaps[0].Reason
}

// deliverables is the ledger as a checklist.
func deliverables(l *ledger.Ledger) []verdict.Deliverable {
	states := [...]string{ledger.Unknown: verdict.Unknown, ledger.Met: verdict.Present, ledger.Open: verdict.Missing}
	var list []verdict.Deliverable
	for _, i := range l.Items[:min(len(l.Items), maxDeliverables)] {
		d := verdict.Deliverable{Name: ledger.Excerpt(i.Name, nameBytes), State: states[i.State], Evidence: i.Why}
		if i.State == ledger.Open && i.Doubt != "" {
			d.State, d.Evidence = verdict.Unknown, i.Why+" But "+i.Doubt+"."
		}
		list = append(list, d)
	}
	return list
}
