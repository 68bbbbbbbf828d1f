package ledger

import (
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/read/request"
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
func (f *Ledger) Progress() (total int, nudges []Nudge) {
	delivered := map[string]bool{}
	actions, runs, effects := f.Work.Actions, f.Work.Runs, f.Work.Effects
	for i, e := range f.Events {
		switch e.Kind {
		case transcript.Nudge:
			nudges = append(nudges, Nudge{e.Text, total})
		case transcript.Agent:
			if f.EndsTurn(i) {
				total += f.newParts(i, delivered)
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
func (f *Ledger) EndsTurn(i int) bool {
	for _, e := range f.Events[i+1 : min(len(f.Events), i+8)] {
		if e.Kind != transcript.Thinking && e.Kind != transcript.Agent {
			return e.Kind != transcript.Action
		}
	}
	return true
}

const maxPartText = 32 << 10

// newParts counts what a message delivers that no earlier one did.
func (f *Ledger) newParts(event int, delivered map[string]bool) int {
	message := text.Head(f.Events[event].Text, maxPartText)
	// Where the work is done by tools, words are only a report or a plan.
	inWords := !f.Asked.Change || len(f.Work.Actions) == 0 && len(f.Asked.Files) == 0
	var parts []string
	for _, s := range prose.Split(message) {
		if s.Block == prose.Fence || s.Block != prose.Paragraph && inWords {
			parts = append(parts, s.Text)
		}
	}
	if inWords {
		seen := f.Last
		if event != f.LastAt {
			seen = read.ReadMessage(message)
		}
		for _, s := range seen.Sentences {
			if s.Acts == 0 && seen.Pending == nil && len(request.TermsOf(s.Text)) > 0 {
				parts = append(parts, s.Text)
			}
		}
	}
	before := len(delivered)
	for _, part := range parts {
		delivered[part] = true
	}
	return len(delivered) - before
}
