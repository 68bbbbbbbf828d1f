package request

import (
	_ "embed"
	"math/bits"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/text"
)

var (
	//go:embed acts.bin
	actWeights string
	//go:embed roles.bin
	roleWeights string
)

// These bound the time that a huge message takes. What they leave out is pasted material.
const (
	headBytes     = 56 << 10
	tailBytes     = 8 << 10
	sentenceBytes = 1200
)

type sentence struct {
	prose.Sentence
	tokens []prose.Token
	// senses has each token's class in the thesaurus.
	senses []uint64
	// lead is the heading or sentence that introduces the list that this one is an item of.
	lead *sentence

	// acts and scores are set by read.
	acts   Want
	scores *learn.Scores
}

// split returns the writer's own sentences, without tables.
func split(message string) []*sentence {
	if len(message) > headBytes+tailBytes {
		message = text.Head(message, headBytes) + "\n\n" + text.Tail(message, tailBytes)
	}
	var sentences []*sentence
	var lead *sentence
	for _, p := range Unwrapped(message) {
		if !p.Own() || p.Block == prose.Row {
			continue
		}
		s := &sentence{Sentence: p, tokens: prose.Tokenize(text.Head(p.Text, sentenceBytes))}
		s.senses, sentences = thesaurus().Classes(s.tokens), append(sentences, s)
		switch {
		case p.Block == prose.Item:
			s.lead = lead
		case p.Block == prose.Heading || strings.HasSuffix(strings.TrimRight(p.Text, "*"), ":") || strings.HasSuffix(p.Text, "："):
			lead = s
		case p.Indent == 0:
			lead = nil
		}
	}
	return slices.DeleteFunc(sentences, func(s *sentence) bool { return len(s.tokens) == 0 })
}

// A reader scores text with one buffer of features.
type reader struct{ features learn.Features }

func (r *reader) score(s *sentence, start, end int) *learn.Scores {
	s.observeActs(&r.features, start, end)
	scores := learn.Model(actWeights).Score(r.features)
	return &scores
}

// read sets what s does. An item does what its list was introduced as doing, so leads are read first.
func (r *reader) read(s *sentence) {
	s.scores = r.score(s, 0, len(s.tokens))
	s.acts = s.likely(s.scores)
	// "Don't run the tests" orders no run, while "don't break the build" does want it green.
	if s.acts&(forbids|orders) == forbids {
		s.acts &^= duties&^passes | verifies
	}
	// Without a question mark, a faint question is more often background.
	const plain = 1.5
	if s.score(asks) < plain && !strings.ContainsAny(s.Text, "?？") {
		s.acts &^= asks
	}
	if s.acts.any(FixTests) {
		s.acts |= PassTests
	}
	if s.lead == nil || s.lead.scores == nil {
		return
	}
	lead := s.lead.acts
	s.acts |= lead & (optional | manual | verifies)
	switch {
	case lead&(forbids|orders) == forbids:
		s.acts = s.acts&^(sets|edits|duties) | forbids
	case lead.any(orders) && s.lead.Block != prose.Heading && s.First && s.Indent < 2 && !s.acts.any(forbids|asks|Retraction):
		s.acts |= orders
		s.scores[label(orders)] = max(s.score(orders), s.lead.score(orders)/2)
	}
}

func (r *reader) readAll(message string) []*sentence {
	sentences := split(message)
	for _, s := range sentences {
		r.read(s)
	}
	return sentences
}

// label is the number of the lowest label in a set.
func label[Set Want | role](set Set) int { return bits.TrailingZeros64(uint64(set)) }

// score is the log of the odds that s does w.
func (s *sentence) score(w Want) float32 { return s.scores[label(w)] }

// written is the sentence's own text for the tokens from start up to end.
func (s *sentence) written(start, end int) string {
	return s.Text[s.tokens[start].Start:s.tokens[end-1].End]
}
