// Package verify runs a project's own check, and remembers the result for as
// long as the project's files stay the same.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/proc"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// DefaultTimeout is how long a Command may run unless it says otherwise.
const DefaultTimeout = 2 * time.Minute

var errTimeout = errors.New("timed out")

// A Command is a verifier that passes by exiting with 0.
type Command struct {
	// Line is run by the system's shell, in Dir.
	Line, Dir string
	// Env is its environment; nil means this process's.
	Env     []string
	Timeout time.Duration
	// StateDir is where results are remembered. With none, nothing is written.
	StateDir string
	// Tree is the folder whose changes call for a new run; empty means Dir.
	Tree string
}

// Verify runs the command, unless its result on these very files is known.
func (c Command) Verify(ctx context.Context) verdict.Verification {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Tree = cmp.Or(c.Tree, c.Dir, ".")
	before, cached := c.fingerprint(ctx)
	if v, ok := c.recall(before); cached && ok {
		return v
	}
	v, err := c.run(ctx)
	// A timeout is remembered too, or every stop would wait for it again.
	if cached && (v.Observed != verdict.NotRun || errors.Is(err, errTimeout)) {
		c.remember(ctx, v, before)
	}
	return v
}

func (c Command) run(ctx context.Context) (verdict.Verification, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, errTimeout)
	defer cancel()
	if c.Env == nil {
		c.Env = os.Environ()
	}
	var out output
	cmd := proc.Shell(c.Line)
	// The hook of any agent that the command starts must not judge it.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, append(slices.Clip(c.Env), model.NestedEnv+"=1"), &out, &out
	err := proc.RunTethered(ctx, cmd)

	v := verdict.Verification{OracleExpected: true, Command: c.Line, Observed: verdict.NotRun}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		v.Observed = verdict.Passed
	case errors.Is(err, errTimeout):
		v.Output = fmt.Sprintf("timed out after %s", c.Timeout)
	case exited && ranToItsEnd(exit.ExitCode()):
		v.Observed, v.Output = verdict.Failed, cmp.Or(out.excerpt(), err.Error())
		v.Failures = cmp.Or(out.named, out.count)
	default:
		v.Output = strings.TrimSpace(fmt.Sprintf("could not run: %v\n%s", err, out.excerpt()))
	}
	return v, err
}

// ranToItsEnd is false for a signal, and for the shells' codes for a command
// that they could not find or start.
func ranToItsEnd(code int) bool { return code != -1 && code != 126 && code != 127 && code != 9009 }
