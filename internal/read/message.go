// Package read reads prose. What words mean is known here alone, as trained weights.
package read

import (
	_ "embed"
	"math/bits"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/memo"
	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// weights are written by the train command.
//
//go:embed weights.bin
var weights learn.Model

// A Sentence is one sentence, heading, list item or table row of prose.
type Sentence struct {
	// Text is as written, inline code included.
	Text string
	Acts Act
	// Listed means that it belongs to an item of a list.
	Listed bool
	// Personal means that the writer speaks of themselves.
	Personal bool
	// Untried means that it gives as an obstacle a guess, or a limit of the agent's own tools, which only a try would show.
	Untried bool
	// Deeds are those that it speaks of doing, in any mood.
	Deeds deed.Deed

	scores *learn.Scores
}

// Does reports whether the sentence does any of acts.
func (s Sentence) Does(acts Act) bool { return s.Acts&acts != 0 }

// Odds is the probability that the sentence does the likeliest of acts. It is above one half where Does is true.
func (s Sentence) Odds(acts Act) (odds float64) {
	for ; acts != 0 && s.scores != nil; acts &= acts - 1 {
		odds = max(odds, s.scores.Odds(acts.label()))
	}
	return odds
}

// label is the model's number for the first of the acts.
func (a Act) label() int { return bits.TrailingZeros64(uint64(a)) }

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

var messages memo.Recent[Message]

// ReadMessage reads an agent's message or reasoning. The result is the caller's to change.
func ReadMessage(text string) Message {
	return messages.Get(text, func(text string) Message { return ReadMessageWith(weights, text) }).clone()
}

func (m Message) clone() Message {
	shared := m.Sentences
	m.Sentences = slices.Clone(shared)
	for i := range shared {
		for _, cue := range [...]**Sentence{&m.Pending, &m.MaybePending, &m.Cued} {
			if *cue == &shared[i] {
				*cue = &m.Sentences[i]
			}
		}
	}
	return m
}

// ReadMessageWith is ReadMessage with other weights, for training.
func ReadMessageWith(model learn.Model, text string) Message {
	r := read(text, model)
	e := r.ending(model)
	if e.score >= pendingScore {
		e.cue.add(Announces)
	}
	m := Message{Language: r.language, BreaksOff: r.breaksOff(), MidTurn: e.odds(), Sentences: make([]Sentence, 0, len(r.sentences))}
	for i := range r.sentences {
		s := &r.sentences[i]
		if !s.Own() {
			continue
		}
		deeds := deed.Deed(s.scores.Likely() >> actCount & (1<<deedCount - 1))
		untried := s.does(Blocked) && s.mentions("maybe confined")
		m.Sentences = append(m.Sentences, Sentence{
			Text: s.Text, Acts: s.acts, Listed: s.Block == prose.Item, Untried: untried,
			Personal: s.does(Announces) && s.mentions("i letme"), Deeds: deeds, scores: &s.scores,
		})
		s.tokens, s.classes = nil, nil // the scores would keep them alive
		if s == e.cue && e.score >= cuedScore {
			m.Cued = &m.Sentences[len(m.Sentences)-1]
		}
	}
	switch {
	case e.score >= pendingScore:
		m.Pending = m.Cued
	case e.score >= maybeScore:
		m.MaybePending = m.Cued
	}
	m.heedQuestionMarks()
	return m
}

// heedQuestionMarks takes a question at the close for one to the user, unless
// the agent goes on to act. To miss one would send back an agent that is waiting.
func (m *Message) heedQuestionMarks() {
	const closing, faint = 3, 0.12
	for i := len(m.Sentences) - 1; i >= max(0, len(m.Sentences)-closing) && m.Pending == nil; i-- {
		s := &m.Sentences[i]
		if s.Does(Announces) {
			return
		}
		// One that the message goes on from may be rhetorical, so the model must see something in it.
		unanswered := i == len(m.Sentences)-1 || s.Odds(Asks) >= faint
		if s.IsQuestion() && unanswered && !s.Does(Courtesy) && !s.Listed && !strings.HasPrefix(s.Text, "|") {
			s.Acts |= Asks
		}
	}
}

// IsQuestion reports whether the sentence ends on a question mark.
func (s Sentence) IsQuestion() bool {
	text := strings.TrimRight(s.Text, "*_ ")
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
}
