package request

import (
	_ "embed"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// Classes is compiled from thesaurus.txt by the train command, which alone may set it.
//
//go:embed classes.bin
var Classes learn.Table

func thesaurus() learn.Thesaurus { return Classes.In("") }

// The groups of features.
const (
	groupText = iota
	groupOpening
	groupScope
	groupShape
	groupBeside
	groupAround
	groupFrame
	groupLead
	groupClass
)

// A Sample is a piece of a message as a model sees it, for training.
type Sample struct {
	// Text is a sentence, and End the offset in it after the token whose role is in question.
	Text     string
	End      int
	Features learn.Features
}

// ActSamples observes each sentence of a message.
func ActSamples(message string) (samples []Sample) {
	for _, s := range split(message) {
		sample := Sample{Text: s.Text}
		s.observeActs(&sample.Features, 0, len(s.tokens))
		samples = append(samples, sample)
	}
	return samples
}

// RoleSamples observes each path, command and number of a message.
func RoleSamples(message string) (samples []Sample) {
	for _, s := range split(message) {
		for _, m := range s.mentions() {
			sample := Sample{Text: s.Text, End: s.tokens[m.at].End}
			s.observeRole(&sample.Features, m)
			samples = append(samples, sample)
		}
	}
	return samples
}

// observeActs adds to the shared features what decides a sentence's mood: how each
// clause opens, and which words stand under a "not", an "if", a "how" or an "I".
func (s *sentence) observeActs(f *learn.Features, from, to int) {
	tokens, senses := unstopped(s.tokens[from:to]), s.senses[from:to]
	f.Reset()
	f.AddText(groupText, tokens, 1)
	f.AddClasses(groupClass, thesaurus(), tokens, senses)
	each := float32(1 / math.Sqrt(math.Sqrt(float64(len(tokens)+2))))
	f.Add(groupShape, uint64(math.Log2(float64(len(tokens)+1))), 0, 0.5)
	f.Add(groupShape, 100, uint64(s.Block), 1)
	var scope class
	start, opening := 0, float32(1)
	for i := range tokens {
		t, c, sense := &tokens[i], classOf(&tokens[i]), senses[i]
		switch {
		case t.EndsClause() || c&(joiner|contrast) != 0:
			if start = i + 1; c&contrast != 0 || t.EndsClause() && t.Text != "," {
				scope = 0
			}
			if t.Text == "," {
				scope &= negator
			}
			continue
		case i == start && c&polite != 0:
			start++
			continue
		case i == start:
			next := wordAt(tokens, i+1)
			// How a sentence opens counts the same however long it is.
			weight := max(each, opening)
			f.Add(groupOpening, 0, wordAt(tokens, i), weight)
			f.Add(groupOpening, 1+uint64(min(start, 1)), next, weight/2)
			f.Add(groupOpening, wordAt(tokens, i), next, weight/2)
			f.Add(groupOpening, 3+uint64(scope), uint64(c), weight/2)
			f.Add(groupOpening, 100+uint64(opening)+uint64(scope)<<1, sense, weight*0.7)
			if i+1 < len(tokens) {
				f.Add(groupOpening, sense+200, senses[i+1], weight*0.7)
			}
			opening = 0
		}
		if t.Kind == prose.Word {
			f.Add(groupScope, uint64(scope), t.Key, each*0.7)
		}
		if sense != 0 {
			f.Add(groupScope, 100+uint64(scope), sense, each)
		}
		scope |= c & scopes
	}
}

// unstopped leaves out the full stop, which many writers do too.
func unstopped(tokens []prose.Token) []prose.Token {
	for len(tokens) > 1 && (tokens[len(tokens)-1].Text == "." || tokens[len(tokens)-1].Text == "!") {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// wordAt stands for token i: a word or mark for itself, anything else for its kind, and 0 for the sentence's edge.
func wordAt(tokens []prose.Token, i int) uint64 {
	switch {
	case i < 0 || i >= len(tokens):
		return 0
	case tokens[i].Kind == prose.Word || tokens[i].Kind == prose.Mark:
		return tokens[i].Key
	case tokens[i].Kind == prose.Number:
		return uint64(prose.Number)
	}
	return uint64(prose.Name)
}

// observeRole observes a mention's own shape, and the words around the row of names that it stands in.
func (s *sentence) observeRole(f *learn.Features, m mention) {
	f.Reset()
	shape, tokens := s.observeShape(f, m), unstopped(s.tokens)
	add := func(group, a, b uint64, value float32) {
		f.Add(group, a, b, value*0.7)
		f.Add(group, a+shape<<8, b, value*0.7)
	}
	before, after := wordAt(tokens, m.start-1), wordAt(tokens, m.end)
	opening := s.observeSide(add, m.start-1, -1)
	s.observeSide(add, m.end, 1)
	add(groupFrame, 2, before*31+after, 0.4)
	add(groupFrame, 3, opening*31+after, 0.4)
	add(groupFrame, 4, wordAt(tokens, len(tokens)-1), 0.3)
	if s.lead != nil && m.start < 3 {
		for i := range s.lead.tokens[:min(len(s.lead.tokens), 16)] {
			f.Add(groupLead, uint64(min(m.start, 1)), wordAt(s.lead.tokens, i), 0.5)
		}
	}
}

// observeSide walks away from a mention, giving words ever less weight. It
// returns the last word of the clause in that direction, which is often the verb.
func (s *sentence) observeSide(add func(group, a, b uint64, value float32), from, step int) (outermost uint64) {
	tokens, side := unstopped(s.tokens), uint64(step+1)<<3
	var run, lastSense, outerSense uint64
	for n := range 3 {
		word := wordAt(tokens, from+n*step)
		run = run*31 + word
		add(groupBeside, side+uint64(n), run, 0.6)
		add(groupBeside, side+uint64(n)+4, word, 0.3)
	}
	weight, inClause := float32(0.5), true
	for i := from; i >= 0 && i < len(tokens) && weight > 0.12; i += step {
		t, c, sense := &tokens[i], classOf(&tokens[i]), s.senses[i]
		if t.EndsClause() || c&(joiner|contrast) != 0 {
			inClause, weight = inClause && i == from, weight*0.7
			continue
		}
		if inClause && c&polite == 0 {
			outermost, outerSense = wordAt(tokens, i), sense
			add(groupAround, side+2, uint64(c&scopes), 0.3)
		}
		if syllabic(*t) {
			add(groupAround, side+1, t.Key*31+wordAt(tokens, i+1), weight)
		}
		add(groupAround, side, wordAt(tokens, i), weight)
		if sense != 0 && sense != lastSense {
			add(groupClass, side, sense, weight)
			add(groupClass, 1, sense, weight)
			add(groupClass, side+2, sense+lastSense*31, 0.5)
			if (i-from)*step < 3 {
				add(groupClass, side+4, sense, 0.8)
			}
			lastSense = sense
		}
		weight *= 0.94
	}
	add(groupFrame, side, outermost, 0.6)
	add(groupFrame, side+1, wordAt(tokens, from)*31+outermost, 0.6)
	add(groupClass, side+3, outerSense, 0.7)
	return outermost
}

// observeShape returns the mention's broad kind: a number, a measure, a command, a file, another path, or a name.
func (s *sentence) observeShape(f *learn.Features, m mention) uint64 {
	t, measure := s.tokens[m.at], s.quantity(m.at)
	kind := slices.Index([]bool{m.name == "" && measure.Dimension == "", m.name == "", strings.Contains(m.name, " "), isFile(m.name), isPath(m.name), true}, true)
	f.Add(groupShape, uint64(kind), uint64(t.Kind), 0.7)
	f.Add(groupShape, 8, uint64(min(m.end-m.start, 2)), 0.4)
	if m.name == "" {
		f.Add(groupShape, 9, prose.KeyOf(string(measure.Dimension)), 0.5)
		f.Add(groupShape, 10+uint64(kind), uint64(math.Log2(min(measure.Value, 1e4)*2+1)), 0.5)
	} else {
		program, _, _ := strings.Cut(m.name, " ")
		f.Add(groupShape, 12, prose.KeyOf(program), 0.4)
		f.Add(groupShape, 13, prose.KeyOf(path.Ext(program)), 0.2)
	}
	return uint64(kind) + 1
}
