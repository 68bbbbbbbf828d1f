package doneyet

import (
	"context"
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/budget"
)

// A Step runs an agent until it stops. It answers the last of r.Messages,
// appends all that the agent said and did, and may update r's other fields.
type Step func(ctx context.Context, r *Request) error

// Loop calls step, judges the stop, and appends a nudge to r.Messages and calls
// step again for as long as the verdict is [Continue]. It returns the verdict
// that let the agent stop, whose Status is [GaveUp] if nudges brought no
// progress or j.Limits ran out. One call has one budget, whatever step does.
//
// An error from step or ctx ends the loop; r keeps the conversation so far.
func (j Judge) Loop(ctx context.Context, r *Request, step Step) (Verdict, error) {
	if _, err := j.pipeline(); err != nil {
		return Verdict{}, err
	}
	var spent budget.State
	for {
		if err := ctx.Err(); err != nil {
			return Verdict{}, err
		}
		r.Iteration++
		r.StopReason = ""
		if err := step(ctx, r); err != nil {
			return Verdict{}, fmt.Errorf("step %d: %w", r.Iteration, err)
		}
		result, err := j.decide(ctx, r.read)
		if err != nil {
			return Verdict{}, err
		}
		// A step that adds or rewrites user messages must not refill the budget.
		result.Marks.Objective = ""
		v := published(result.Spend(&spent))
		if v.Decision == Stop {
			return v, nil
		}
		r.Messages = append(r.Messages, Message{Role: "user", Content: Nudge(v)})
		if old := r.Verification; old != nil {
			// Its result says nothing about the work of the next step.
			r.Verification = &Verification{OracleExpected: old.OracleExpected, Command: old.Command, Observed: NotRun}
		}
	}
}
