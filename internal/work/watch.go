package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// ghPending is the exit code of "gh pr checks" while some are still running.
const ghPending = 8

// isWatch recognises a look at CI or a rollout.
func isWatch(c *shell.Command) bool {
	if !oneOf(c.Name, "gh", "glab", "kubectl", "argocd") {
		return false
	}
	words := subcommands(c)
	switch first, second := word(words, 0), word(words, 1); {
	case c.Name == "kubectl":
		return first == "wait" || first == "rollout" && second == "status"
	case c.Name == "argocd":
		return second == "wait"
	case oneOf(first, "pr", "mr"):
		return second == "checks" || strings.Contains(c.Value("--json"), "statusCheckRollup")
	default:
		return oneOf(first, "run", "ci") && oneOf(second, "watch", "view", "list", "status") && !c.Has("--log", "--log-failed")
	}
}

// watched returns the state of what the watch at step i looked at.
func (x *execution) watched(i int) (Result, *runner.Signal) {
	s := &x.steps[i]
	output := x.output[max(0, len(x.output)-4*glance):]
	if frame := strings.LastIndex(output, "Refreshing "); frame >= 0 {
		output = output[frame:]
	}
	if s.Captured {
		output = ""
	}
	output = strings.ReplaceAll(output, "},{", "}\n{")
	// A list of runs has the latest first, and the last word on anything else is its summary.
	result, proof := Unknown, ""
	for line := range runner.Lines(output) {
		state, final := stateOf(line)
		if state != Unknown && (final || result == Unknown || watchRank(state) > watchRank(result)) {
			result, proof = state, line
		}
		if result != Unknown && s.Has("list") {
			break
		}
	}
	waits := s.Name != "gh" && s.Name != "glab" || s.Has("checks", "--exit-status") && !s.Has("--json", "view")
	switch {
	case x.states[i] == succeeded && waits && s.Value("--watch", "-w") != "false":
		result = Passed
	case x.states[i] == failed && x.exit == ghPending && result != Failed, x.outcome == transcript.Running:
		result = Running
	}
	if proof == "" {
		return result, nil
	}
	return result, &runner.Signal{Line: proof}
}

func watchRank(r Result) int {
	switch r {
	case Failed:
		return 2
	case Running:
		return 1
	}
	return 0
}

// stateOf reads one line about a CI run or a rollout. A final state overrides the lines before it.
func stateOf(line string) (state Result, final bool) {
	switch {
	case contains(line, "completed with 'success'", "All checks were successful", "successfully rolled out", "condition met"):
		return Passed, true
	case contains(line, "completed with 'failure'", "exceeded its progress deadline"):
		return Failed, true
	case hasPrefix(line, "Waiting for ", "Some checks are still pending", "* "), strings.Contains(line, `"conclusion":""`):
		return Running, false
	case strings.HasPrefix(line, "✓ "):
		return Passed, false
	case strings.HasPrefix(line, "X ") && strings.Contains(line, "(ID "):
		return Failed, false
	}
	// In a table only a whole cell counts, since a title may hold any word.
	separators := "\t"
	if !strings.Contains(line, "\t") {
		if !strings.Contains(line, `"`) && strings.Count(line, " ") > 6 {
			return Unknown, false
		}
		separators = `",:{}[]=`
		if !strings.Contains(line, `"`) {
			separators += " "
		}
	}
	state = Unknown
	for cell := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		switch cell {
		case "fail", "failure", "timed_out":
			return Failed, false
		case "pending", "in_progress", "queued", "running":
			state = Running
		case "pass", "success":
			if state == Unknown {
				state = Passed
			}
		}
	}
	return state, false
}
