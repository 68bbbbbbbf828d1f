package request

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// wrapBytes is the length from which a line is taken to have been wrapped, whatever word it ends on.
const wrapBytes = 50

// Unwrapped cuts a message into sentences, and keeps one whole that runs over several
// lines. Cut after "do not", or before "only if", a ban would read as an order.
func Unwrapped(message string) []prose.Sentence {
	pieces := prose.Split(message)
	sentences := pieces[:0]
	start, end, width := 0, 0, 0 // of the last sentence in message, and of its last line
	for _, p := range pieces {
		at := end + max(0, strings.Index(message[end:], p.Text))
		if n := len(sentences); n > 0 && wrapsInto(sentences[n-1], width, p) {
			sentences[n-1].Text, sentences[n-1].Line = message[start:at+len(p.Text)], p.Line
		} else {
			sentences, start = append(sentences, p), at
		}
		if end = at + len(p.Text); p.First {
			width = 0
		}
		width += len(p.Text)
	}
	return sentences
}

// wrapsInto reports whether next is only the rest of s. People also write one order a line, with no full stop.
func wrapsInto(s prose.Sentence, width int, next prose.Sentence) bool {
	runsOn := s.Block == prose.Paragraph || s.Block == prose.Item
	if !runsOn || next.Block != prose.Paragraph || next.Line != s.Line+1 || len(s.Text) >= sentenceBytes {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next.Text)
	last, _ := utf8.DecodeLastRuneInString(s.Text)
	if !unicode.IsLetter(last) && !strings.ContainsRune(",`", last) {
		return false
	}
	closing := prose.Fold(s.Text[strings.LastIndexAny(s.Text, " \n")+1:])
	opening, _, _ := strings.Cut(next.Text, " ")
	classes := lexicon().classes
	dangles := classes[prose.KeyOf(closing)]&(negator|condition|joiner|contrast|binder) != 0 || strings.HasSuffix(closing, "n't") || strings.HasSuffix(closing, "n’t")
	if dangles && (len(s.Text) > len(closing) || !s.First) { // a lone "no" is an answer
		return true
	}
	return unicode.IsLower(first) && (width >= wrapBytes && last != '`' || last == ',' || classes[prose.KeyOf(opening)]&(condition|contrast|binder) != 0)
}
