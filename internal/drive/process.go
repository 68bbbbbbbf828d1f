package drive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/proc"
)

// grace is how long an agent has to tidy up after a signal.
const grace = 10 * time.Second

var errTimeUp = errors.New("the time limit ran out")

type interruption struct{ signal os.Signal }

func (i interruption) Error() string { return i.signal.String() }

// An ending comes in two steps: the agent is asked to go, and then forced.
type ending struct{ asked, forced context.Context }

func watch(ctx context.Context, timeout time.Duration, signals <-chan os.Signal) (e ending, release func()) {
	forced, force := context.WithCancel(context.WithoutCancel(ctx))
	asked, ask := context.WithCancelCause(ctx)
	var timeUp <-chan time.Time
	if timeout > 0 {
		timeUp = time.After(timeout)
	}
	go func() {
		defer force()
		select {
		case s := <-signals:
			ask(interruption{s})
		case <-timeUp:
			ask(errTimeUp)
		case <-asked.Done():
		}
		select {
		case <-signals:
		case <-time.After(grace):
		case <-forced.Done():
		}
	}()
	return ending{asked, forced}, func() {
		ask(nil)
		force()
	}
}

// play runs the agent for one round. The message reaches it on standard input,
// since on Windows the arguments of an npm program pass through a shell.
func (r *run) play(number int, message string, errorOutput io.Writer) error {
	cmd := r.Agent.Command(number, message)
	cmd.Env = append(cmd.Env, model.NestedEnv+"=1")
	cmd.Stdin = r.Stdin
	if number > 1 {
		cmd.Stdin = strings.NewReader(message)
	}
	cmd.Stdout, cmd.Stderr = alsoTo(r.Stdout, cmd.Stdout), alsoTo(alsoTo(r.Stderr, errorOutput), cmd.Stderr)
	p, err := proc.StartSole(r.ending.forced, cmd)
	if err != nil {
		return fmt.Errorf("start the agent: %w", err)
	}
	defer context.AfterFunc(r.ending.asked, func() {
		signal := os.Signal(syscall.SIGTERM)
		if stop, ok := errors.AsType[interruption](context.Cause(r.ending.asked)); ok {
			signal = stop.signal
		}
		p.Signal(signal)
	})()
	if err := p.Wait(); err != nil {
		return fmt.Errorf("%s failed: %w", cmd.Args[0], err)
	}
	return nil
}

func alsoTo(w, listener io.Writer) io.Writer {
	if listener == nil {
		return w
	}
	return io.MultiWriter(listener, w)
}
