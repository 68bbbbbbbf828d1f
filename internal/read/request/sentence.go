package request

import (
	"embed"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/read/phrase"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/text"
)

//go:embed data/*.txt
var data embed.FS

var book = sync.OnceValue(func() *phrase.Book { return phrase.Open(data, "data") })

// Only the start and the end of a huge message are read, and only the start of
// a huge sentence: the rest is pasted material.
const (
	headBytes = 6 << 10
	tailBytes = 2 << 10
	maxTokens = 160
)

type sentence struct {
	prose.Sentence
	tokens   []prose.Token
	language *phrase.Language
}

// readSentences returns the writer's own sentences.
func readSentences(message string) []sentence {
	if len(message) > headBytes+tailBytes {
		message = text.Head(message, headBytes) + "\n" + text.Tail(message, tailBytes)
	}
	var sentences []sentence
	var detector prose.Detector
	for _, s := range prose.Split(message) {
		if s.Own() {
			tokens := prose.Tokenize(s.Text)
			tokens = tokens[:min(len(tokens), maxTokens)]
			detector.Add(tokens)
			sentences = append(sentences, sentence{Sentence: s, tokens: tokens})
		}
	}
	speak(sentences, detector.Language())
	return sentences
}

func speak(sentences []sentence, code string) {
	for i := range sentences {
		sentences[i].language = book().Language(code)
	}
}

func (s sentence) rule(name string) *phrase.Rule { return s.language.Rule(name) }

func (s sentence) has(rule string) bool { return s.rule(rule).Match(s.tokens) }

// before reports whether the rule matches right up to token i.
func (s sentence) before(rule string, i int) bool {
	r := s.rule(rule)
	for start := i; start >= max(0, i-40); start-- {
		if end, ok := r.At(s.tokens[:i], start); ok && end == i {
			return true
		}
	}
	return false
}

// after reports whether the rule matches from token i on.
func (s sentence) after(rule string, i int) bool {
	_, ok := s.rule(rule).At(s.tokens, i)
	return ok
}

// A mood is what a sentence does with a verb phrase in it.
type mood uint8

const (
	absent mood = iota
	mentioned
	ordered
	banned
)

func (s sentence) mood(span phrase.Span) mood {
	switch {
	case s.before("ban-before", span.Start) || s.after("ban-after", span.End):
		return banned
	case s.after("no-order", span.Start) || s.pasted():
	case s.before("order-before", span.Start) && !s.after("noun-after", span.End) || s.after("order-after", span.End):
		return ordered
	}
	return mentioned
}

// orders counts the ordered changes, and an unknown verb before "and" as one more.
func (s sentence) orders() (n int) {
	for _, span := range s.rule("change").All(s.tokens) {
		if s.mood(span) != ordered {
			continue
		}
		if n++; n == 1 && span.Start > 0 && s.tokens[span.Start-1].Kind == prose.Word && s.before("next-order", span.Start) {
			n++
		}
	}
	return n
}

// imperative reports whether the sentence has the shape of an order, whatever its verb.
func (s sentence) imperative() bool {
	return s.has("imperative") && s.moodOf("answer") != ordered && !s.pasted() && s.tokens[len(s.tokens)-1].Text != "?"
}

func (s sentence) pasted() bool {
	_, ok := book().Language("en").Rule("pasted").At(s.tokens, 0)
	return ok
}

// moodOf is ordered if any match of the rule is; else the strongest there is.
func (s sentence) moodOf(rule string) mood {
	strongest := absent
	for _, span := range s.rule(rule).All(s.tokens) {
		m := s.mood(span)
		if m == ordered {
			return ordered
		}
		strongest = max(strongest, m)
	}
	return strongest
}

// written is the sentence's own text for the tokens from start up to end.
func (s sentence) written(start, end int) string {
	return s.Text[s.tokens[start].Start:s.tokens[end-1].End]
}

// clauses cuts a long sentence where a new order starts.
func (s sentence) clauses() []string {
	if len(s.Text) <= 100 {
		return []string{s.Text}
	}
	var clauses []string
	start := 0
	for _, span := range s.rule("next-clause").All(s.tokens) {
		if span.Start-start >= 3 && span.End < len(s.tokens) {
			clauses = append(clauses, s.written(start, span.Start))
			start = span.End
		}
	}
	if start == 0 {
		return []string{s.Text}
	}
	return append(clauses, strings.TrimSpace(s.Text[s.tokens[start].Start:]))
}
