package host

import (
	"os/exec"
	"strings"
	"time"
)

// An Entry is one installed call of the hook.
type Entry struct {
	// Path is the file that holds it. For a Plugin it is the host's folder.
	Path   string
	Plugin bool
	// Project is the project that it belongs to, or "" if it is the user's.
	Project string
	// Command is what the host runs, and Program the file which that names.
	Command, Program string
	// Timeout is 0 where the host's default applies.
	Timeout  time.Duration
	Subagent bool
	// Background marks the entry that the host does not wait for.
	Background bool

	// additions are the variables and flags that the user gave the command.
	additions string
	// list is set where Command goes to a shell.
	list *HookList
	// Group and Index place the entry in its event's list.
	Group, Index int
}

// Cmd runs e as its host would.
func (e Entry) Cmd() *exec.Cmd {
	if e.list == nil {
		return exec.Command(e.Program, "hook")
	}
	return e.list.Shell.command(e.Command)
}

// RunsOnly reports whether e does nothing but run the hook of program.
func (e Entry) RunsOnly(m Machine, program string) bool {
	named := e.Program
	if !strings.ContainsAny(named, `/\`) {
		named = m.LookPath(named)
	}
	if !SameFile(named, program) {
		return false
	}
	command, _ := unguard(e.Command)
	return e.list == nil || command == hookCommand{program: e.Program, background: e.Background}.bare(e.list.Shell)
}

// Unguarded reports whether doneyet's failure to start could block a stop.
func (e Entry) Unguarded() bool {
	_, guarded := unguard(e.Command)
	return e.list != nil && !guarded
}

// A Problem keeps a host from running the hook.
type Problem struct{ What, Fix string }
