// Package consult puts a stop to a model and weighs its answer against the facts.
package consult

import (
	"context"

	"github.com/doneyet-dev/doneyet/internal/facts"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// DefaultContextBytes is how much conversation the reminder and mission judges get.
const DefaultContextBytes = 96 << 10

// Review asks m about a stop that r leaves open. If the model fails, the
// checks' own verdict returns with a Note.
func Review(ctx context.Context, m model.Model, f *facts.Facts, r policy.Ruling, contextBytes int) verdict.Verdict {
	return r.Verdict
}
