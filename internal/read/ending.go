package read

import (
	"math"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// An ending's score is the log-odds that its cue announces, weighed with its place and the message as a whole.
const (
	pendingScore = 2.0
	maybeScore   = -1.5
	cuedScore    = -3.5

	// plainest is the most that a cue counts for, so that even it fades behind a long answer.
	plainest = 5.5
	// fading is taken off for each sentence of running text after the cue, and a quarter of it for anything else.
	fading = 1.5
	// planned is taken off for an item of a list, which is more often a plan than the next move.
	planned = 3
	// hanging is added for a last line that ends on a colon.
	hanging = 2
	// swaying is the most that the message as a whole adds or takes off, so that no length hides a plain cue.
	swaying = 3
)

// An ending is the evidence on whether a message ends in mid-turn.
type ending struct {
	cue   *sentence
	score float64
}

// ending finds the sentence that most plainly announces, the later the better.
// It finds none if the message asks, waits, refuses or cannot be read.
func (r *reading) ending(model learn.Model) ending {
	e := ending{score: math.Inf(-1)}
	if r.language == "" || r.does(Asks|HostError|Refuses) {
		return e
	}
	faded := 0.0
	for i := len(r.sentences) - 1; i >= 0; i-- {
		s := &r.sentences[i]
		if s.does(Waits | Courtesy) {
			break
		}
		score := min(plainest, float64(s.score(Announces))) - faded
		if i == len(r.sentences)-1 && s.endsOnColon() {
			score += hanging
		}
		if s.Block == prose.Item {
			score -= planned
		}
		if s.Own() && score > e.score {
			e = ending{s, score}
		}
		if s.does(Announces) && e.score >= pendingScore {
			break
		}
		if faded += fading / 4; s.Block == prose.Paragraph {
			faded += fading * 3 / 4
		}
	}
	whole := model.Score(r.observeMessage())[MidTurnLabel]
	e.score += max(-swaying, min(swaying, float64(whole)))
	return e
}

// odds is the probability that more work was to follow.
func (e ending) odds() float64 { return 1 / (1 + math.Exp(-e.score)) }
