package host

import (
	"strconv"
	"strings"
)

const (
	// BackgroundFlag makes the hook the one that its host does not wait for.
	BackgroundFlag = "--background"
	// WakeCode is that hook's exit code when it has a nudge. Its guard turns this
	// into the 2 that wakes the agent, which a crash must not be able to do.
	WakeCode = 75
)

// A guard is shell text around the hook's command. A Go program that cannot
// start, for lack of memory or threads, exits with 2, and most hosts take that
// for a block. The guard turns any failure into a code that no host does.
type guard struct{ before, after string }

func (sh Shell) guard(background bool) guard {
	switch {
	case background:
		return guard{before: `trap '[ $? = ` + strconv.Itoa(WakeCode) + ` ] && exit 2; exit 0' EXIT; `}
	case sh == POSIX:
		// "|| exit 1" would not do: dash itself exits with 2 when it cannot fork.
		return guard{before: `trap '[ $? = 0 ] || exit 1' EXIT; `}
	case sh == CmdExe:
		return guard{after: " || exit 1"}
	}
	return guard{after: "; exit 0"} // Git Bash and PowerShell both read this.
}

// unguard takes off any guard, that of the first release included.
func unguard(command string) (bare string, guarded bool) {
	command = strings.TrimSpace(command)
	for _, g := range []guard{POSIX.guard(false), POSIX.guard(true), CmdExe.guard(false), PowerShell.guard(false), {after: " || true"}} {
		if rest, ok := strings.CutPrefix(command, g.before); ok && strings.HasSuffix(rest, g.after) {
			return strings.TrimSuffix(rest, g.after), true
		}
	}
	return command, false
}
