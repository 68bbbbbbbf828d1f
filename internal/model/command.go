package model

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/proc"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
)

// NestedEnv is set to "1" for every program that is run as a judge, so that a
// hook which that program fires knows to stay out of it.
const NestedEnv = "DONEYET_NESTED"

// A command is a shell command that reads a question and prints the answer.
type command string

func openCommand(line string, _ environment) (Model, error) { return command(line), nil }

func (c command) Ask(ctx context.Context, q Question) (Answer, error) {
	out, err := run(ctx, proc.Shell(string(c)), q.String())
	answer, err := reply{text: string(out)}.answer(err)
	if err != nil {
		return answer, fmt.Errorf("exec: %w", err)
	}
	return answer, nil
}

// run gives input to cmd, and returns what it printed even if it failed.
func run(ctx context.Context, cmd *exec.Cmd, input string) ([]byte, error) {
	runCtx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &capped{full: stop}, &capped{full: func() {}}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), stdout, stderr
	cmd.Env = append(cmd.Environ(), NestedEnv+"=1")
	err := proc.Run(runCtx, cmd)
	switch {
	case len(stdout.data) > maxReplyBytes:
		return nil, errTooLarge
	case err == nil:
		return stdout.data, nil
	case ctx.Err() != nil:
		return nil, ended(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is not on the PATH", cmd.Args[0])
	case len(stderr.data) > 0:
		err = fmt.Errorf("%w: %s", err, excerpt(text.Tail(strings.TrimSpace(redact.Secrets(string(stderr.data))), 240)))
	}
	return stdout.data, err
}

// capped keeps what is written to it until that passes the size of a reply.
type capped struct {
	data []byte
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	if len(c.data) <= maxReplyBytes {
		c.data = append(c.data, p...)
	}
	if len(c.data) > maxReplyBytes {
		c.full()
	}
	return len(p), nil
}
