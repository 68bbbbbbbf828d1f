package proc

import (
	"context"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestSoleCommandsDaemonsAreKilled(t *testing.T) {
	earlier := exec.Command("sleep", "300")
	if err := earlier.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = earlier.Process.Kill()
		_ = earlier.Wait()
	})
	p, allGone := start(t, t.Context(), StartSole, `setsid sh -c 'setsid sleep 300 & echo up; wait' & wait`)
	p.Signal(syscall.SIGTERM)
	if err := p.Wait(); err == nil {
		t.Error("the signal did not end the command")
	}
	allGone()
	if err := earlier.Process.Signal(syscall.Signal(0)); err != nil {
		t.Errorf("a child that the command did not start was killed: %v", err)
	}
}

func TestSoleCommandSeesItsOrphansGo(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	p, _ := start(t, ctx, StartSole, `echo up; pid=$(sleep 300 >/dev/null & echo $!); kill $pid; while kill -0 $pid; do sleep 0.05; done`)
	if err := p.Wait(); err != nil {
		t.Error(err)
	}
}
