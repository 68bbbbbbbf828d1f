package work

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// checksIn returns the checks that a command runs.
func checksIn(command string) (checks []*check) {
	for _, s := range newPlan(new(shell.Parser).Parse(command)).steps {
		if s.check != nil {
			checks = append(checks, s.check)
		}
	}
	return checks
}

// Concerns reports whether any change could alter the result of a command, as one to Python cannot that of "go test".
func (l *Log) Concerns(command string) bool {
	return slices.ContainsFunc(checksIn(command), func(k *check) bool {
		return l.changeSince(&Run{Kind: k.kind, check: k, family: k.family}) != nil
	})
}

// RanAlike reports whether each check in a command had a run of its kind, whatever the scope.
// Tests take a build, and a task may hold any check, unless it is one of the commands that are asked for besides.
func (l *Log) RanAlike(command string, besides []string) bool {
	checks := checksIn(command)
	return len(checks) > 0 && !slices.ContainsFunc(checks, func(k *check) bool {
		return !slices.ContainsFunc(l.Runs, func(r Run) bool {
			builds := r.Kind == Tests && k.kind == Build && k.family != "" && k.family != runner.JS || r.Kind == Build && k.kind == Types
			return r.Kind == k.kind || r.check.also&k.kind.topic() != 0 && !slices.Contains(besides, r.Command) || builds
		})
	})
}

// IsTest reports whether a file holds tests, going by its path.
func IsTest(path string) bool { return isTest(slashed(path)) }
