// Package budget lets an agent go when nudges bring no progress. It is the only
// stage with state, and leaves keeping that state to its callers.
//
// Two counts bound the nudges. The one for a request starts afresh with each new
// request, and so rests on telling the user's messages from all others. The one
// for nudges in a row rests on nothing that a transcript says: only letting the
// agent stop resets it.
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

// OrDefaults fills in what is zero.
func (l Limits) OrDefaults() Limits {
	if l.PerGap <= 0 {
		l.PerGap = DefaultPerGap
	}
	if l.PerObjective <= 0 {
		l.PerObjective = DefaultPerObjective
	}
	return l
}

// inARow is no lower than the default, since a user who breaks in with a new
// request adds to the same series.
func (l Limits) inARow() int { return max(l.PerObjective, DefaultPerObjective) }

// Marks describe a stop.
type Marks struct {
	// Objective stays the same until the user seems to state a new task, and
	// Request is that message's text. An empty Objective never refills the budget.
	Objective, Request string
	// Continued means that the user has certainly not spoken since the last stop.
	Continued bool
	// Shared means that all conversations which begin alike have this one session.
	Shared bool
	// Stop is the same when a host delivers one stop twice.
	Stop string
	// Length counts the objective's messages and actions.
	Length int

	// Gap is the same when the same thing is missing, and Size is how much of it,
	// such as failing tests or open items. Zero means not measured.
	Gap  string
	Size int

	// Progress counts the objective's effects and check runs.
	Progress int
	// Answer changes when a new part of an answer in words is delivered.
	Answer string
	// Responsive means that the last reply could have closed a gap without work.
	Responsive bool
	// Mute means that the agent's tool call did not come out right, which gets a second try without progress.
	Mute bool

	// Shown is what has been spent as far as the conversation itself shows nudges.
	Shown State
}

// State is what has been spent in one session. Stores keep it as JSON, and it
// holds none of the conversation's text. Any field may be absent.
type State struct {
	Objective string         `json:"objective"`
	Nudges    int            `json:"nudges"`
	Gaps      map[string]int `json:"gaps,omitempty"`
	// Sizes has the smallest size at which each gap was raised.
	Sizes map[string]int `json:"sizes,omitempty"`
	// Progress and Answer are the marks at the latest nudge.
	Progress int    `json:"progress"`
	Answer   string `json:"answer,omitempty"`
	// Open is the class of the gap, while a nudge awaits its reply.
	Open verdict.GapClass `json:"open,omitempty"`

	// InARow counts the nudges since the agent was last let go.
	InARow int `json:"in_a_row,omitzero"`
	// Echo recognises the latest next step, should it come back as a request.
	Echo echo `json:"echo,omitempty"`

	// These describe the latest stop.
	LastStop    string `json:"last_stop"`
	Length      int    `json:"length,omitzero"`
	NudgesShown int    `json:"nudges_shown,omitzero"`
}

// Seen reports whether this very stop was the last one given to Spend. The
// caller then must not nudge again: the first delivery has had its answer.
func (s *State) Seen(m Marks) bool { return m.Stop != "" && m.Stop == s.LastStop }

// Left is how many more nudges the present objective may get.
func (s *State) Left(l Limits) int {
	l = l.OrDefaults()
	return max(0, min(l.PerObjective-s.Nudges, l.inARow()-s.InARow))
}

// Spend charges a nudge to the budget, or turns it into a stop that gave up.
// So it does with a verdict of done, if the last nudge was merely ignored.
func (s *State) Spend(v verdict.Verdict, m Marks, l Limits) verdict.Verdict {
	s.follow(m)
	if v.Decision == verdict.Continue {
		why := s.Exhausted(m, l)
		if why == "" {
			s.charge(v, m)
			return v
		}
		v = v.Allow(verdict.GaveUp, why+" Still open: "+v.Reason)
	} else if v.Status == verdict.Done && s.ignored(v, m) {
		v = v.Allow(verdict.GaveUp, noProgress+" Nothing shows that what it asked for was done.")
	}
	s.InARow, s.Open = 0, ""
	return v
}

const muteTries = 2

const noProgress = "The last nudge brought no progress."

// A Bound is a reason to send no more nudges.
type Bound int

// The bounds.
const (
	Stalled Bound = iota + 1
	AllSpent
	TooManyInARow
	SameGap
)

// Reached returns the bound that forbids a nudge at this stop, or 0.
func (s *State) Reached(m Marks, l Limits) Bound {
	l = l.OrDefaults()
	switch {
	case s.Nudges > 0 && !s.advanced(m) && (!m.Mute || s.Gaps[m.Gap] >= muteTries):
		return Stalled
	case s.Nudges >= l.PerObjective:
		return AllSpent
	case s.InARow >= l.inARow():
		return TooManyInARow
	case s.Gaps[m.Gap] >= l.PerGap && !s.shrank(m):
		return SameGap
	}
	return 0
}

// Exhausted says why no nudge may be sent at this stop, or returns "".
func (s *State) Exhausted(m Marks, l Limits) string {
	switch s.Reached(m, l) {
	case Stalled:
		return noProgress
	case AllSpent:
		return fmt.Sprintf("This request has had its %d nudges.", s.Nudges)
	case TooManyInARow:
		return fmt.Sprintf("The agent was sent back %d times in a row.", s.InARow)
	case SameGap:
		return fmt.Sprintf("The same gap was raised %d times.", s.Gaps[m.Gap])
	}
	return ""
}

func (s *State) advanced(m Marks) bool {
	return m.Progress > s.Progress || m.Answer != "" && m.Answer != s.Answer || s.shrank(m)
}

func (s *State) shrank(m Marks) bool { return m.Size > 0 && m.Size < s.Sizes[m.Gap] }

// ignored reports whether the gap of the last nudge has merely gone unmentioned.
func (s *State) ignored(v verdict.Verdict, m Marks) bool {
	if s.Open == "" && m.Shown.Open == "" || s.advanced(m) || m.Responsive {
		return false
	}
	// Where the nudge is only known from the conversation, so is its class unknown.
	aboutACheck := s.Open == verdict.FailedVerification || s.InARow == 0
	return !aboutACheck || v.Verification == nil || v.Verification.Observed != verdict.Passed
}

func (s *State) charge(v verdict.Verdict, m Marks) {
	if s.Gaps == nil {
		s.Gaps = map[string]int{}
	}
	if s.Sizes == nil {
		s.Sizes = map[string]int{}
	}
	if s.shrank(m) {
		s.Gaps[m.Gap] = 0
	}
	if s.shrank(m) || m.Size > 0 && s.Sizes[m.Gap] == 0 {
		s.Sizes[m.Gap] = m.Size
	}
	s.Gaps[m.Gap]++
	s.Nudges++
	s.InARow++
	s.Progress, s.Answer, s.Open = m.Progress, m.Answer, v.GapClass
	s.Echo = s.Echo.renewed(v.NextStep, m.Request)
}
