package read

import (
	"strings"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// Of a longer text or sentence, only the start and the end are read.
const (
	headBytes     = 4 << 10
	tailBytes     = 12 << 10
	sentenceBytes = 1 << 10
)

// faintCueReach is how many sentences from the end a faint cue can matter.
const faintCueReach = 8

// A reading is all that is known of a text, code and quotations included.
type reading struct {
	language  string
	sentences []sentence
}

type sentence struct {
	prose.Sentence
	// tokens and grammar are nil for code and quotations.
	tokens  []prose.Token
	grammar *grammar
	acts    Act
}

func (s *sentence) does(acts Act) bool { return s.acts&acts != 0 }

func read(text string) *reading {
	pieces := split(strings.TrimPrefix(text, "\ufeff"))
	r := &reading{sentences: make([]sentence, len(pieces))}
	var whole prose.Detector
	languages := make([]prose.Detector, len(pieces))
	tokens := make([]prose.Token, 0, min(len(text), headBytes+tailBytes)/4+4)
	for i, piece := range pieces {
		s := &r.sentences[i]
		if s.Sentence = piece; s.Own() {
			start := len(tokens)
			tokens = prose.AppendTokens(tokens, ends(s.Text))
			s.tokens = tokens[start:]
			languages[i].Add(s.tokens)
			whole.Merge(&languages[i])
		}
	}
	r.language = whole.Language()
	for i := range r.sentences {
		if s := &r.sentences[i]; s.Own() {
			s.grammar = grammarOf(languages[i].Within(r.language))
			var skip Act
			if i < len(r.sentences)-faintCueReach {
				skip = cueStep | cueHint
			}
			s.acts = s.grammar.acts(s.tokens, skip)
		}
	}
	r.readInContext()
	return r
}

// split cuts the start and the end of text into sentences.
func split(text string) []prose.Sentence {
	if len(text) <= headBytes+tailBytes {
		return prose.Split(text)
	}
	cut := runeStart(text, len(text)-tailBytes)
	if n := strings.IndexByte(text[cut:cut+sentenceBytes], '\n'); n >= 0 {
		cut += n + 1
	}
	tail, fences := text[cut:], strings.Count(text[:cut], "```")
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

// lastOwn is the index of the last sentence of prose before end, or -1.
func (r *reading) lastOwn(end int) int {
	for end--; end >= 0 && !r.sentences[end].Own(); end-- {
	}
	return end
}

// breaksOff goes by what no finished text ends on. A missing full stop is not
// enough: lists, links and chatty replies often have none.
func (r *reading) breaksOff() bool {
	if len(r.sentences) == 0 {
		return false
	}
	s := &r.sentences[len(r.sentences)-1]
	if !s.Own() {
		return s.Unclosed && strings.TrimSpace(s.Text) != ""
	}
	const shortest = 4 // "Plan A" and "the" are answers
	if len(s.tokens) < shortest || s.Block == prose.Row {
		return false
	}
	last := s.tokens[len(s.tokens)-1]
	if last.Kind == prose.Mark {
		return last.Text == "(" || last.Text == "," && s.Block == prose.Paragraph
	}
	written, _ := utf8.DecodeLastRuneInString(s.Text)
	end, ok := s.grammar.dangling.At(s.tokens, len(s.tokens)-1)
	if !ok && prose.Syllabic(written) {
		end, ok = s.grammar.dangling.At(s.tokens, len(s.tokens)-2)
	}
	return ok && end == len(s.tokens) && strings.HasSuffix(s.Text, last.Text)
}
