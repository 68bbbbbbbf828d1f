//go:build unix

package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell returns a command that runs line through the platform's shell.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// A group is a process group, named by its leader.
type group struct{ leader int }

// startGroup makes a whole session: in a mere background group, a command that
// touched the terminal would be suspended and never end.
func startGroup(cmd *exec.Cmd) (group, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	return group{leader: cmd.Process.Pid}, nil
}

func (g group) signal(sig os.Signal) {
	if s, ok := sig.(syscall.Signal); ok {
		_ = syscall.Kill(-g.leader, s) // fails only when the group is empty
	}
}

func (g group) close() { g.signal(os.Kill) }

// tether starts a watcher, which kills the group when the pipe from this process
// closes. If it cannot start, the group is still killed on any orderly exit.
func (g group) tether() (release func()) {
	watcher := Shell("read line; kill -s KILL -- -" + strconv.Itoa(g.leader))
	if _, err := watcher.StdinPipe(); err != nil {
		return func() {}
	}
	own, err := startGroup(watcher)
	if err != nil {
		return func() {}
	}
	return func() {
		own.close()
		_ = watcher.Wait()
	}
}
