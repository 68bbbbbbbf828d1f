package read

import (
	"math"
	"math/bits"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/linear"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// The groups of features. Changing what one observes calls for new weights.
const (
	groupBias = iota
	groupSize
	groupCount
	groupBlocks
	groupShape
	groupLength
	groupOpening
	groupSuffix
	groupClause
	groupClosing
	groupWord
	groupPair
	groupAct
	groupCue
	groupAnyAct
	groups
)

// The places that a sentence is observed in, each with its own set of groups.
const (
	placeLast = iota * groups
	placeBefore
	placeFirst
	placeCued
)

type features []linear.Feature

func (f *features) add(group int, a, b uint64, value float32) {
	*f = append(*f, linear.Hash(uint64(group), a, b, value))
}

// textFeatures observes the words and layout of a message whose last sentence of prose is last.
func (r *reading) textFeatures(last int) []linear.Feature {
	f := make(features, 0, 192)
	var size, blocks uint64
	for i := range r.sentences {
		size += uint64(len(r.sentences[i].tokens))
		blocks |= 1 << r.sentences[i].Block
	}
	s := &r.sentences[last]
	f.add(groupBias, 0, 0, 1)
	f.add(groupSize, magnitude(size), 0, 1)
	f.add(groupCount, magnitude(uint64(len(r.sentences))), uint64(r.sentences[len(r.sentences)-1].Block), 1)
	f.add(groupBlocks, blocks, 0, 1)
	f.add(groupShape, s.shape(), truth(last == len(r.sentences)-1), 1)
	f.add(groupLength, magnitude(uint64(len(s.tokens))), s.shape(), 0.5)
	f.addWords(placeLast, s.tokens, 1)
	if before := r.lastOwn(last); before >= 0 {
		f.addWords(placeBefore, r.sentences[before].tokens, 0.5)
	}
	if first := &r.sentences[0]; last > 0 {
		f.addWords(placeFirst, first.tokens, 0.5)
	}
	return f
}

func (f *features) addWords(place int, tokens []prose.Token, value float32) {
	key := func(i int) uint64 {
		if i < 0 || i >= len(tokens) {
			return 0
		}
		if t := &tokens[i]; t.Kind == prose.Word || t.Kind == prose.Mark {
			return t.Key
		}
		return uint64(min(tokens[i].Kind, prose.Name))
	}
	f.add(place+groupOpening, key(0), 0, value)
	f.add(place+groupOpening, key(0), key(1), value)
	f.add(place+groupClosing, key(len(tokens)-1), 0, value)
	f.add(place+groupClosing, key(len(tokens)-1), key(len(tokens)-2), value)
	each := value * float32(min(1, 2/math.Sqrt(float64(len(tokens)))))
	for i := range tokens {
		f.add(place+groupWord, key(i), 0, each)
		f.add(place+groupPair, key(i), key(i+1), each)
		if tokens[i].Kind == prose.Word && (i == 0 || tokens[i-1].EndsClause()) {
			suffix, _ := prose.Keys(tokens[i].Text[max(0, len(tokens[i].Text)-2):])
			f.add(place+groupSuffix, suffix, truth(i == 0), value)
			f.add(place+groupClause, key(i), 0, each)
		}
	}
}

// actFeatures observes what the patterns found. These mean the same in every
// language, so they carry what was learnt from one to the others.
func (r *reading) actFeatures(last, cued int) []linear.Feature {
	f := make(features, 0, 16)
	var all Act
	for i := range r.sentences {
		all |= r.sentences[i].acts
	}
	f.addActs(groupAnyAct, all)
	f.addActs(placeLast+groupAct, r.sentences[last].acts)
	if cued < 0 {
		f.add(groupCue, 0, 0, 2)
		return f
	}
	s := &r.sentences[cued]
	cue := uint64(bits.Len32(uint32(s.acts & cues >> 32)))
	distance := magnitude(uint64(last - cued))
	f.add(groupCue, cue, distance, 2)
	f.add(placeCued+groupShape, cue<<8|min(distance, 1), s.shape(), 1)
	f.add(placeCued+groupSize, cue<<8|min(distance, 1), magnitude(uint64(len(r.sentences))), 1)
	return f
}

func (f *features) addActs(group int, acts Act) {
	for ; acts != 0; acts &= acts - 1 {
		f.add(group, uint64(acts&-acts)>>32|uint64(uint32(acts&-acts)), 0, 1)
	}
}

// shape sums up a sentence's block, emphasis and closing punctuation.
func (s *sentence) shape() uint64 {
	var closing uint64
	switch text := strings.TrimRight(s.Text, "*_ "); {
	case s.leadsOn():
		closing = 1
	case strings.HasSuffix(text, "."), strings.HasSuffix(text, "。"):
		closing = 2
	}
	return uint64(s.Block)<<3 | truth(s.bold())<<2 | closing
}

// leadsOn reports whether the sentence ends with a colon or an ellipsis.
func (s *sentence) leadsOn() bool {
	text := strings.TrimRight(s.Text, "*_ ")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") || strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")
}

func magnitude(n uint64) uint64 { return uint64(bits.Len64(n)) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
