package doneyet

import (
	"context"
	"time"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/verify"
)

// A Verifier runs the project's own check. It has one method:
//
//	Verify(ctx context.Context) Verification
type Verifier = pipeline.Verifier

// A Verification is how the project's own check went:
//
//	OracleExpected bool   // the task has such a check
//	Command        string // its name, for the next step to cite
//	Observed       string // Passed, Failed or NotRun
//	Output         string // the end of what a failing check printed
type Verification = verdict.Verification

// What a verifier observed. A check that could not run has not failed.
const (
	Passed = verdict.Passed
	Failed = verdict.Failed
	NotRun = verdict.NotRun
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
func (c Command) Verify(ctx context.Context) Verification {
	return verify.Command{Line: c.Line, Dir: c.Dir, Timeout: c.Timeout}.Verify(ctx)
}
