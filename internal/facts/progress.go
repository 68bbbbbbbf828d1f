package facts

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/lang/prose"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A Nudge is one of doneyet's earlier messages.
type Nudge struct {
	Text string
	// Progress is how much had been done when it was sent.
	Progress int
}

// Progress counts the objective's effects, check runs and delivered parts of an
// answer, and lists the nudges with the count at each.
func (f *Facts) Progress() (total int, nudges []Nudge) {
	delivered := map[string]bool{}
	actions, runs, effects := f.Work.Actions, f.Work.Runs, f.Work.Effects
	for i, e := range f.Events {
		switch e.Kind {
		case transcript.Nudge:
			nudges = append(nudges, Nudge{e.Text, total})
		case transcript.Agent:
			if f.EndsTurn(i) {
				total += f.newParts(e.Text, delivered)
			}
		case transcript.Action:
			for ; len(actions) > 0 && actions[0].Event <= i; actions = actions[1:] {
				if Counts(actions[0]) {
					total++
				}
			}
			// A look at CI or a comparison changes nothing, and is a check all the same.
			for ; len(runs) > 0 && runs[0].Event <= i; runs = runs[1:] {
				total++
			}
			for ; len(effects) > 0 && effects[0].Event <= i; effects = effects[1:] {
				total++
			}
		}
	}
	return total, nudges
}

// EndsTurn reports whether no action of the agent's follows the message at i directly.
func (f *Facts) EndsTurn(i int) bool {
	for _, e := range f.Events[i+1 : min(len(f.Events), i+8)] {
		if e.Kind != transcript.Thinking && e.Kind != transcript.Agent {
			return e.Kind != transcript.Action
		}
	}
	return true
}

const (
	// proseFrom is the length from which a message is taken to say something,
	// not merely to promise it.
	proseFrom   = 240
	maxPartText = 32 << 10
)

// newParts counts what a message delivers that no earlier one did.
func (f *Facts) newParts(message string, delivered map[string]bool) int {
	substantial := len(message) >= proseFrom && !f.Asked.Change
	if !substantial && !strings.ContainsAny(message, "\n.-") {
		return 0
	}
	parts := 0
	for _, s := range prose.Split(text.Head(message, maxPartText)) {
		// A list is part of an answer; where work was ordered it is only a report or a plan.
		listed := s.Block != prose.Paragraph && (!f.Asked.Change || len(f.Work.Actions) == 0 || s.Block == prose.Fence)
		if (listed || substantial) && !delivered[s.Text] {
			delivered[s.Text] = true
			parts++
		}
	}
	return parts
}
