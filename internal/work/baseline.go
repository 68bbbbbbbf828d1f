package work

import (
	"slices"
	"strings"
)

// A symptom is one thing that failed in a kind of check.
type symptom struct {
	kind CheckKind
	what string
}

// A baseline is what the checks made of the code as it was before the agent's changes.
type baseline struct {
	passes []*Run
	// failures holds true for a failure that was seen with the changes set aside.
	failures map[symptom]bool
}

// compareWithBaseline marks each failure as Preexisting or Regressed, where the runs show either.
func (r *reader) compareWithBaseline() {
	b := baseline{failures: map[symptom]bool{}}
	for i := range r.Runs {
		if run := &r.Runs[i]; run.Baseline {
			b.add(run)
		}
	}
	if len(b.passes) == 0 && len(b.failures) == 0 {
		return
	}
	var scripted moment // the latest action that may have edited files unseen
	actions := r.Actions
	for i := range r.Runs {
		run := &r.Runs[i]
		for ; len(actions) > 0 && actions[0].Event < run.Event; actions = actions[1:] {
			if actions[0].Opaque {
				scripted = actions[0].at
			}
		}
		if run.Result != Failed {
			continue
		}
		known, proven := b.shows(run)
		pass := b.passFor(run)
		run.Preexisting = known && pass == nil
		run.Regressed = pass != nil && !proven && (!run.Baseline || scripted > pass.at)
	}
}

func (b *baseline) add(run *Run) {
	switch {
	case run.Result == Failed:
		for _, what := range run.symptoms() {
			s := symptom{run.Kind, what}
			b.failures[s] = b.failures[s] || run.Aside
		}
	case run.Result == Passed && run.Kind != Comparison && len(b.passes) < maxScopes:
		b.passes = append(b.passes, run)
	}
}

// shows reports whether all that fails in run also failed in the baseline, and whether with the changes set aside.
func (b *baseline) shows(run *Run) (known, proven bool) {
	proven = true
	for _, what := range run.symptoms() {
		aside, ok := b.failures[symptom{run.Kind, what}]
		if !ok {
			return false, false
		}
		proven = proven && aside
	}
	return true, proven
}

// passFor returns a run in which all that run examines passed without the agent's changes, or nil.
func (b *baseline) passFor(run *Run) *Run {
	i := slices.IndexFunc(b.passes, func(pass *Run) bool {
		sameTask := pass.check.task == run.check.task && pass.check.tool == run.check.tool
		return !run.Aside && (pass.Aside || pass.at < run.at) && pass.Kind == run.Kind && sameTask && pass.reaches(run) == fully
	})
	if i < 0 {
		return nil
	}
	return b.passes[i]
}

// symptoms identifies a run's failures, leaving out the line numbers of errors, which edits move.
func (run *Run) symptoms() []string {
	if len(run.Failures) == 0 {
		return []string{run.Command}
	}
	if run.Kind == Tests {
		return run.Failures
	}
	symptoms := make([]string, len(run.Failures))
	for i, line := range run.Failures {
		_, symptoms[i], _ = strings.Cut(line, " ")
	}
	return symptoms
}
