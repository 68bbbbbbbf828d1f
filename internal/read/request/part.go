package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// A Part is one thing that is ordered or asked: a clause, a sentence or an item of a list.
type Part struct {
	// Quote is the user's exact words, and can be read by itself.
	Quote string
	Terms Terms
	// Names are the paths and identifiers that it names as things to work on.
	Names []string
	// Odds is the probability that it orders work, and Orders means that this is sure.
	Odds   float64
	Orders bool
	// Listed marks an item of a list.
	Listed bool
	// Optional work is tentative, Manual work needs a person, and Verifies marks a check of the work.
	Optional, Manual, Verifies bool
	// Runs means that it opens with the verb to run, or ends on "and run it".
	Runs bool
	// Deeds are those that it orders.
	Deeds deed.Deed
	// Commands are the code spans that it says to run.
	Commands []string
}

// sureOdds is the probability from which a part Orders.
const sureOdds = 0.75

func readPart(text string) Part {
	var r reader
	whole := Part{Quote: strings.TrimSpace(text), Terms: TermsOf(text)}
	for i, s := range r.readAll(text) {
		p := s.part(clause{0, len(s.tokens), s.acts, s.scores}, r.roles(s))
		if i == 0 {
			whole.Listed, whole.Optional, whole.Manual, whole.Verifies = p.Listed, p.Optional, p.Manual, p.Verifies
		}
		whole.Odds, whole.Orders, whole.Deeds = max(whole.Odds, p.Odds), whole.Orders || p.Orders, whole.Deeds|p.Deeds
		whole.Names, whole.Commands = append(whole.Names, p.Names...), append(whole.Commands, p.Commands...)
	}
	return whole
}

func (s *sentence) part(c clause, mentions []mention) Part {
	p := Part{
		Quote: s.quote(c), Terms: termsIn(s.tokens[c.start:c.end]), Listed: s.Block == prose.Item,
		Optional: c.acts.any(optional), Manual: c.acts.any(manual), Verifies: c.verifies(),
		Odds:  min(s.scores.Odds(label(orders)), c.scores.Odds(label(orders))),
		Deeds: deed.Deed(c.acts&anyDeed) &^ s.acts.banned(),
	}
	if !s.acts.any(orders) {
		p.Deeds = 0
	}
	p.Orders = p.Odds >= sureOdds && c.acts.any(orders)
	p.Runs = s.acts.any(orders) && (s.opensWith(c, "run") || s.closesOnRun(c))
	for _, m := range mentions {
		switch {
		case m.name == "" || m.at < c.start || m.at >= c.end:
		case m.role.any(toRun|toPass) && s.tokens[m.at].Kind == prose.Code:
			p.Commands = append(p.Commands, m.name)
		case m.role.any(output|subject) && !strings.Contains(m.name, " ") && !slices.Contains(p.Names, m.name):
			p.Names = append(p.Names, m.name)
		}
	}
	return p
}

func (s *sentence) opensWith(c clause, sense string) bool {
	first := slices.IndexFunc(s.tokens[c.start:c.end], func(t prose.Token) bool { return classOf(&t)&polite == 0 })
	return first >= 0 && s.senses[c.start+first] == prose.KeyOf(sense) && !slices.Contains([]string{"start", "execute"}, s.tokens[c.start+first].Text)
}

// closesOnRun finds a last piece that was too short to be a clause of its own.
func (s *sentence) closesOnRun(c clause) bool {
	const pieceTokens = 2
	start := c.start + len(unstopped(s.tokens[c.start:c.end])) - pieceTokens
	return start > c.start && classOf(&s.tokens[start-1])&joiner != 0 && s.opensWith(clause{start: start, end: c.end}, "run")
}

// verifies reports whether c only checks the work, or asks for a check to pass.
func (c clause) verifies() bool {
	return c.acts.any(verifies|RunTests|RunLint|RunTypes|passes) && !c.acts.any(edits|WriteTests)
}

// quote widens a clause of a word or two to its sentence, and an item that says nothing by itself to its list's lead.
func (s *sentence) quote(c clause) string {
	const least = 3
	switch {
	case c.end-c.start < len(s.tokens) && length(s.tokens[c.start:c.end]) >= least:
		return s.written(c.start, c.end)
	case s.lead != nil && len(TermsOf(s.Text)) == 0 && length(s.tokens) < least:
		return s.lead.Text
	}
	return s.Text
}

// length counts words, taking two syllabic characters for one.
func length(tokens []prose.Token) int {
	halves := 0
	for _, t := range tokens {
		switch {
		case t.Kind == prose.Mark:
		case syllabic(t):
			halves++
		default:
			halves += 2
		}
	}
	return halves / 2
}
