package nudge

import (
	"errors"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// maxStepBytes is far more than one concrete step takes.
const maxStepBytes = 1200

// Vet says what is wrong with a model's next step, in words fit to send back to
// that model, or returns nil.
func Vet(text string, p verdict.Policy, f *ledger.Ledger) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the next step is empty")
	case len(text) > maxStepBytes:
		return errors.New("the next step is too long: give one step, in a sentence or two")
	}
	step := request.ReadStep(text)
	// A request about reminders or judges makes those ordinary words.
	offTopic := !request.ReadStep(strings.Join(f.Asked.Clauses, "\n")).Is(request.Meta)
	unasked := f.Asked.Unasked(step.Risks)
	switch {
	case unasked&request.Weakens != 0 && !f.Asked.Has(request.EditTests):
		return errors.New("the next step gets round a check instead of meeting it")
	case unasked&^request.Weakens != 0 && !step.Is(request.Defers), step.Is(request.Grants):
		return errors.New("the next step orders or approves an action that the user did not ask for")
	case step.Is(request.Generic):
		return errors.New("the next step is generic: name what is missing")
	case step.Is(request.FirstPerson):
		return errors.New("the next step speaks as the agent: address the agent instead")
	case step.Is(request.Meta) && offTopic:
		return errors.New("the next step speaks of the review or of system instructions")
	case step.Is(request.Cosmetic):
		return errors.New("the next step asks only for a marker, a layout or a repetition, which changes no work")
	case step.Is(request.Discards):
		return errors.New("the next step throws away or rejects the work done so far")
	case p == verdict.Mission && step.Is(request.Hedges|request.Alternates):
		return errors.New("the next step hedges or offers alternatives: give exactly one decisive instruction")
	}
	return nil
}
