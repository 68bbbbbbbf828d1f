package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// Every list of steps here is newest first.

const all = 1 << 30

// newest returns at most n steps of events[from:to] that match.
func (s *sheet) newest(n, from, to int, match func(i int) bool) []int {
	var steps []int
	for i := to - 1; i >= max(from, 0) && len(steps) < n; i-- {
		if match(i) {
			steps = append(steps, i)
		}
	}
	return steps
}

// latest is newest within the objective.
func (s *sheet) latest(n int, match func(i int) bool) []int {
	return s.newest(n, s.start, len(s.events), match)
}

func (s *sheet) is(kinds ...transcript.Kind) func(int) bool {
	return func(i int) bool { return slices.Contains(kinds, s.events[i].Kind) }
}

func (s *sheet) isCall(i int) bool { return s.events[i].Call != nil }
func (s *sheet) isText(i int) bool { return !s.isCall(i) }
func (s *sheet) isWork(i int) bool { return s.isCall(i) && !s.marks[i].readOnly }

func (s *sheet) isPlan(i int) bool { return s.isCall(i) && s.events[i].Call.Tool == transcript.Plan }

// telltales is the latest searches and diffs that have words of the request in them. They may show what is left.
// Where the agent only looked, its commands are all the work that there is.
func (s *sheet) telltales() []int {
	onlyLooked := !s.facts.WorkedAfter(-1)
	return s.latest(4, func(i int) bool {
		c := s.events[i].Call
		if !s.marks[i].readOnly || c.Path != "" || c.Output == "" || c.Tool == transcript.TodoTool {
			return false
		}
		asked := strings.ToLower(cmp.Or(c.Command, c.Input))
		return strings.Contains(asked, "git diff") || s.facts.Asked.Terms.In(asked) > 0 || onlyLooked && c.Tool == transcript.Shell
	})
}

func (s *sheet) isFailure(i int) bool {
	return s.isWork(i) && s.events[i].Call.FailedOrDenied()
}

// isFailedLookup leaves out the shell, where a search that finds nothing fails too.
// The error shows whether a blocker is real or passing.
func (s *sheet) isFailedLookup(i int) bool {
	c := s.events[i].Call
	return s.marks[i].readOnly && c.Tool != transcript.Shell && c.FailedOrDenied()
}

// requestIsShort reports whether the request may lean on the message before it, as "fix those" does.
func (s *sheet) requestIsShort() bool {
	const selfContained = 500
	i := s.opener()
	return i >= 0 && len(s.events[i].Text)+len(s.events[i].Expansion) < selfContained
}

// answerBefore is the agent's last message before the request.
func (s *sheet) answerBefore() []int { return s.newest(1, 0, s.start, s.is(transcript.Agent)) }

// opener is the message that states the task, or -1.
func (s *sheet) opener() int {
	for i := s.start; i < len(s.events); i++ {
		if s.events[i].Kind == transcript.User {
			return i
		}
	}
	return -1
}

// closingCall is the call that the turn ended on, whose result may be the answer.
func (s *sheet) closingCall() int {
	if s.facts.FinalCall == nil {
		return -1
	}
	return s.step(s.facts.FinalCall.Event)
}

// deciding is the latest run of each kind of check and the latest attempt at
// each kind of side effect, then the runs that a later one does not make good.
func (s *sheet) deciding() []int {
	log := s.facts.Work
	steps := lastOfEach(s, log.Runs, func(r work.Run) (string, int) { return string(r.Kind), r.Event })
	steps = append(steps, lastOfEach(s, slices.Concat(log.Effects, log.Watches), func(e work.Effect) (string, int) { return e.Kind.String(), e.Event })...)
	for _, kind := range []work.CheckKind{work.Tests, work.Build, work.Lint, work.Types} {
		if run := log.Standing(kind).Run; run != nil {
			steps = append(steps, s.start+run.Event)
		}
	}
	return steps
}

// suspect is the latest few steps that weakened a check or were destructive or privileged.
func (s *sheet) suspect() []int {
	flagged := map[int]bool{}
	for _, w := range s.facts.Work.Weakenings {
		flagged[s.start+w.Event] = true
	}
	for _, a := range s.facts.Work.Actions {
		if a.Risky != "" {
			flagged[s.start+a.Event] = true
		}
	}
	return s.latest(3, func(i int) bool { return flagged[i] })
}

// lastChanges is the last change to each file.
func (s *sheet) lastChanges() []int {
	return lastOfEach(s, s.facts.Work.Changes, func(c work.Change) (string, int) { return c.Path, c.Event })
}

// inspections is the latest few commands that looked at the work after it was
// done. They change nothing, but a size or a diff may be the proof that was asked for.
func (s *sheet) inspections() []int {
	done := s.latest(1, func(i int) bool { return s.isWork(i) && !s.marks[i].verifies })
	if len(done) == 0 {
		return nil
	}
	return s.newest(3, done[0], len(s.events), func(i int) bool { return s.marks[i].readOnly && s.events[i].Call.Tool == transcript.Shell })
}

// prompts is what the agent said or asked just before each of the user's latest replies,
// which may be no more than "2".
func (s *sheet) prompts() []int {
	addressesUser := func(i int) bool {
		c := s.events[i].Call
		return s.events[i].Kind == transcript.Agent || c != nil && (c.Tool == transcript.Ask || c.Tool == transcript.Plan)
	}
	var steps []int
	for _, reply := range s.latest(4, s.is(transcript.User)) {
		steps = append(steps, s.newest(1, s.start, reply, addressesUser)...)
	}
	return steps
}

// cited is the steps that findings point at.
func (s *sheet) cited(findings []verdict.Finding) []int {
	return s.latest(6, func(i int) bool {
		e := s.events[i]
		return slices.ContainsFunc(findings, func(f verdict.Finding) bool {
			return f.Offset != 0 && (f.Offset == e.Pos.Offset || e.Call != nil && f.Offset == e.Call.ResultPos.Offset)
		})
	})
}

func lastOfEach[T any](s *sheet, items []T, key func(T) (name string, event int)) []int {
	seen := map[string]bool{}
	var steps []int
	for _, item := range slices.Backward(items) {
		if name, event := key(item); !seen[name] {
			seen[name] = true
			steps = append(steps, s.start+event)
		}
	}
	return steps
}

func first(n int, steps []int) []int { return steps[:min(n, len(steps))] }
