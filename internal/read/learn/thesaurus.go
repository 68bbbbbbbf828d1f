package learn

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A Thesaurus sorts telling words into classes of like meaning, which are the same
// in every language. It decides nothing: the model learns what a class amounts
// to, so what it learns of one word holds for the others.
type Thesaurus struct {
	table Table
	// language is added to the keys of one language's own words.
	language uint64
}

// In returns the Thesaurus of the shared words, and of the language's own if it is not "".
func (t Table) In(language string) Thesaurus { return Thesaurus{t, prose.KeyOf(language)} }

func (t Thesaurus) get(key uint64) (class uint64) {
	if class = t.table.get(key + t.language); class != 0 || t.language == 0 {
		return class
	}
	return t.table.get(key)
}

const (
	// partial is the class of what is only the start of a phrase.
	partial = 1
	// These are added to the key of a stem and of an ending.
	asStem, asEnding = 1, 2
	shortestAffix    = 3 // bytes
	longestEnding    = 6 // bytes
)

// CompileClasses reads a text for each language, and for "" the one that all share. Its lines
// have the form "class: word word". stem* and *ending stand for any such word, and _
// joins a phrase. A later entry replaces an earlier one, and a language's own a shared one.
func CompileClasses(texts map[string]string) Table {
	classes := map[uint64]uint64{}
	for _, language := range slices.Sorted(maps.Keys(texts)) {
		for line := range strings.Lines(texts[language]) {
			name, entries, _ := strings.Cut(line, ":")
			for entry := range strings.FieldsSeq(entries) {
				addEntry(classes, prose.KeyOf(language), entry, prose.KeyOf(name))
			}
		}
	}
	return newTable(classes)
}

func addEntry(classes map[uint64]uint64, language uint64, entry string, class uint64) {
	var key uint64
	words := prose.Tokenize(strings.NewReplacer("_", " ", "*", " ").Replace(entry))
	for i, word := range words {
		if i > 0 && classes[key] == 0 && classes[key+language] == 0 {
			classes[key+language] = partial
		}
		key = joined(key, word.Key)
	}
	switch {
	case entry[0] == '*':
		key += asEnding
	case entry[len(entry)-1] == '*' && len(words) == 1:
		key += asStem
	}
	classes[key+language] = class
}

func joined(phrase, word uint64) uint64 { return phrase*31 + word }

// Classes returns the class of the word or phrase that each token is in, or 0.
func (t Thesaurus) Classes(tokens []prose.Token) []uint64 {
	classes := make([]uint64, 0, len(tokens))
	for len(classes) < len(tokens) {
		class, length := t.classAt(tokens[len(classes):])
		for range length {
			classes = append(classes, class)
		}
	}
	return classes
}

// classAt finds the longest entry that tokens begin with, and how many it covers.
func (t Thesaurus) classAt(tokens []prose.Token) (class uint64, length int) {
	var key uint64
	for i := range tokens {
		if i > 0 && tokens[i].Text == "'" {
			continue
		}
		key = joined(key, tokens[i].Key)
		found := t.get(key)
		if found == 0 {
			break
		}
		if found != partial {
			class, length = found, i+1
		}
	}
	if class != 0 {
		return class, length
	}
	if first := &tokens[0]; first.Kind == prose.Word && len(first.Text) > shortestAffix {
		class = t.classOfAffix(first.Text)
	}
	return class, 1
}

func (t Thesaurus) classOfAffix(word string) (class uint64) {
	var key uint64
	for i, r := range word {
		if key = prose.Extend(key, r); i >= shortestAffix-1 {
			class = cmp.Or(t.get(key+asStem), class)
		}
	}
	for start := max(2, len(word)-longestEnding); class == 0 && start <= len(word)-shortestAffix; start++ {
		if utf8.RuneStart(word[start]) {
			key = prose.KeyOf(word[start:])
			class = t.get(key + asEnding)
		}
	}
	return class
}

// AddClasses observes the classes of a sentence's words: alone, in runs, near
// each other in a clause, and together in any order. Its classes are as [Thesaurus.Classes] gave them.
func (f *Features) AddClasses(group uint64, t Thesaurus, tokens []prose.Token, classes []uint64) {
	const reach = 4
	each := 1.2 / float32(math.Sqrt(math.Sqrt(float64(len(tokens)+2))))
	var before [reach]uint64
	seen, inClause, gap := 0, 0, 0
	for i := range tokens {
		token, class := &tokens[i], classes[i]
		switch {
		case token.Text == "'", class != 0 && i > 0 && class == classes[i-1]: // the rest of a phrase
			continue
		case token.Text == "?":
			class = token.Key
		case token.EndsClause():
			inClause, gap = 0, 0
			continue
		case token.Kind == prose.Name || token.Kind == prose.Code:
			class = t.classOfName(token.Text)
		}
		if class == 0 {
			gap++
			continue
		}
		f.Add(group|kindClass, class, 0, each)
		if gap == 0 {
			f.Add(group|kindClassAfter, before[0]*truth(inClause > 0)+truth(seen == 0), class, each)
		}
		if inClause > 1 {
			f.Add(group|kindClassRun, joined(before[1], before[0]), class, each/2)
		}
		for n, near := range before[:min(seen, reach)] {
			f.Add(group|kindClassPair, min(near, class), max(near, class), each/2)
			if n < inClause {
				f.Add(group|kindClassNear, near, class, each/2)
			}
		}
		copy(before[1:], before[:])
		before[0] = class
		seen, inClause, gap = seen+1, inClause+1, 0
	}
	f.Add(group|kindClassLast, before[0], truth(gap == 0), each/2)
}

// classOfName finds the check that a command such as `go test ./...` runs.
func (t Thesaurus) classOfName(name string) (class uint64) {
	for word := range strings.FieldsSeq(name[:min(len(name), 40)]) {
		key := prose.KeyOf(word)
		if t.get(key) > partial {
			class = t.get(key)
		}
	}
	return class
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Mentions reports whether any of tokens, whose classes are given, is of one of the
// wanted classes, which spaces part, or is a name or command that holds one.
func Mentions(tokens []prose.Token, classes []uint64, wanted string) bool {
	for name := range strings.FieldsSeq(wanted) {
		holds := func(t prose.Token) bool { return t.Kind != prose.Word && strings.Contains(t.Text, name) }
		if slices.Contains(classes, prose.KeyOf(name)) || slices.ContainsFunc(tokens, holds) {
			return true
		}
	}
	return false
}
