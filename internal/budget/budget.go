// Package budget lets an agent go when nudges bring no progress. It is the only
// stage with state, and leaves keeping that state to its callers.
package budget

import (
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Limits bound the nudges for one objective. Zero means the default.
type Limits struct {
	PerGap       int
	PerObjective int
}

// The default limits.
const (
	DefaultPerGap       = 3
	DefaultPerObjective = 8
)

func (l Limits) orDefaults() Limits {
	if l.PerGap <= 0 {
		l.PerGap = DefaultPerGap
	}
	if l.PerObjective <= 0 {
		l.PerObjective = DefaultPerObjective
	}
	return l
}

// Marks identify a stop without holding any of its text.
type Marks struct {
	// Objective stays the same until the user states a new task.
	Objective string
	// Stop is the same when a host delivers one stop twice.
	Stop string
	// Gap is the same when the same thing is missing.
	Gap string
	// Progress counts the objective's effects, check runs and delivered parts.
	Progress int
}

// State is what has been spent in one session. Stores keep it as JSON.
type State struct {
	Objective string         `json:"objective"`
	Nudges    int            `json:"nudges"`
	Gaps      map[string]int `json:"gaps,omitempty"`
	// Progress is Marks.Progress at the latest nudge.
	Progress int    `json:"progress"`
	LastStop string `json:"last_stop"`
}

// Seen reports whether this very stop was the last one given to Spend. The
// caller then must not nudge again: the first delivery has had its answer.
func (s *State) Seen(m Marks) bool { return m.Stop != "" && m.Stop == s.LastStop }

// Left is how many more nudges the present objective may get.
func (s *State) Left(l Limits) int { return max(0, l.orDefaults().PerObjective-s.Nudges) }

// Spend charges a nudge to the budget, or turns it into a stop that gave up.
// Other verdicts come back unchanged.
func (s *State) Spend(v verdict.Verdict, m Marks, l Limits) verdict.Verdict {
	// A stop whose objective is unknown must not refill the budget.
	if m.Objective != "" && m.Objective != s.Objective {
		*s = State{Objective: m.Objective}
	}
	s.LastStop = m.Stop
	if v.Decision != verdict.Continue {
		return v
	}
	if why := s.Exhausted(m, l); why != "" {
		return v.Allow(verdict.GaveUp, why+" Still open: "+v.Reason)
	}
	if s.Gaps == nil {
		s.Gaps = map[string]int{}
	}
	s.Nudges++
	s.Gaps[m.Gap]++
	s.Progress = m.Progress
	return v
}

// Exhausted says why no nudge may be sent at this stop, or returns "".
func (s *State) Exhausted(m Marks, l Limits) string {
	l = l.orDefaults()
	switch {
	case s.Nudges > 0 && m.Progress <= s.Progress:
		return "The last nudge brought no progress."
	case s.Gaps[m.Gap] >= l.PerGap:
		return fmt.Sprintf("The same gap was raised %d times.", s.Gaps[m.Gap])
	case s.Nudges >= l.PerObjective:
		return fmt.Sprintf("This request has had its %d nudges.", s.Nudges)
	}
	return ""
}
