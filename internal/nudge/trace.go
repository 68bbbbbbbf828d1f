package nudge

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/work"
)

//go:embed plain.txt
var plainWords string

// A vocabulary is the words that order nothing by themselves.
type vocabulary struct {
	// verbs may open a clause, and others may stand anywhere else.
	verbs, others map[string]bool
}

var plain = sync.OnceValue(func() vocabulary {
	v := vocabulary{map[string]bool{}, map[string]bool{}}
	for line := range strings.Lines(plainWords) {
		kind, words, _ := strings.Cut(line, ":")
		for _, word := range strings.Fields(words) {
			v.verbs[word] = v.verbs[word] || kind == "verbs"
			v.others[word] = v.others[word] || kind == "verbs" || kind == "others"
		}
	}
	return v
})

// maxStepBytes is far more than one concrete step takes.
const maxStepBytes = 600

// Traced passes on words of the agent's or a model's, if all that they order can
// be traced to the request. Each word must be a plain one, stand in one of the
// user's orders, or name a file, test or check of the work. Otherwise it is empty.
func Traced(l *ledger.Ledger, words string) Text {
	if len(words) > maxStepBytes || len(Untraced(l, words)) > 0 || l.Unasked(ledger.DeedsIn(words)) != 0 || !l.MayOrder(words) {
		return Text{}
	}
	return Text{ledger.Excerpt(words, maxStepBytes)}
}

// TracedQuote is like Traced, in quotation marks.
func TracedQuote(l *ledger.Ledger, words string) Text {
	if Traced(l, words).IsZero() {
		return Text{}
	}
	return quoted(words)
}

// Untraced returns the words that keep a text from being traced to the request.
func Untraced(l *ledger.Ledger, words string) []string {
	s := sourceOf(l)
	var untraced []string
	opens := true
	for _, t := range prose.Tokenize(words) {
		if !s.allows(t, opens) && !slices.Contains(untraced, t.Text) {
			untraced = append(untraced, t.Text)
		}
		if t.Kind == prose.Mark {
			opens = opens || strings.Contains(".;!?", t.Text)
		} else {
			opens = t.Text == "then" || opens && t.Text == "please"
		}
	}
	return untraced
}

// A source is what a step's words may be traced to.
type source struct {
	l *ledger.Ledger
	// ordered is the user's orders in lower case; words are their stems, and verbs the stems that open one.
	ordered      string
	words, verbs map[string]bool
}

func sourceOf(l *ledger.Ledger) source {
	s := source{l: l, words: map[string]bool{}, verbs: map[string]bool{}}
	var ordered strings.Builder
	for _, p := range l.Asked.Parts {
		if p.Optional || p.Manual {
			continue
		}
		ordered.WriteString(strings.ToLower(p.Quote) + "\n")
		for i, t := range prose.Tokenize(p.Quote) {
			// Only the order's own verb may open a step: "fix the empty cart" does not allow "empty the cart".
			s.words[stem(t.Text)] = true
			s.verbs[t.Text] = s.verbs[t.Text] || i == 0 && p.Orders || t.Text == p.Deeds.String() || t.Text >= "\u0400"
		}
	}
	s.ordered = ordered.String()
	return s
}

func stem(word string) string { return strings.TrimSuffix(strings.ToLower(word), "s") }

func (s source) allows(t prose.Token, opens bool) bool {
	switch t.Kind {
	case prose.Mark:
		return !strings.ContainsAny(t.Text, "|&<>$`")
	case prose.Number:
		return true
	case prose.Word:
		if opens && t.Text != "then" && t.Text != "please" {
			return plain().verbs[t.Text] || s.verbs[t.Text]
		}
		return plain().others[t.Text] || plain().others[stem(t.Text)] || s.words[stem(t.Text)] || s.namesTest(t.Text)
	}
	return strings.Contains(s.ordered, strings.ToLower(t.Text)) || s.namesFile(t.Text) || s.namesTest(t.Text) || t.Kind == prose.Code && work.OnlyChecks(t.Text)
}

// namesFile allows a file that the agent has changed, unless that is a script, which "run" would make an order.
func (s source) namesFile(name string) bool {
	return !Name(name).IsZero() && !strings.HasSuffix(name, ".sh") && slices.ContainsFunc(s.l.Work.Changes, func(c work.Change) bool {
		return ledger.SamePath(c.Path, name)
	})
}

func (s source) namesTest(name string) bool {
	return strings.Contains(strings.ToLower(name), "test") && !Name(name).IsZero() && slices.ContainsFunc(s.l.Work.Runs, func(r work.Run) bool {
		return slices.ContainsFunc(r.Failures, func(failure string) bool { return strings.HasSuffix(strings.ToLower(failure), strings.ToLower(name)) })
	})
}
