package consult

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/evidence"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// cite finds quoted words in the user's request. Case, spacing and punctuation
// may differ, since models tidy those; the words and their order may not.
func cite(request []transcript.Event, quote string) (verdict.Finding, bool) {
	wanted := spell(quote)
	count := strings.Count(wanted, " ") - 1
	// One short word, such as "the", is in every request.
	telling := count > 1 || utf8.RuneCountInString(strings.TrimSpace(wanted)) >= 4
	for _, e := range request {
		for _, written := range []string{e.Command + " " + e.Text, e.Expansion} {
			written = evidence.Clean(written)
			spelled := spell(written)
			at := strings.Index(spelled, wanted)
			if count == 0 || at < 0 || !telling && spelled != wanted {
				continue
			}
			return verdict.Finding{
				Check: "model", Offset: e.Pos.Offset, Line: e.Pos.Line,
				Quote:  text.Line(stretch(written, strings.Count(spelled[:at], " "), count), 300),
				Detail: "The model found this part of the request unmet.",
			}, true
		}
	}
	return verdict.Finding{}, false
}

// spell is the words of s in lower case, with a space before and after each.
func spell(s string) string {
	var b strings.Builder
	b.WriteByte(' ')
	for from, to := range words(s) {
		b.WriteString(strings.ToLower(s[from:to]))
		b.WriteByte(' ')
	}
	return b.String()
}

// stretch is the text of count words of s, after the first skip.
func stretch(s string, skip, count int) string {
	start, n := 0, 0
	for from, to := range words(s) {
		if n == skip {
			start = from
		}
		if n++; n == skip+count {
			return s[start:to]
		}
	}
	return s[start:]
}

// words yields the bounds of each word. In scripts that set no spaces between
// words, or join particles to them, each character is one.
func words(s string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		start := -1
		for i, r := range s {
			inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
			alone := r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
			if start >= 0 && (alone || !inWord) {
				if !yield(start, i) {
					return
				}
				start = -1
			}
			if alone && !yield(i, i+utf8.RuneLen(r)) {
				return
			}
			if inWord && !alone && start < 0 {
				start = i
			}
		}
		if start >= 0 {
			yield(start, len(s))
		}
	}
}
