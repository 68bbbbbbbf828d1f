package request

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// An Item is one entry of a list of things to do.
type Item struct {
	Ask
	// Named means that the item is a single path or identifier.
	Named bool
	// Terms are the words that no other item of the list has.
	Terms Terms
}

// namedLists finds the likes of "/orders and /invoices" in an order.
func (s sentence) namedLists() [][]Item {
	var lists [][]Item
	for _, run := range s.runs(func(string) bool { return true }) {
		if len(run.names) < 2 || s.before("input-before", run.Start) || s.after("input-after", run.End) || s.before("ban-before", run.Start) {
			continue
		}
		if s.tokens[run.Start].Kind == prose.Quoted {
			continue // values and examples, not things to work on
		}
		var list []Item
		for _, name := range run.names {
			list = append(list, Item{Ask: Ask{name, s.Text}, Named: true, Terms: TermsOf("`" + name + "`")})
		}
		lists = append(lists, distinguish(list))
	}
	return lists
}

// writtenLists finds lists of orders, and lists that an order introduces.
func writtenLists(sentences []sentence) [][]Item {
	var lists [][]Item
	var list []Item
	introduced := false
	flush := func() {
		if len(list) > 1 {
			lists = append(lists, distinguish(list))
		}
		list = nil
	}
	for _, s := range sentences {
		if s.Block != prose.Item {
			flush()
			introduced = s.moodOf("change") == ordered && s.tokens[len(s.tokens)-1].Text == ":" && !s.has("tentative")
			for _, part := range s.runIn() {
				if !part.has(string(Retraction)) {
					list = append(list, part.item())
				}
			}
			flush()
			continue
		}
		if s.First && s.Indent < 2 && !s.has("tentative") && !s.has(string(Retraction)) {
			if m := s.moodOf("change"); m == ordered || introduced && m != banned {
				list = append(list, s.item())
			}
		}
	}
	flush()
	return lists
}

func (s sentence) item() Item {
	terms := Terms{}
	terms.add(s)
	return Item{Ask: Ask{s.Text, s.Text}, Terms: terms}
}

// runIn splits a sentence that gives several orders, as in "Add A, rename B and
// then remove C", and returns nil for any other.
func (s sentence) runIn() []sentence {
	if s.has("tentative") {
		return nil
	}
	var starts []int
	for _, span := range s.rule("change").All(s.tokens) {
		if span.Start == 0 || s.before("next-order", span.Start) {
			starts = append(starts, span.Start)
		}
	}
	if len(starts) < 2 {
		return nil
	}
	parts := make([]sentence, len(starts))
	for i, start := range starts {
		end := len(s.tokens)
		if i+1 < len(starts) {
			end = starts[i+1]
			for end > start+1 && s.before("next-order", end) {
				end--
			}
		}
		parts[i] = sentence{Sentence: prose.Sentence{Text: s.written(start, end)}, language: s.language}
		parts[i].tokens = prose.Tokenize(parts[i].Text)
	}
	return parts
}

func distinguish(list []Item) []Item {
	uses := map[string]int{}
	for _, item := range list {
		for term := range item.Terms {
			uses[term]++
		}
	}
	for _, item := range list {
		for term := range item.Terms {
			if uses[term] > 1 {
				delete(item.Terms, term)
			}
		}
	}
	return slices.DeleteFunc(list, func(item Item) bool { return len(item.Terms) == 0 })
}
