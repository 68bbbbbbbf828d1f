package read

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// Of a longer text or sentence, only the start and the end are read.
const (
	headBytes     = 4 << 10
	tailBytes     = 12 << 10
	sentenceBytes = 1 << 10
)

// A reading is all that is known of a text, code and quotations included.
type reading struct {
	language  string
	sentences []sentence
}

type sentence struct {
	prose.Sentence
	// tokens are nil for code and quotations.
	tokens []prose.Token
	// classes has each token's class in the thesaurus.
	classes []uint64
	// acts are those whose scores are above 0.
	acts   Act
	scores learn.Scores
}

// The scores of acts that the model is not asked about, or is overruled on.
const (
	ruledIn  = 1
	ruledOut = -8
)

func (s *sentence) does(acts Act) bool { return s.acts&acts != 0 }

func (s *sentence) score(act Act) float32 { return s.scores[act.label()] }

func (s *sentence) mentions(classes string) bool { return learn.Mentions(s.tokens, s.classes, classes) }

func (s *sentence) add(act Act) {
	s.acts |= act
	s.scores[act.label()] = max(s.score(act), ruledIn)
}

func (s *sentence) drop(acts Act) {
	s.acts &^= acts
	for ; acts != 0; acts &= acts - 1 {
		s.scores[acts.label()] = ruledOut
	}
}

const (
	allActs   Act = 1<<actCount - 1
	allLabels     = ^Act(0)
)

func read(text string, model learn.Model) *reading {
	r := cut(text)
	features := make(learn.Features, 0, 256)
	for i := range r.sentences {
		s := &r.sentences[i]
		if s.Own() && r.language != "" {
			r.observe(&features, i)
			s.scores = model.Score(features)
			s.acts = Act(s.scores.Likely()) & allActs
			s.dropUngrounded()
			continue
		}
		if s.drop(allLabels); hasQuestionMark(s.tokens) {
			s.add(Asks)
		}
	}
	r.readInContext()
	return r
}

// cut finds the sentences, their tokens and the language.
func cut(text string) *reading {
	pieces := withFencedQuestion(split(strings.TrimPrefix(text, "\ufeff")))
	r := &reading{sentences: make([]sentence, len(pieces))}
	var detector prose.Detector
	tokens := make([]prose.Token, 0, min(len(text), headBytes+tailBytes)/4+4)
	for i, piece := range pieces {
		s := &r.sentences[i]
		if s.Sentence = piece; s.Own() {
			start := len(tokens)
			tokens = prose.AppendTokens(tokens, ends(s.Text))
			s.tokens = tokens[start:]
			detector.Add(s.tokens)
		}
	}
	r.language = detector.Language()
	for i := range r.sentences {
		r.sentences[i].classes = thesaurusOf(r.language).Classes(r.sentences[i].tokens)
	}
	return r
}

// withFencedQuestion finds the approval prompt that some workflows print, set
// apart, as the last line of a closing code block, and makes it a sentence.
func withFencedQuestion(pieces []prose.Sentence) []prose.Sentence {
	if len(pieces) == 0 || pieces[len(pieces)-1].Block != prose.Fence {
		return pieces
	}
	fence := pieces[len(pieces)-1]
	body := strings.TrimSpace(fence.Text)
	start := strings.LastIndexByte(body, '\n') + 1
	first, _ := utf8.DecodeRuneInString(body[start:])
	standsApart := strings.HasSuffix(strings.TrimRight(body[:max(0, start-1)], " \r"), "\n")
	if !standsApart || !unicode.IsLetter(first) || !strings.HasSuffix(body, "?") {
		return pieces
	}
	return append(pieces, prose.Sentence{Text: body[start:], Line: fence.Line + 1, First: true})
}

// split cuts the start and the end of text into sentences.
func split(text string) []prose.Sentence {
	if len(text) <= headBytes+tailBytes {
		return prose.Split(text)
	}
	from := runeStart(text, len(text)-tailBytes)
	if n := strings.IndexByte(text[from:from+sentenceBytes], '\n'); n >= 0 {
		from += n + 1
	}
	tail, fences := text[from:], strings.Count(text[:from], "```")
	if fences%2 == 1 {
		tail = "```\n" + tail
	}
	head := prose.Split(text[:headBytes])
	head = head[:max(0, len(head)-1)] // the last is cut short
	for _, s := range prose.Split(tail) {
		s.Line += headBytes
		head = append(head, s)
	}
	return head
}

func ends(s string) string {
	if len(s) <= sentenceBytes {
		return s
	}
	return s[:runeStart(s, sentenceBytes/2)] + " … " + s[runeStart(s, len(s)-sentenceBytes/2):]
}

func runeStart(s string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

func (r *reading) does(acts Act) bool {
	for i := range r.sentences {
		if r.sentences[i].does(acts) {
			return true
		}
	}
	return false
}
