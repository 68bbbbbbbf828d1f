package read

import (
	_ "embed"
	"strings"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

//go:embed dangling.txt
var danglingWords string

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
	_, words, _ := strings.Cut(danglingWords, "\n"+r.language+" ")
	words, _, _ = strings.Cut(words, "\n")
	for word := range strings.FieldsSeq(words) {
		first, _ := utf8.DecodeRuneInString(word)
		if strings.HasSuffix(s.Text, word) && (word == last.Text || prose.Syllabic(first)) {
			return true
		}
	}
	return false
}
