package read

import (
	_ "embed"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/linear"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A Level is how sure it is that a message ends in mid-turn.
type Level uint8

// The levels.
const (
	Final  Level = iota
	Likely       // enough for MaybePending
	Sure         // enough for Pending
)

// weights are the classifier's, as written by the train command.
//
//go:embed weights.bin
var weights string

// The classifier's scores from which a message has each level.
const (
	agreedScore = -0.5 // sure, if the patterns find it likely too
	likelyScore = 0.25
	sureScore   = 1.4
	// buriedScore is for a cue that other sentences follow, which is more often an aside.
	buriedScore = 2.4
)

// briefMessage is the most sentences for which an announcement is enough. In a
// long answer, "next, run it" may describe a procedure, above all in languages
// that leave out the subject.
const briefMessage = 6

// An Ending is the evidence on whether a message ends in mid-turn. The patterns
// set bounds, and between them the classifier decides.
type Ending struct {
	// AtLeast and AtMost are the patterns' bounds.
	AtLeast, AtMost Level
	// Text and Acts are the classifier's features: of words and layout, and of what the patterns found.
	Text, Acts []linear.Feature

	buried   bool
	sentence int // the index of the one to cite
}

// ReadEnding gathers the evidence that ReadMessage weighs, for training.
func ReadEnding(text string) Ending { return read(text).ending(true) }

// Level weighs the evidence.
func (e *Ending) Level(w linear.Weights) Level {
	level := Final
	switch score := w.Score(e.Text) + w.Score(e.Acts); {
	case score >= sureScore && !e.buried, score >= buriedScore, score >= agreedScore && e.AtLeast == Likely:
		level = Sure
	case score >= likelyScore:
		level = Likely
	}
	return min(max(level, e.AtLeast), e.AtMost)
}

// ending leaves out features that could not change the level, unless told to observe all.
func (r *reading) ending(observeAll bool) Ending {
	last := r.lastOwn(len(r.sentences))
	if last < 0 || r.language == "" {
		return Ending{}
	}
	cued := last
	for cued >= 0 && !r.sentences[cued].does(cues) {
		cued--
	}
	e := Ending{sentence: last}
	if r.nearEnd(cued) && !r.sentences[last].leadsOn() {
		e.sentence, e.buried = cued, cued < last && r.sentences[last].Block == prose.Paragraph
	}
	if e.AtLeast, e.AtMost = r.bounds(last, cued); observeAll || e.AtLeast != e.AtMost {
		e.Text, e.Acts = r.textFeatures(last), r.actFeatures(last, cued)
	}
	return e
}

// bounds says what the patterns settle, given the last sentence of prose and
// the last one that has a cue.
func (r *reading) bounds(last, cued int) (atLeast, atMost Level) {
	var all, closing Act
	for i := range r.sentences {
		if all |= r.sentences[i].acts; i >= cued {
			closing |= r.sentences[i].acts
		}
	}
	if all&(Asks|HostError|Refuses) != 0 || closing&(Waits|Courtesy) != 0 {
		return Final, Final
	}
	s := &r.sentences[last]
	ends := last == len(r.sentences)-1
	switch {
	case ends && s.Block == prose.Paragraph && s.does(cueNow) && len(r.sentences) <= briefMessage:
		return Sure, Sure
	case s.does(cueNow|cueIntent) && s.Block == prose.Paragraph:
		return Likely, Sure
	case s.acts&cues == cueHint && r.acknowledges():
		return Final, Final
	case r.nearEnd(cued), ends && s.labels():
		return Final, Sure
	}
	// A bare result or diagnosis reads the same in mid-turn as at the end.
	return Final, Likely
}

// acknowledges reports whether the message is a brief "Understood, I'll ...".
func (r *reading) acknowledges() bool {
	first := &r.sentences[0]
	return len(r.sentences) <= 3 && first.Own() && first.grammar.acknowledges.Match(first.tokens)
}

// nearEnd reports whether there is a sentence i, with little running text after it.
func (r *reading) nearEnd(i int) bool {
	after := 0
	for j := i + 1; j < len(r.sentences); j++ {
		if r.sentences[j].Block == prose.Paragraph {
			after++
		}
	}
	return i >= 0 && after <= maxAfterCue
}

// labels reports whether the sentence is laid out to introduce something.
func (s *sentence) labels() bool {
	return s.leadsOn() || s.Block == prose.Heading || s.Block == prose.Paragraph && s.bold()
}

func (s *sentence) bold() bool { return s.First && strings.HasPrefix(s.Text, "**") }
