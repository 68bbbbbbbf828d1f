package nudge

import (
	"errors"

	"github.com/doneyet-dev/doneyet/internal/facts"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Vet says what is wrong with a model's next step, in words fit to send back to
// that model, or returns nil.
func Vet(step string, p verdict.Policy, f *facts.Facts) error {
	if step == "" {
		return errors.New("the next step is empty")
	}
	return nil
}
