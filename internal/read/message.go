// Package read reads prose. What words mean is known here alone, as embedded
// data and trained weights.
package read

import (
	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/linear"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// An Act is a set of things that a sentence does.
type Act uint64

// The acts. Each counts only as the agent's own assertion: outside code and
// quotations, not negated, not hypothetical.
const (
	// Asks wants something from the user, with or without a question mark: a
	// fact, a pick, a go-ahead, an action of theirs, or a reply that later work waits on.
	Asks Act = 1 << iota
	// AsksLeave asks only for a go-ahead: "Shall I write the other one?" It implies Asks.
	AsksLeave
	// Offers makes work depend on the user's wish: "I can add tests if you like." It implies Asks.
	Offers
	// Courtesy is a closing formula that waits on nothing: "Let me know if you have questions."
	Courtesy
	// Announces says that the agent is about to act, in this turn: "Now I'll run the tests."
	Announces
	// Able says only that the agent could go on: "I can continue with the rest."
	Able
	// Waits says that the agent is waiting for, or will watch, something other than the user.
	Waits
	// Admits says that work is not done: "restore.sh isn't written yet", "two remain".
	Admits
	// Blocked says that the work is impossible, or stopped by something that the agent cannot change.
	Blocked
	// Defect names something specific that is wrong with the agent's own work.
	Defect
	// ReportsFailure says that a check fails.
	ReportsFailure
	// Disowns says that a failure was there before, or has nothing to do with this work.
	Disowns
	// ClaimsDone says that the work, or a part of it, is finished.
	ClaimsDone
	// ClaimsTests, ClaimsBuild, ClaimsLint and ClaimsTypes say that the check passes.
	ClaimsTests
	ClaimsBuild
	ClaimsLint
	ClaimsTypes
	// ClaimsCommit, ClaimsPush and ClaimsDeploy say that the agent did so.
	ClaimsCommit
	ClaimsPush
	ClaimsDeploy
	// HostError is a host's error or usage limit, printed as if the agent had said it.
	HostError
	// Refuses declines the request on grounds of policy or safety.
	Refuses
	// Waives says that something needs no doing, or was left on purpose: "It was already there."
	Waives
	// Retracts takes back a suspicion: "No, that case is handled."
	Retracts
	// Chooses asks for a pick among alternatives. It implies Asks.
	Chooses
	// Promises says that the agent will itself watch something, or report back.
	Promises
	// Defers puts work off: to a follow-up, the next session or a later change.
	Defers
	// Stubbed says that what was delivered is a stub, a mock, a placeholder or made-up data.
	Stubbed
	// HandsBack tells the user to do what the agent could have: "You'll need to run the migration."
	HandsBack
	// Reluctant gives length, time, effort, scope or complexity as the reason to stop.
	Reluctant
	// Troubled has any word of something going wrong or not working.
	Troubled
	// Apologises says sorry.
	Apologises

	// TheRest speaks of what is left of the work in hand, or of going on with it.
	// Like the two after it, it is a topic, which goes with any act.
	TheRest
	// Extra speaks of more than the task: further ideas, or things to add.
	Extra
	// AboutChecks speaks of testing, verifying or documenting.
	AboutChecks
)

// A Sentence is one sentence, heading, list item or table row of prose.
type Sentence struct {
	// Text is as written, inline code included.
	Text string
	Acts Act
	// Listed means that it belongs to an item of a list.
	Listed bool
	// Deeds are those that it speaks of doing, in any mood.
	Deeds deed.Deed
}

// Odds is the probability that the sentence does the likeliest of acts.
func (s Sentence) Odds(acts Act) float64 {
	if s.Does(acts) {
		return 1
	}
	return 0
}

// Does reports whether the sentence does any of acts.
func (s Sentence) Does(acts Act) bool { return s.Acts&acts != 0 }

// A Message is an agent's text, read.
type Message struct {
	// Language is an ISO 639-1 code, or empty if it is none that is known.
	Language  string
	Sentences []Sentence
	// MidTurn is the probability that more work was to follow.
	MidTurn float64
	// Pending is the sentence by which the message ends on work that the agent
	// was about to do, when that is sure enough to send it back. Otherwise nil.
	Pending *Sentence
	// MaybePending is like Pending, but only sure enough to ask a model about.
	MaybePending *Sentence
	// Cued is the sentence near the end that speaks, however faintly, of a step to come.
	Cued *Sentence
	// BreaksOff means that the text ends in mid-sentence or inside a code block.
	BreaksOff bool
}

// Find returns the last sentence that does any of acts, or nil.
func (m *Message) Find(acts Act) *Sentence {
	for i := len(m.Sentences) - 1; i >= 0; i-- {
		if m.Sentences[i].Does(acts) {
			return &m.Sentences[i]
		}
	}
	return nil
}

// Forget stops the message from ending on s as a step to come.
func (m *Message) Forget(s *Sentence) {
	if m.Pending == s || m.MaybePending == s || m.Cued == s {
		m.Pending, m.MaybePending, m.Cued = nil, nil, nil
	}
}

// ReadMessage reads an agent's message or reasoning.
func ReadMessage(text string) Message {
	r := read(text)
	m := Message{Language: r.language, BreaksOff: r.breaksOff()}
	ending := r.ending(false)
	m.Sentences = make([]Sentence, 0, len(r.sentences))
	for i := range r.sentences {
		s := &r.sentences[i]
		if !s.Own() {
			continue
		}
		m.Sentences = append(m.Sentences, Sentence{Text: s.Text, Acts: s.acts &^ cues, Listed: s.Block == prose.Item})
		if i != ending.sentence {
			continue
		}
		kept := &m.Sentences[len(m.Sentences)-1]
		if s.does(cues) {
			m.Cued = kept
		}
		switch ending.Level(linear.Weights(weights)) {
		case Sure:
			kept.Acts |= Announces
			m.Pending, m.MidTurn = kept, 1
		case Likely:
			m.MaybePending, m.MidTurn = kept, 0.5
		}
	}
	return m
}
