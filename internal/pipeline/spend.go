package pipeline

import (
	"cmp"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A bill is a verdict that has yet to pass the budget.
type bill struct {
	verdict verdict.Verdict
	limits  budget.Limits
}

// Spend holds the verdict to a session's budget, and returns the one to act on.
// Whoever sends nudges calls it once for each stop, those that are allowed too,
// with the same state. The conversation need not show the earlier nudges.
//
// A caller that knows more than the transcript amends r.Marks first: it sets
// Continued, or clears Objective where the session has only one request.
func (r Result) Spend(s *budget.State) verdict.Verdict {
	if r.bill == nil {
		r.bill = &bill{verdict: r.Verdict}
	}
	v := s.Spend(r.bill.verdict, r.Marks, r.bill.limits)
	if v.Status == verdict.GaveUp {
		v.Warning = cmp.Or(v.Warning, r.Ruling.Warning)
	}
	return v
}

// Unspent is the verdict before any budget, for a caller that amends it first.
func (r Result) Unspent() verdict.Verdict { return r.bill.verdict }

// exhausted reports whether the conversation shows that no nudge could be sent,
// so that asking a model would be wasted.
func (j Judge) exhausted(f *ledger.Ledger, h ledger.History, r policy.Ruling) bool {
	if len(h.Nudges) == 0 {
		return false
	}
	m := marksOf(f, h, r, r.Verdict)
	// Only a session's own state knows whether the gap has shrunk.
	m.Shown.Gaps = nil
	return !m.Responsive && m.Shown.Exhausted(m, j.Limits) != "" || m.Shown.Left(j.Limits) == 0
}

// budgeted makes the result for a complete verdict.
func (j Judge) budgeted(v verdict.Verdict, f *ledger.Ledger, h ledger.History, r policy.Ruling) Result {
	var marks budget.Marks
	if !j.Replays || len(h.Nudges) > 0 {
		marks = marksOf(f, h, r, v)
	}
	// A gap that only the model saw must not pass for done because it was not asked again.
	if j.Model != nil && v.Model == nil && v.Status == verdict.Done && marks.Shown.Left(j.Limits) == 0 {
		v = v.Allow(verdict.GaveUp, "This request has had all its nudges, so the model was not asked again.")
	}
	result := Result{Marks: marks, Ledger: f, Ruling: r, Open: !r.Settled, bill: &bill{v, j.Limits}}
	result.Verdict = result.Spend(new(budget.State))
	return result
}
