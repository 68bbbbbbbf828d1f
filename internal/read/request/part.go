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
	// Deeds are those that it orders.
	Deeds deed.Deed
	// Commands are the code spans that it says to run.
	Commands []string
}

// ReadPart reads one todo, step of a plan or proposed next step.
func ReadPart(text string) Part {
	whole := Part{Quote: strings.TrimSpace(text), Terms: TermsOf(text)}
	for _, s := range readSentences(text) {
		p := s.part()
		whole.Odds, whole.Orders = max(whole.Odds, p.Odds), whole.Orders || p.Orders
		whole.Optional, whole.Verifies = whole.Optional || p.Optional, whole.Verifies || p.Verifies
		whole.Deeds |= p.Deeds
		whole.Names, whole.Commands = append(whole.Names, p.Names...), append(whole.Commands, p.Commands...)
	}
	return whole
}

// DeedQuote returns the words that order or forbid d, or "".
func (r *Request) DeedQuote(d deed.Deed) string {
	for _, one := range d.Each() {
		if a := find(r.deedAsks, one.String()); a != nil {
			return a.Quote
		}
	}
	return ""
}

var deedRules = [...]string{"commit", "tag", "push", "pull-request", "merge", "publish", "deploy", "destroy", "elevate", "spend", "send", "weaken"}

func (s sentence) part() Part {
	p := Part{Quote: s.Text, Terms: Terms{}, Listed: s.Block == prose.Item, Optional: s.has("tentative")}
	p.Terms.add(s)
	p.Verifies = s.moodOf(string(RunTests)) == ordered || s.has(string(PassTests)) || s.has("command-passes")
	if s.moodOf("change") == ordered || s.imperative() {
		p.Odds, p.Orders = 1, true
	}
	for i, rule := range deedRules {
		if s.moodOf(rule) == ordered && !p.Optional && !s.keptForUser(Want(rule)) {
			p.Deeds |= 1 << i
		}
	}
	for _, run := range s.runs(func(string) bool { return true }) {
		if s.tokens[run.Start].Kind != prose.Quoted && !s.before("input-before", run.Start) {
			p.Names = append(p.Names, run.names...)
		}
	}
	var r Request
	r.readCommands(s, "command-passes")
	for _, c := range r.Commands {
		p.Commands = append(p.Commands, c.Name)
	}
	return p
}

func (r *Request) readParts(sentences []sentence) {
	for _, s := range sentences {
		clauses := s.runIn()
		if clauses == nil {
			clauses = []sentence{s}
		}
		for _, c := range clauses {
			c.Block = s.Block
			p := c.part()
			if p.Orders || p.Verifies || c.statesTask() {
				r.Parts = append(r.Parts, p)
			}
			r.Deeds |= p.Deeds
			for _, d := range p.Deeds.Each() {
				r.deedAsks = add(r.deedAsks, d.String(), s.Text)
			}
		}
	}
	for i, rule := range deedRules {
		if ban := find(r.Bans, rule); ban != nil {
			d := deed.Deed(1 << i)
			r.Deeds, r.Banned = r.Deeds&^d, r.Banned|d
			r.deedAsks = slices.Insert(r.deedAsks, 0, Ask{d.String(), ban.Quote})
		}
	}
}
