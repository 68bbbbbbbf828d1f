//go:build unix

package proc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// start runs line until it has printed a line. The function returned waits
// until every process that inherited its output has gone.
func start(t *testing.T, ctx context.Context, how func(context.Context, *exec.Cmd) (*Process, error), line string) (*Process, func()) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	cmd := Shell(line)
	cmd.Stdout = w
	p, err := how(ctx, cmd)
	w.Close()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(r).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return p, func() {
		t.Helper()
		if err := r.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadAll(r); err != nil {
			t.Fatalf("a process was left behind: %v", err)
		}
	}
}

func TestContextEndKillsTheGroup(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	p, allGone := start(t, ctx, Start, "trap '' TERM; sleep 300 & echo up; wait")
	cause := errors.New("out of time")
	cancel(cause)
	if err := p.Wait(); !errors.Is(err, cause) {
		t.Errorf("Wait = %v, want %v", err, cause)
	}
	allGone()
}

func TestExitKillsTheGroup(t *testing.T) {
	p, allGone := start(t, t.Context(), Start, "sleep 300 & echo up")
	if err := p.Wait(); err != nil {
		t.Error(err)
	}
	allGone()
}

func TestSignalIsDelivered(t *testing.T) {
	p, allGone := start(t, t.Context(), Start, "trap 'exit 7' TERM; sleep 300 & echo up; wait")
	p.Signal(syscall.SIGTERM)
	if exit, ok := errors.AsType[*exec.ExitError](p.Wait()); !ok || exit.ExitCode() != 7 {
		t.Errorf("Wait = %v, want exit status 7", exit)
	}
	allGone()
}

func TestOutputHeldOpenByAChildIsNoFailure(t *testing.T) {
	var out strings.Builder
	cmd := Shell("sleep 300 & echo finished")
	cmd.Stdout = &out
	if err := Run(t.Context(), cmd); err != nil || out.String() != "finished\n" {
		t.Errorf("Run = %v with output %q", err, out.String())
	}
}

func TestNothingStartsAfterTheContextEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cmd := Shell("true")
	if err := Run(ctx, cmd); !errors.Is(err, context.Canceled) || cmd.Process != nil {
		t.Errorf("Run = %v, process %v", err, cmd.Process)
	}
}
