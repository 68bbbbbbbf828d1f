package doneyet

import (
	"context"
	"time"

	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/verify"
)

// A Verifier runs the project's own check.
type Verifier interface {
	// Verify reports how the check went. One that could not run or timed out is [NotRun].
	Verify(ctx context.Context) Verification
}

// A Verification is how the project's own check went.
type Verification struct {
	// OracleExpected says that the task has such a check.
	OracleExpected bool `json:"oracle_expected"`
	// Command is its name, for the next step to cite.
	Command string `json:"command,omitempty"`
	// Observed is [Passed], [Failed] or [NotRun].
	Observed string `json:"observed"`
	// Output is the end of what a failing check printed, or why it did not run.
	Output string `json:"output,omitempty"`
}

// What a verifier observed. A check that could not run has not failed.
const (
	Passed = "passed"
	Failed = "failed"
	NotRun = "not_run"
)

// A Command is a [Verifier] that passes by exiting with 0. It runs the agent's
// edits with this process's rights, in no sandbox.
type Command struct {
	// Line is run by the system's shell.
	Line string
	// Dir is where it runs. Empty means the current directory.
	Dir string
	// Timeout ends it and all that it started, as [NotRun]. Zero means two minutes.
	Timeout time.Duration
}

// Verify runs the command.
func (c Command) Verify(ctx context.Context) Verification { return publishedVerification(c.run(ctx)) }

func (c Command) run(ctx context.Context) verdict.Verification {
	return verify.Command{Line: c.Line, Dir: c.Dir, Timeout: c.Timeout}.Verify(ctx)
}

func publishedVerification(v verdict.Verification) Verification {
	return Verification{OracleExpected: v.OracleExpected, Command: v.Command, Observed: v.Observed, Output: v.Output}
}

// A callersVerifier is a caller's verifier as the pipeline sees it.
type callersVerifier struct{ outer Verifier }

func (c callersVerifier) Verify(ctx context.Context) verdict.Verification {
	// A command also counts its failures, by which the budget sees a gap shrink.
	if command, ok := c.outer.(Command); ok {
		return command.run(ctx)
	}
	v := c.outer.Verify(ctx)
	return verdict.Verification{OracleExpected: v.OracleExpected, Command: v.Command, Observed: v.Observed, Output: v.Output}
}
