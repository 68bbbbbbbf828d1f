package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

func readRequest(text string) *Request {
	var reader reader
	sentences := reader.readAll(text)
	r := &Request{Terms: Terms{}, RuledOut: Terms{}, kind: kindOf(sentences)}
	for _, s := range sentences {
		mentions := reader.roles(s)
		r.hasNumber = r.hasNumber || length(s.tokens) > 1 && len(s.tallies()) > 0
		r.Contested |= deed.Deed(s.acts & anyDeed)
		start, parts := 0, len(r.Parts)
		for _, c := range reader.clauses(s) {
			r.addClause(s, c, mentions)
			if c.acts.any(sets) {
				start = c.start
			} else if n := len(r.Parts); n > parts {
				r.Parts[n-1].Quote = s.written(start, c.end) // "undo it" must keep its "but leave the files"
			}
		}
		if series := s.series(); series.Members != nil {
			r.Series = append(r.Series, series)
		}
	}
	for term := range r.RuledOut {
		if r.Terms.Has(term) {
			delete(r.RuledOut, term)
		}
	}
	r.Terms.Merge(r.RuledOut)
	r.Contested &= r.Banned
	r.Deeds, r.Allowed = r.Deeds&^r.Banned, r.Allowed&^r.Banned
	if r.Plain = isPlain(sentences); !r.Plain {
		r.Hedged = r.Allowed
	}
	r.Qualifies = slices.ContainsFunc(sentences, (*sentence).qualifies)
	r.Files = override(r.Files, nil, r.Protected)
	return r
}

// ReadGoal reads a goal, which is stated as a fact to bring about: "the tests pass".
func ReadGoal(text string) *Request {
	r := Read(text)
	r.Change = true
	for _, s := range split(text) {
		// The word classes let the English lead-in work for any language.
		goal := Read("Make sure "+s.Text).wants & passes
		r.want(goal, s.Text)
		r.sure |= goal
		for _, t := range s.tokens {
			if t.Kind == prose.Code && strings.Contains(t.Text, " ") {
				r.Commands = add(r.Commands, t.Text, s.Text)
			}
		}
	}
	return r
}

func (r *Request) want(w Want, quote string) {
	r.setQuotes(w&^r.wants, func(int) string { return quote })
	r.wants |= w
}

func (r *Request) addClause(s *sentence, c clause, mentions []mention) {
	p := s.part(c, mentions)
	p.Deeds = s.sureOf(p.Deeds)
	if c.acts.any(sets) {
		r.Parts = append(r.Parts, p)
	}
	// "Don't break the build" and "don't stop until it works" rule out no subject.
	if c.acts&(forbids|sets|passes|NoAsking|Everything) == forbids {
		r.RuledOut.Merge(p.Terms)
	} else {
		r.Terms.Merge(p.Terms)
	}
	r.setQuotes(Want(p.Deeds&^(r.Deeds|r.Banned)|c.acts.banned()), func(int) string { return s.Text })
	r.Allowed, r.Banned = r.Allowed|p.Deeds, r.Banned|c.acts.banned()
	r.Question = r.Question || c.acts&(asks|orders) == asks
	r.want(c.acts&wanted&^duties, s.Text)
	if c.acts.any(NoAsking) && s.score(NoAsking) > plainScore {
		r.sure |= NoAsking
	}
	owed := !c.acts.any(optional | manual)
	for _, m := range mentions {
		if c.start <= m.at && m.at < c.end {
			r.addMention(s, m, c.acts, owed)
		}
	}
	if !owed {
		return
	}
	r.want(c.acts&duties&^anyDeed, s.Text)
	r.Deeds, r.sure = r.Deeds|p.Deeds, r.sure|s.beyondDoubt(c)
	r.Edits = r.Edits || c.acts&(orders|edits) == orders|edits
	r.Change = r.Change || c.acts.any(orders) && (!c.acts.any(verifies) || c.acts.any(edits) || p.Deeds&deed.Shipping != 0)
}

func (r *Request) addMention(s *sentence, m mention, acts Want, owed bool) {
	switch {
	case m.role.any(protected) && isPath(m.name) && acts&(orders|forbids) != orders:
		r.Protected = add(r.Protected, m.name, s.Text)
	case !owed:
	case m.name == "":
		r.addNumber(s, m, acts)
	case m.role.any(only) && isPath(m.name) && !acts.any(Follows):
		r.Only = add(r.Only, m.name, s.Text)
	case m.role.any(output) && isFile(m.name) && s.mayOrder(acts) && !acts.any(Follows):
		if find(r.Files, m.name) == nil {
			r.Files = append(r.Files, Ask{Name: m.name, Quote: s.Text, Faint: s.score(orders) < 0 && (s.lead == nil || s.lead.score(orders) < 0)})
		}
		r.Change = true
	case m.role.any(toPass) && s.tokens[m.at].Kind == prose.Code && !isFile(m.name):
		r.Commands = add(r.Commands, m.name, s.Text)
	}
}

// sureOf keeps the deeds that are safe to demand or to count as permitted. A grave one takes more.
func (s *sentence) sureOf(deeds deed.Deed) (sure deed.Deed) {
	const ordered, grave = 1, 2 // scores
	for _, d := range deeds.Each() {
		if s.score(orders) > ordered && (d&deed.Grave == 0 || s.score(Want(d)) > grave) {
			sure |= d
		}
	}
	return sure
}

// plainScore is the score from which a sentence asks for something beyond doubt.
const plainScore = 1.5

// beyondDoubt is the duties of a clause that it or its sentence shows plainly.
func (s *sentence) beyondDoubt(c clause) (sure Want) {
	if s.score(orders) < 0 {
		return 0
	}
	for rest := c.acts & duties; rest != 0; rest &= rest - 1 {
		if act := label(rest); max(s.scores[act], c.scores[act]) > plainScore {
			sure |= 1 << act
		}
	}
	return sure
}

// mayOrder reports whether a clause with these acts is no question and no plain background.
func (s *sentence) mayOrder(acts Want) bool {
	listed := s.lead != nil && s.lead.score(orders) > doubtful
	return acts.any(orders) || !acts.any(asks) && (s.score(orders) > doubtful || listed)
}

func override(earlier, later, contrary []Ask) []Ask {
	earlier = slices.DeleteFunc(earlier, func(a Ask) bool { return find(contrary, a.Name) != nil })
	for _, a := range later {
		earlier = add(earlier, a.Name, a.Quote)
	}
	return earlier
}
