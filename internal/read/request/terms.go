package request

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// Terms are the words that say what a text is about: stems, names and their
// parts, numbers, and pairs of Chinese, Japanese or Korean characters. Each is
// a substring of the text in lower case.
type Terms map[string]struct{}

// TermsOf returns the terms of a short text.
func TermsOf(text string) Terms {
	return termsIn(prose.Tokenize(text))
}

func termsIn(tokens []prose.Token) Terms {
	t := make(Terms, len(tokens)/2)
	t.add(tokens)
	return t
}

// Has reports whether term is one of t.
func (t Terms) Has(term string) bool {
	_, ok := t[term]
	return ok
}

// NamesFile reports whether any term is a file's name.
func (t Terms) NamesFile() bool {
	for term := range t {
		if isFile(term) {
			return true
		}
	}
	return false
}

// CouldBeCode reports whether any term is in the letters that code is written in.
func (t Terms) CouldBeCode() bool {
	for term := range t {
		if term[0] < utf8.RuneSelf {
			return true
		}
	}
	return false
}

// Merge adds other's terms.
func (t Terms) Merge(other Terms) {
	for term := range other {
		t[term] = struct{}{}
	}
}

// Shared returns the terms that both have, sorted.
func (t Terms) Shared(other Terms) []string {
	var shared []string
	for term := range t {
		if other.Has(term) {
			shared = append(shared, term)
		}
	}
	slices.Sort(shared)
	return shared
}

// In counts the terms that occur in text, which must be in lower case.
func (t Terms) In(text string) int {
	n := 0
	for term := range t {
		if strings.Contains(text, term) {
			n++
		}
	}
	return n
}

func (t Terms) add(tokens []prose.Token) {
	common := lexicon().common
	for i, token := range tokens {
		switch {
		case syllabic(token):
			if i > 0 && syllabic(tokens[i-1]) && tokens[i-1].End == token.Start {
				first := tokens[i-1].Text
				if pair := first + token.Text; meaningful(first) && meaningful(token.Text) && !common[pair] {
					t[pair] = struct{}{}
				}
			}
		case token.Kind == prose.Word:
			t.addWords(token.Text)
		case token.Kind == prose.Number && len(token.Text) > 1:
			t[token.Text] = struct{}{}
		case token.Kind == prose.Name || token.Kind == prose.Code || token.Kind == prose.Quoted:
			t.addName(strings.ToLower(token.Text))
		}
	}
}

func (t Terms) addName(name string) {
	if base := baseName(name); len(base) > 1 && !strings.Contains(name, " ") && (isFile(name) || lexicon().common[base]) {
		t[base] = struct{}{}
		name, _, _ = strings.Cut(base, ".")
	}
	t.addWords(name)
}

func (t Terms) addWords(text string) {
	common := lexicon().common
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) <= 2 || common[word] {
			continue
		}
		if term := stem(word); term == word || !common[term] {
			t[term] = struct{}{}
		}
	}
}

// stemLetters is enough to tell most words apart in the languages that inflect by endings.
const stemLetters = 6

func stem(word string) string {
	for _, ending := range lexicon().endings {
		if ending[len(ending)-1] != word[len(word)-1] {
			continue
		}
		if rest, ok := strings.CutSuffix(word, ending); ok && utf8.RuneCountInString(rest) >= 4 {
			word = rest
			break
		}
	}
	letters := 0
	for i := range word {
		if letters++; letters > stemLetters {
			return word[:i]
		}
	}
	return word
}

func syllabic(t prose.Token) bool {
	r, _ := utf8.DecodeRuneInString(t.Text)
	return t.Kind == prose.Word && prose.Syllabic(r)
}

// meaningful leaves out particles, and the Japanese syllabary that spells them.
func meaningful(character string) bool {
	r, _ := utf8.DecodeRuneInString(character)
	return !unicode.Is(unicode.Hiragana, r) && !lexicon().common[character]
}
