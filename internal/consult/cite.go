package consult

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/evidence"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A passage is text in which something may be asked for.
type passage struct {
	text string
	pos  transcript.Position
}

// askingPassages are the user's messages, the latest request's first, and what the user
// made part of the task: plans, files that they named, offers that they did not turn down, project rules.
func askingPassages(l *ledger.Ledger) []passage {
	var own, adopted []passage
	events := l.Conversation.Events
	cancelled := false // all that the user asked before they took something back may be what they meant
	for i, e := range slices.Backward(events) {
		earlier := i < len(events)-len(l.Events)
		switch {
		case e.Kind == transcript.User && cancelled:
		case e.Kind == transcript.User:
			cancelled = earlier && (request.KindOf(e.Text) == request.Halt || request.Read(e.Text).Has(request.Retraction))
			own = append(own, passage{e.Command + " " + e.Text, e.Pos}, passage{e.Expansion, e.Pos})
			if i > 0 && events[i-1].Kind == transcript.Agent && !declines(e.Text) {
				adopted = append(adopted, passage{events[i-1].Text, events[i-1].Pos})
			}
		case e.Kind == transcript.System:
			adopted = append(adopted, passage{e.Text, e.Pos})
		case e.Call != nil && e.Call.Tool == transcript.Plan:
			adopted = append(adopted, passage{e.Call.Input + "\n" + e.Call.Output, e.Pos})
		case e.Call != nil && e.Call.Path != "" && l.UserWrote(path.Base(e.Call.Path)):
			adopted = append(adopted, passage{e.Call.Output, e.Call.ResultPos})
		}
	}
	for _, i := range l.Items {
		if i.Kind != ledger.Todo {
			adopted = append(adopted, passage{i.Ask.Quote, i.Ask.Pos})
		}
	}
	return append(own, adopted...)
}

// declines reports whether a reply opens with a no, as "No. Add a docstring instead" does.
func declines(reply string) bool {
	const brief = 40 // bytes
	end := strings.IndexAny(reply, ".,;!\n。，、")
	if end < 0 {
		end = len(reply)
	}
	return end < brief && request.KindOf(reply[:end]) == request.Decline
}

// cite finds quoted words among passages, and returns them with the whole sentences
// that they stand in. Case, spacing and punctuation may differ, since models tidy
// those; the words and their order may not.
func cite(passages []passage, quote string) (f verdict.Finding, sentence string, found bool) {
	wanted := spell(quote)
	count := strings.Count(wanted, " ") - 1
	// One short word, such as "the", is in every request.
	telling := count > 1 || utf8.RuneCountInString(strings.TrimSpace(wanted)) >= 4
	for _, p := range passages {
		written := evidence.Clean(p.text)
		spelled := spell(written)
		at := strings.Index(spelled, wanted)
		if count == 0 || at < 0 || !telling && spelled != wanted {
			continue
		}
		from, to := stretch(written, strings.Count(spelled[:at], " "), count)
		f = verdict.Finding{Check: "model", Offset: p.pos.Offset, Line: p.pos.Line, Quote: text.Line(written[from:to], 300), Detail: "The model found this part of the request unmet."}
		return f, sentencesAt(written, from, to), true
	}
	return f, "", false
}

// sentencesAt is the whole sentences that hold a stretch of s. Less would not do for a next step: "push" may stand in "never push".
func sentencesAt(s string, from, to int) string {
	start, end := -1, 0
	for _, sentence := range request.Unwrapped(s) {
		at := end + max(0, strings.Index(s[end:], sentence.Text))
		if end = min(len(s), at+len(sentence.Text)); end <= from {
			continue
		}
		if !sentence.Own() {
			break
		}
		if start < 0 {
			start = at
		}
		if end >= to {
			return s[start:end]
		}
	}
	return ""
}

// citeStep cites the step with the number that the model was shown.
func citeStep(l *ledger.Ledger, number string) (verdict.Finding, bool) {
	events := l.Conversation.Events
	n, err := strconv.Atoi(strings.Trim(number, "[] "))
	if err != nil || n < 1 || n > len(events) {
		return verdict.Finding{}, false
	}
	e := events[n-1]
	quote := e.Text
	if e.Call != nil {
		quote = cmp.Or(e.Call.Command, e.Call.Path, e.Call.Name)
	}
	return verdict.Finding{Check: "model", Offset: e.Pos.Offset, Line: e.Pos.Line, Quote: ledger.Excerpt(quote, 300), Detail: "The model sees the gap here."}, true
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

// stretch is the bounds of count words of s, after the first skip.
func stretch(s string, skip, count int) (start, end int) {
	n := 0
	for from, to := range words(s) {
		if n == skip {
			start = from
		}
		if n++; n == skip+count {
			return start, to
		}
	}
	return start, len(s)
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
