package work

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/work/runner"
	"github.com/doneyet-dev/doneyet/internal/work/shell"
)

// maxScopes bounds how many different later runs a failure is compared with.
const maxScopes = 64

// Standing says where a kind of check stands. A failure stands until a later run
// of at least its scope. Wherever a check may have run out of sight, as in a
// script or a subagent, the answer is Unknown rather than NeverRan or Stale.
func (l *Log) Standing(kind CheckKind) Standing {
	return l.stand(kind, l.unseen, func(run *Run) reach {
		if run.offTopic {
			return maybe
		}
		return fully
	})
}

// StandingOf says where the check that the user named by its command stands.
// It is NeverRan if no more than a part of it was run. A command that is no
// known check goes by the exit code of its latest run, and is otherwise Unknown.
func (l *Log) StandingOf(command string) Standing {
	p := newPlan(new(shell.Parser).Parse(command))
	worst := Standing{Result: Unknown}
	seen := false
	for i := range min(len(p.steps), maxParts) {
		var s Standing
		switch k := p.steps[i].check; {
		case k != nil:
			wanted := &Run{Kind: k.kind, check: k, family: k.family}
			s = l.stand(k.kind, 0, func(run *Run) reach { return run.standsFor(wanted) })
		case p.steps[i].nature == unknown:
			s = l.lastExit(p.steps[i].Command)
		default:
			continue
		}
		if !seen || severity(s.Result) > severity(worst.Result) {
			worst, seen = s, true
		}
	}
	return worst
}

// lastExit says how the latest run of exactly this command went.
func (l *Log) lastExit(wanted *shell.Command) Standing {
	var parser shell.Parser
	clue := wanted.Program
	if n := len(wanted.Args); n > 0 {
		clue = wanted.Args[n-1]
	}
	for _, a := range slices.Backward(l.Actions) {
		if a.ReadOnly || !strings.Contains(a.Call.Command, clue) {
			continue
		}
		x := execute(newPlan(parser.Parse(a.Call.Command)), ownReply(a.Call, a.pos))
		for i, s := range slices.Backward(x.steps) {
			if s.Name != wanted.Name || !slices.Equal(s.Args, wanted.Args) {
				continue
			}
			run := &Run{Event: a.Event, Kind: Tests, Command: quote(s.String()), Result: x.pending(&s), Quote: lastLine(x.output), Pos: x.pos}
			switch {
			case x.states[i] == succeeded:
				run.Result = Passed
			case x.states[i] == failed && l.delegated < a.at:
				run.Result = x.failure(&finding{})
			}
			return Standing{Result: run.Result, Run: run}
		}
	}
	return Standing{Result: Unknown}
}

func severity(r Result) int {
	return slices.Index([]Result{Passed, Unknown, Running, Unable, Stale, NeverRan, Empty, Narrow, Failed}, r)
}

// standsFor says how far a run's result is that of the wanted check.
func (r *Run) standsFor(wanted *Run) reach {
	got := r.reaches(wanted)
	switch {
	case r.Command == wanted.check.command:
		return fully
	case got == apart && wanted.reaches(r) == fully:
		return partly
	case got == fully && r.Result == Failed && (wanted.reaches(r) != fully || r.check.task != wanted.check.task):
		// What failed may lie outside what was asked for.
		return maybe
	}
	return got
}

// stand weighs the runs from the latest back. counts says how far each is a run of the check in question.
func (l *Log) stand(kind CheckKind, unseen moment, counts func(*Run) reach) Standing {
	var later []*Run
	var latest, fallback *Run
	unseen = max(unseen, l.hidden(kind))
	for i := len(l.Runs) - 1; i >= 0; i-- {
		run := &l.Runs[i]
		if run.Kind != kind && run.check.also&kind.topic() == 0 {
			continue
		}
		part := counts(run)
		switch {
		case part == apart:
			continue
		case run.Aside && run.Baseline:
			unseen = max(unseen, 1)
			continue
		case run.Aside:
			unseen = max(unseen, run.at)
			continue
		case run.Result == Unable || run.Result == Empty:
			if run.Kind == kind && (fallback == nil || fallback.Result == Unable) {
				fallback = run
			}
			continue
		case run.Kind != kind || part == maybe:
			unseen = max(unseen, run.at)
		case run.Result == Failed:
			if s, stands := l.failure(run, later); stands {
				return s
			}
			unseen = max(unseen, 1)
		case latest == nil && part == fully:
			latest = run
		}
		if len(later) == maxScopes {
			unseen = max(unseen, run.at)
			break
		}
		if !slices.ContainsFunc(later, func(r *Run) bool { return r.Command == run.Command && r.check.dir == run.check.dir }) {
			later = append(later, run)
		}
	}
	return l.unfailed(latest, fallback, later, unseen)
}

// hidden is the last moment at which a failure may have been mended, and checked, out of sight.
func (l *Log) hidden(kind CheckKind) moment {
	if kind == Lint {
		return max(l.delegated, l.formatted)
	}
	return l.delegated
}

// failure reports whether a failed run still stands, given the latest run of each scope since.
func (l *Log) failure(run *Run, later []*Run) (Standing, bool) {
	s := Standing{Result: Failed, Run: run}
	var narrower []*Run
	for _, r := range later {
		got := r.reaches(run)
		switch {
		case got >= maybe:
			return s, false
		case got == partly && r.Result != Failed:
			narrower = append(narrower, r)
		}
		if s.Pass == nil && r.Result == Passed && r.Kind == run.Kind {
			s.Pass = r
		}
	}
	replaced := run.check.script && len(run.check.targets) > 0 && l.unseen > run.at
	if replaced || max(l.hidden(run.Kind), l.shelved) > run.at || len(narrower) > 0 && narrower[0].Result != Passed {
		return Standing{Result: Unknown, Run: run}, true
	}
	s.Change = l.changeSince(run)
	if len(narrower) > 0 {
		s.Result, s.Pass, s.Retested = Narrow, narrower[0], retested(run, narrower)
	}
	return s, true
}

func retested(run *Run, passes []*Run) bool {
	all := func(items []string, retests func(*Run, string) bool) bool {
		return len(items) > 0 && !slices.ContainsFunc(items, func(item string) bool {
			return !slices.ContainsFunc(passes, func(p *Run) bool { return retests(p, item) })
		})
	}
	return all(run.places, func(p *Run, place string) bool { return p.retests("", place) }) ||
		all(run.Failures, func(p *Run, name string) bool {
			file, _, _ := strings.Cut(name, "::")
			return p.retests(name, file)
		})
}

// unfailed says where a check stands when no failure does.
func (l *Log) unfailed(latest, fallback *Run, later []*Run, unseen moment) Standing {
	switch {
	case latest == nil && fallback != nil && unseen < fallback.at && len(later) == 0:
		return Standing{Result: fallback.Result, Run: fallback, Change: l.changeSince(fallback)}
	case latest == nil && unseen > 0:
		return Standing{Result: Unknown}
	case latest == nil:
		return Standing{Result: NeverRan}
	}
	s := Standing{Result: latest.Result, Run: latest, Change: l.changeSince(latest)}
	if s.Result == Passed && s.Change != nil {
		s.Result = Stale
		if unseen > s.Change.at {
			s.Result = Unknown
		}
	}
	return s
}

// changeSince returns the latest change after a run that could alter its result.
func (l *Log) changeSince(run *Run) *Change {
	for i := len(l.Changes) - 1; i >= 0 && l.Changes[i].at > run.at; i-- {
		if c := &l.Changes[i]; c.Relevant && !c.Failed && c.bearsOn(run) {
			return c
		}
	}
	return nil
}

func (c *Change) bearsOn(run *Run) bool {
	p, dir := slashed(c.Path), run.check.dir
	switch {
	case c.family != run.family && (run.family != "" || c.family == runner.Shell):
		return false
	case c.Test && run.Kind == Build:
		return false
	case !c.Test && isAncillary(p):
		return false
	case dir == "" || isAbsolute(dir) && !isAbsolute(p):
		return true
	}
	return within(p, dir)
}
