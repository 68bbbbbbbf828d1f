package proc

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// StartSole is Start for a caller that starts nothing else until Wait returns.
// It also catches the descendants that leave the group, as agents' shells do,
// by becoming the parent of every orphan.
func StartSole(ctx context.Context, cmd *exec.Cmd) (*Process, error) {
	// A shell hands down children of its own, as in "doneyet run > >(tee log)".
	spared := children(nil)
	adoptOrphans(1)
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, unix.SIGCHLD)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: unix.SIGTERM}
	p, err := Start(ctx, cmd)
	if err != nil {
		signal.Stop(exits)
		adoptOrphans(0)
		return nil, err
	}
	reaped := make(chan struct{})
	go func() {
		defer close(reaped)
		// Until it is reaped, an orphan looks alive to whoever waits for it to go.
		for range exits {
			for _, pid := range children(append(spared, cmd.Process.Pid)) {
				_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
			}
		}
	}()
	p.sweep = func() {
		signal.Stop(exits)
		close(exits)
		<-reaped
		killChildren(spared)
		adoptOrphans(0)
	}
	return p, nil
}

// Where the kernel refuses, the group is still killed.
func adoptOrphans(on uintptr) { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, on, 0, 0, 0) }

// killChildren goes on until none is left, since each death hands down more.
func killChildren(spared []int) {
	for pids := children(spared); len(pids) > 0; pids = children(spared) {
		for _, pid := range pids {
			if unix.Kill(pid, unix.SIGKILL) != nil {
				spared = append(spared, pid) // it belongs to another user
				continue
			}
			_, _ = unix.Wait4(pid, nil, 0, nil)
		}
	}
}

func children(except []int) (pids []int) {
	self := []byte(strconv.Itoa(os.Getpid()))
	entries, _ := os.ReadDir("/proc") // without it, none are known
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || slices.Contains(except, pid) {
			continue
		}
		// The line is "pid (name) state parent …", and is gone if the process is.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 1 && bytes.Equal(fields[1], self) {
			pids = append(pids, pid)
		}
	}
	return pids
}
