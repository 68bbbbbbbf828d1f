package learn

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A Feature is one observation, and how much it counts.
type Feature struct {
	Hash  uint32
	Value float32
}

func (f Feature) bucket() uint32 { return f.Hash >> (32 - bucketBits) }

// Features are all that is observed of one text.
type Features []Feature

// Add observes a and b. Groups keep different kinds of observation apart; a caller's are below 256.
func (f *Features) Add(group, a, b uint64, value float32) {
	*f = append(*f, Feature{Hash: uint32(mix(mix(mix(0, group+1), a), b) >> 32), Value: value})
}

func mix(h, x uint64) uint64 { return (h ^ h>>31 ^ x) * 0x9e3779b97f4a7c15 }

// The kinds of observation of a text.
const (
	kindWord = (iota + 1) << 8
	kindStem
	kindEnding
	kindPair
	kindTriple
	kindNear
	kindOpening
	kindClause
	kindClosing
	kindPart
	kindClass
	kindClassAfter
	kindClassRun
	kindClassPair
	kindClassNear
	kindClassLast
)

const (
	stemLetters   = 4
	endingLetters = 3
	// reach is how many words apart two words of a clause are still seen together.
	reach = 2
	// partBytes is how much of a name or code span is searched for words.
	partBytes = 40
)

// A word is a token as the model sees it. Numbers, names, code and quotations are each one word.
type word struct{ key, stem, ending uint64 }

// AddText observes a sentence: its words with their first and last letters, pairs
// of words next to or near each other, and how it and its clauses begin and end.
// In Chinese, Japanese and Korean each character is a word, so runs of three count too.
func (f *Features) AddText(group uint64, tokens []prose.Token, value float32) {
	// A long sentence counts for more than a short one, but not in proportion.
	each := value / float32(math.Sqrt(math.Sqrt(float64(len(tokens)+2))))
	var before [reach]word
	seen, inClause := 0, 0
	for i := range tokens {
		t := &tokens[i]
		if t.Text == "'" {
			continue
		}
		w := wordOf(t)
		f.Add(group|kindWord, w.key, 0, each)
		f.Add(group|kindPair, before[0].key, w.key, each)
		if first, _ := utf8.DecodeRuneInString(t.Text); prose.Syllabic(first) {
			f.Add(group|kindTriple, mix(before[1].stem, before[0].stem), w.stem, each/2)
		}
		if w.ending != 0 {
			f.Add(group|kindStem, w.stem, 0, each)
			f.Add(group|kindEnding, w.ending, 0, each/2)
		}
		switch {
		case t.Kind == prose.Name || t.Kind == prose.Code:
			f.addParts(group, t.Text, each/2)
		case t.EndsClause():
			f.Add(group|kindClosing, before[0].ending, w.key, each/2)
			inClause = -1
		case t.Kind == prose.Word && inClause == 0:
			f.Add(group|kindClause, w.key, 0, each)
			f.Add(group|kindClause, w.ending, uint64(min(seen, 1)+1), each)
		}
		for _, near := range before[:max(0, min(inClause, reach))] {
			f.Add(group|kindNear, near.stem, w.stem, each/2)
		}
		if seen < 2 {
			f.Add(group|kindOpening, before[0].key, w.key, value/2)
		}
		copy(before[1:], before[:])
		before[0] = w
		seen, inClause = seen+1, inClause+1
	}
	f.Add(group|kindClosing, before[0].key, 0, value/2)
	f.Add(group|kindClosing, mix(1, before[1].key), before[0].key, value/2)
}

func wordOf(t *prose.Token) word {
	switch {
	case t.Kind == prose.Number && t.Text != "0":
		return word{key: uint64(t.Kind), stem: uint64(t.Kind)}
	case t.Kind == prose.Name || t.Kind == prose.Code:
		return word{key: uint64(prose.Name), stem: uint64(prose.Name)}
	case t.Kind == prose.Quoted:
		return word{key: uint64(t.Kind), stem: uint64(t.Kind)}
	}
	w := word{key: t.Key, stem: t.Key}
	if utf8.RuneCountInString(t.Text) < stemLetters {
		return w
	}
	head, tail := 0, len(t.Text)
	for range stemLetters {
		_, size := utf8.DecodeRuneInString(t.Text[head:])
		head += size
	}
	for range endingLetters {
		_, size := utf8.DecodeLastRuneInString(t.Text[:tail])
		tail -= size
	}
	w.stem = prose.KeyOf(t.Text[:head])
	w.ending = prose.KeyOf(t.Text[tail:])
	return w
}

// addParts observes the words inside a name or command, such as "test" in `go test ./...`.
func (f *Features) addParts(group uint64, name string, value float32) {
	for part := range strings.FieldsFuncSeq(name[:min(len(name), partBytes)], func(r rune) bool { return !unicode.IsLetter(r) }) {
		key := prose.KeyOf(part)
		f.Add(group|kindPart, key, 0, value)
	}
}
