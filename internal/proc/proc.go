// Package proc runs a command so that nothing it starts outlives it.
package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"
)

// drainTime bounds the wait for output from processes that a command left
// behind, which hold its pipes open.
const drainTime = time.Second

// A Process is a running command and everything that it has started.
type Process struct {
	cmd   *exec.Cmd
	group group
	ctx   context.Context
	stop  func() bool
	// sweep, if set, kills the descendants that left the group.
	sweep func()

	mu    sync.Mutex
	ended bool
}

// Run starts cmd and waits for it, as Start and Wait do.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	p, err := Start(ctx, cmd)
	if err != nil {
		return err
	}
	return p.Wait()
}

// RunTethered is Run for a command that must end even if this process is killed
// outright, as a host does with a hook that it has given up on.
func RunTethered(ctx context.Context, cmd *exec.Cmd) error {
	p, err := Start(ctx, cmd)
	if err != nil {
		return err
	}
	defer p.group.tether()()
	return p.Wait()
}

// Start starts cmd in a group of its own, all of which is killed when ctx ends.
// Make cmd with exec.Command or Shell, and call Wait afterwards.
//
// The group is cut off from the terminal, so Ctrl-C does not reach it: a caller
// that may be interrupted ends ctx then, or calls Signal.
func Start(ctx context.Context, cmd *exec.Cmd) (*Process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = drainTime
	}
	g, err := startGroup(cmd)
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, group: g, ctx: ctx}
	p.stop = context.AfterFunc(ctx, func() { p.Signal(os.Kill) })
	return p, nil
}

// Signal sends sig to the whole group, unless that has ended. Windows has no
// signals to send, and kills the group.
func (p *Process) Signal(sig os.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ended {
		p.group.signal(sig)
	}
}

// Wait waits for the command to exit and kills what it left running. If the
// context ended it, the error is the context's cause; a command that failed by
// itself gives an *exec.ExitError.
func (p *Process) Wait() error {
	err := p.cmd.Wait()
	p.stop()
	p.mu.Lock()
	p.ended = true
	p.group.close()
	p.mu.Unlock()
	if p.sweep != nil {
		p.sweep()
	}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case p.ctx.Err() != nil:
		return context.Cause(p.ctx)
	}
	return err
}
