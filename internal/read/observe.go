package read

import (
	_ "embed"
	"iter"
	"math"
	"math/bits"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// The groups of features.
const (
	groupWords = iota
	groupShape
	groupQuestion
	groupReply
	groupLast
	groupFirst
	groupLayout
	groupForms
	groupOpenedForms
)

// Classes is compiled from classes/*.txt by the train command, which alone may set it.
//
//go:embed classes.bin
var Classes learn.Table

// thesaurusOf includes English, whose terms turn up in every language.
func thesaurusOf(language string) learn.Thesaurus {
	if language == "en" {
		language = ""
	}
	return Classes.In(language)
}

// Observe yields the text and the features of each sentence of prose, for training.
func Observe(text string) iter.Seq2[string, learn.Features] {
	return func(yield func(string, learn.Features) bool) {
		r := cut(text)
		for i := range r.sentences {
			if !r.sentences[i].Own() {
				continue
			}
			var f learn.Features
			if r.observe(&f, i); !yield(r.sentences[i].Text, f) {
				return
			}
		}
	}
}

// ObserveExample gives the features of a written example. Its first line is the
// sentence, and any other is what follows it.
func ObserveExample(text string) (f learn.Features) {
	r := reading{language: cut(text).language}
	for line := range strings.Lines(text) {
		if pieces := prose.Split(line); len(pieces) > 0 {
			s := sentence{Sentence: pieces[0]}
			if len(pieces) > 1 {
				s.Text = strings.TrimSpace(line)
			}
			s.tokens = prose.Tokenize(s.Text)
			s.classes = thesaurusOf(r.language).Classes(s.tokens)
			r.sentences = append(r.sentences, s)
		}
	}
	if len(r.sentences) > 0 {
		r.observe(&f, 0)
	}
	return f
}

// observe sets f to what the model sees of sentence i.
func (r *reading) observe(f *learn.Features, i int) {
	s := &r.sentences[i]
	f.Reset()
	r.addWords(f, groupWords, s)
	f.Add(groupShape, s.shape(), 0, 0.4)
	if !hasQuestionMark(s.tokens) {
		return
	}
	f.Add(groupQuestion, 0, 0, 2)
	// A question that the agent goes on to answer is not for the user.
	if i+1 < len(r.sentences) && len(r.sentences[i+1].tokens) > 0 {
		next := &r.sentences[i+1]
		f.Add(groupReply, next.tokens[0].Key, 0, 1)
		f.AddClasses(groupReply, thesaurusOf(r.language), next.tokens[:min(2, len(next.tokens))], next.classes)
	}
}

// usualTokens is the length from which each word counts for less, so that a long sentence does not add up to an act by chance.
const usualTokens = 20

func (r *reading) addWords(f *learn.Features, group uint64, s *sentence) {
	start := len(*f)
	f.AddText(group, s.tokens, 0.7)
	f.AddClasses(group, thesaurusOf(r.language), s.tokens, s.classes)
	if group == groupWords {
		addForms(f, s.tokens[:min(len(s.tokens), usualTokens)])
	}
	if len(s.tokens) > usualTokens {
		scale := float32(math.Sqrt(usualTokens / float64(len(s.tokens))))
		for i := start; i < len(*f); i++ {
			(*f)[i].Value *= scale
		}
	}
}

// addForms observes runs of word forms, which stand in for grammar: "Now saving closes
// the form" has an -s before "the", and "Now saving the form" has none.
func addForms(f *learn.Features, tokens []prose.Token) {
	const value = 0.4
	var before uint64
	for i := range tokens {
		form := formOf(&tokens[i])
		f.Add(groupForms, before, form, value)
		f.Add(groupOpenedForms, tokens[0].Key+before, form, value)
		before = form
	}
}

// formOf is a short word itself, and of a longer one its English inflection.
func formOf(t *prose.Token) uint64 {
	if t.Kind != prose.Word && t.Kind != prose.Mark {
		return uint64(prose.Name)
	}
	if len(t.Text) < 4 {
		return t.Key
	}
	for _, ending := range [...]string{"ing", "ed", "ss", "s", "ly"} {
		if strings.HasSuffix(t.Text, ending) {
			return prose.KeyOf(ending) + 1
		}
	}
	return 1
}

// ObserveMessage gives the features of a whole message, for training.
func ObserveMessage(text string) learn.Features { return cut(text).observeMessage() }

// observeMessage sees the first and the last sentence, the size and the layout.
func (r *reading) observeMessage() learn.Features {
	f := make(learn.Features, 0, 256)
	f.Reset()
	var size, blocks uint64
	var last *sentence
	for i := range r.sentences {
		s := &r.sentences[i]
		if size, blocks = size+uint64(len(s.tokens)), blocks|1<<s.Block; s.Own() {
			last = s
		}
	}
	if last == nil {
		return f
	}
	f.Add(groupLayout, 0, uint64(bits.Len64(size)), 1)
	f.Add(groupLayout, 1, blocks, 1)
	f.Add(groupLayout, 2+last.shape(), uint64(r.sentences[len(r.sentences)-1].Block), 1)
	r.addWords(&f, groupLast, last)
	if first := &r.sentences[0]; first != last {
		f.AddText(groupFirst, first.tokens[:min(len(first.tokens), usualTokens)], 0.5)
	}
	return f
}

// shape sums up a sentence's block, emphasis and closing punctuation.
func (s *sentence) shape() uint64 {
	return uint64(s.Block)<<2 | truth(s.bold())<<1 | truth(s.endsOnColon())
}

func (s *sentence) bold() bool { return s.First && strings.HasPrefix(s.Text, "**") }

func (s *sentence) endsOnColon() bool {
	text := strings.TrimRight(s.Text, "*_ ")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// hasQuestionMark passes over the likes of "id = ?", "a?.b" and "/find?q=1".
func hasQuestionMark(tokens []prose.Token) bool {
	for i := 1; i < len(tokens); i++ {
		if tokens[i].Kind != prose.Mark || tokens[i].Text != "?" || tokens[i-1].Text == "=" {
			continue
		}
		if i+1 == len(tokens) || tokens[i+1].Start > tokens[i].End || tokens[i+1].Kind == prose.Mark && tokens[i+1].Text != "." {
			return true
		}
	}
	return false
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
