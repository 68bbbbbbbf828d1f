// Package pipeline runs the stages in order: facts, checks, policy, model.
package pipeline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/consult"
	"github.com/doneyet-dev/doneyet/internal/facts"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Verifier runs the project's own check.
type Verifier interface {
	// Verify reports how the check went. A check that could not run or timed
	// out is "not_run".
	Verify(ctx context.Context) verdict.Verification
}

// A Judge is a policy with its helpers. The zero Judge is auto, offline.
type Judge struct {
	Policy   verdict.Policy
	Model    model.Model
	Verifier Verifier
	// Unattended is set where nobody will answer, whatever the transcript says.
	Unattended bool
	// SkipChecks names checks to switch off.
	SkipChecks   []string
	Limits       budget.Limits
	ContextBytes int
}

// A Result is a verdict with what the budget and the log need besides.
type Result struct {
	Verdict verdict.Verdict
	Marks   budget.Marks
	Facts   *facts.Facts
	// Open means that a model would be asked, if there were one.
	Open bool
}

// ReadOptions say how much of a transcript j needs.
func (j Judge) ReadOptions() transcript.Options {
	o := transcript.Options{Opens: facts.Opens}
	if j.Model != nil && (j.Policy == verdict.Reminder || j.Policy == verdict.Mission) {
		o.History = cmp.Or(j.ContextBytes, consult.DefaultContextBytes)
	}
	return o
}

// Decide judges the stop at the end of c. It applies the budget as far as c
// itself shows earlier nudges; a caller with state then spends from its own.
func (j Judge) Decide(ctx context.Context, c *transcript.Conversation) Result {
	f := facts.Gather(c)
	r := policy.Decide(cmp.Or(j.Policy, verdict.Auto), f, j.SkipChecks)
	v := r.Verdict
	if j.Model != nil && !r.Settled {
		v = consult.Review(ctx, j.Model, f, r, j.ContextBytes)
	}
	v.Native = verdict.Native(v)
	return Result{Verdict: v, Facts: f, Open: !r.Settled, Marks: budget.Marks{Stop: fmt.Sprint(len(f.Events)), Gap: r.Gap}}
}
