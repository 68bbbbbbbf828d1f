package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// longFrom is the number of bytes of prose from which a request is Long.
const longFrom = 1500

// Read reads one message of the user's.
func Read(text string) *Request {
	r := &Request{Terms: Terms{}, Sequel: Terms{}}
	sentences, size := readSentences(text), 0
	for _, s := range sentences {
		size += len(s.Text)
		r.Terms.add(s)
		changed := r.Change
		r.readSentence(s)
		if r.Change && !changed {
			r.Clauses = append(s.clauses(), r.Clauses...)
		} else {
			r.Clauses = append(r.Clauses, s.clauses()...)
		}
	}
	r.Long, r.RuledOut = size > longFrom, ruledOut(sentences)
	r.Question = slices.ContainsFunc(sentences, sentence.asksQuestion)
	r.Lists = append(r.Lists, writtenLists(sentences)...)
	r.readListedFiles(sentences)
	r.readParts(sentences)
	r.Wants = slices.DeleteFunc(r.Wants, func(a Ask) bool { return find(r.Bans, a.Name) != nil })
	r.Files = slices.DeleteFunc(r.Files, func(a Ask) bool { return find(r.Protected, a.Name) != nil })
	return r
}

// ReadGoal reads a goal, which is stated as a fact to bring about: "the tests pass".
func ReadGoal(text string) *Request {
	r := Read(text)
	r.Change = true
	for _, s := range readSentences(text) {
		r.readCommands(s, "command-holds")
		if s.has("tests-hold") {
			r.Wants = add(r.Wants, string(PassTests), s.Text)
		}
	}
	return r
}

func (r *Request) readSentence(s sentence) {
	for _, w := range conditions {
		if s.has(string(w)) {
			r.Wants = add(r.Wants, string(w), s.Text)
		}
	}
	tentative, kept := s.has("tentative"), false
	for _, w := range deeds {
		switch m := s.moodOf(string(w)); {
		case m == absent:
		case s.keptForUser(w):
			kept = true
		case m == banned && s.bansOutright(w):
			r.Bans = add(r.Bans, string(w), s.Text)
		case m == ordered && !tentative:
			r.Wants, r.Change = add(r.Wants, string(w), s.Text), r.Change || w != RunTests && w != RunLint && w != RunTypes
		}
	}
	r.readPaths(s, tentative)
	if !kept {
		r.Risks |= s.risks(ordered)
	}
	changes := s.moodOf("change") == ordered || !tentative && s.imperative()
	r.Change, r.Orders = r.Change || changes, r.Orders+s.orders()
	if tentative || s.Block == prose.Row || s.Block == prose.Heading {
		return
	}
	r.Edits = r.Edits || s.moodOf("edit") == ordered
	for _, w := range goals {
		if s.has(string(w)) {
			r.Wants = add(r.Wants, string(w), s.Text)
		}
	}
	if span, ok := s.rule("then").Find(s.tokens, 0); ok {
		r.Sequel.add(sentence{tokens: s.tokens[span.End:]})
	}
	r.readCommands(s, "command-passes")
	r.Bars = append(r.Bars, s.bars()...)
	if r.Count == nil {
		r.Count = s.count()
	}
	if changes {
		r.Lists = append(r.Lists, s.namedLists()...)
	}
}

func ruledOut(sentences []sentence) Terms {
	out, rest := Terms{}, Terms{}
	for _, s := range sentences {
		from := 0
		for _, span := range s.rule("ruled-out").All(s.tokens) {
			out.add(sentence{tokens: s.tokens[span.Start:span.End]})
			rest.add(sentence{tokens: s.tokens[min(from, span.Start):span.Start]})
			from = span.End
		}
		rest.add(sentence{tokens: s.tokens[from:]})
	}
	for term := range rest {
		delete(out, term)
	}
	return out
}

func (s sentence) keptForUser(w Want) bool {
	span, _ := s.rule(string(w)).Find(s.tokens, 0)
	return s.before("own-before", span.Start)
}

// bansOutright tells "don't commit" from "don't commit the logs".
func (s sentence) bansOutright(w Want) bool {
	span, _ := s.rule(string(w)).Find(s.tokens, 0)
	end := span.End
	for end < len(s.tokens) && !s.tokens[end].EndsClause() && !s.after("next-order", end) {
		end++
	}
	object := Terms{}
	object.add(sentence{tokens: s.tokens[span.End:end]})
	return len(object) == 0 || s.after("outright-after", span.End)
}

func (r *Request) readCommands(s sentence, rule string) {
	for _, span := range s.rule(rule).All(s.tokens) {
		for _, t := range s.tokens[span.Start:span.End] {
			name := strings.ToLower(t.Text)
			switch {
			case t.Kind == prose.Code && strings.Contains(name, " "):
				r.Commands = add(r.Commands, t.Text, s.Text)
			case t.Kind != prose.Word && (strings.Contains(name, "test") || strings.Contains(name, "spec")):
				r.Wants = add(r.Wants, string(PassTests), s.Text)
			case t.Kind == prose.Code && !isFile(name):
				r.Commands = add(r.Commands, t.Text, s.Text)
			}
		}
	}
}
