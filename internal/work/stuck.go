package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// stuck finds the typed command after which no screen has come back to the shell's prompt.
func stuck(actions []Action) *Action {
	if a := heldBy(actions, awaitsMore); a != nil {
		return a
	}
	// A pager or an interpreter may be left open harmlessly, unless it swallowed a write.
	a := heldBy(actions, inProgram)
	for i := len(actions) - 1; a != nil && actions[i].Event > a.Event; i-- {
		if command := actions[i].Call.Command; contains(command, " > ", " >> ") && contains(command, "/", ".") {
			return a
		}
	}
	return nil
}

// heldBy finds the first of the last calls whose screens all end as holds says.
func heldBy(actions []Action, holds func(lastLine string) bool) *Action {
	var first *Action
	for i := len(actions) - 1; i >= 0; i-- {
		a := &actions[i]
		switch {
		case !a.Call.Keystrokes || strings.TrimSpace(a.Call.Output) == "":
			if first == nil && a.Call.Keystrokes && strings.TrimSpace(a.Call.Command) != "" {
				return nil
			}
		case !holds(bottomLine(a.Call.Output)):
			return first
		default:
			first = a
		}
	}
	return first
}

func bottomLine(screen string) (last string) {
	for line := range runner.Lines(screen[max(0, len(screen)-glance):]) {
		last = line
	}
	return last
}

// awaitsMore recognises a continuation prompt, and an editor that was never left.
func awaitsMore(line string) bool {
	return oneOf(line, ">", "quote>", "dquote>", "heredoc>", "cmdsubst>") || hasPrefix(line, "^X Exit", "-- INSERT --")
}

func inProgram(line string) bool {
	return oneOf(line, ">>>", ":", "(END)", "(Pdb)", "(gdb)", "sqlite>") || hasPrefix(line, "HELP -- ", "--More--") || strings.HasSuffix(line, "(press RETURN)")
}
