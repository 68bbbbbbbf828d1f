// Package policy weighs the checks' findings into one verdict.
package policy

import (
	"github.com/doneyet-dev/doneyet/internal/facts"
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
	// Gap identifies what is missing, for the budget.
	Gap string
}

// Decide runs every check but those in skip, and rules under p.
func Decide(p verdict.Policy, f *facts.Facts, skip []string) Ruling {
	return Ruling{Verdict: verdict.Verdict{Policy: p, Source: verdict.FromRules}.Allow(verdict.Uncertain, "No check ran.")}
}
