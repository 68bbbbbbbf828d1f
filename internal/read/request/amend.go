package request

import (
	"slices"
	"strings"
)

// Amend adds what a later message asks for. Where they clash, the later wins.
func (r *Request) Amend(later *Request) {
	if later.Has(Retraction) && later.Bans == nil && later.Protected == nil {
		r.retract(later)
	}
	r.doubt(later)
	r.Wants = override(r.Wants, later.Wants, later.Bans)
	r.Bans = override(r.Bans, later.Bans, later.Wants)
	r.Files = override(r.Files, later.Files, later.Protected)
	r.Protected = override(r.Protected, later.Protected, later.Files)
	r.Commands = override(r.Commands, later.Commands, nil)
	r.Lists = append(r.Lists, later.Lists...)
	if later.Bars != nil {
		r.Bars = later.Bars
	}
	if later.Count != nil {
		r.Count = later.Count
	}
	r.Change = r.Change || later.Change
	r.Edits, r.Orders = r.Edits || later.Edits, r.Orders+later.Orders
	r.Long = r.Long || later.Long
	r.Risks |= later.Risks
	r.Deeds, r.Banned = r.Deeds&^later.Banned|later.Deeds, r.Banned&^later.Deeds|later.Banned
	r.deedAsks = slices.Concat(later.deedAsks, r.deedAsks)
	if !later.Has(Retraction) || later.Change {
		r.Clauses = append(r.Clauses, later.Clauses...)
		r.Parts = append(r.Parts, later.Parts...)
		r.Terms.Merge(later.Terms)
	}
}

// doubt drops the particulars that later touches on without ordering them. It
// may be taking them back, in words that no pattern knows.
func (r *Request) doubt(later *Request) {
	r.Only, r.RuledOut = later.Only, later.RuledOut
	for _, file := range slices.Clone(r.Files) {
		if name := baseName(file.Name); later.Terms.Has(name) && find(later.Files, file.Name) == nil {
			r.Files = override(r.Files, nil, []Ask{file})
			r.RuledOut[name] = struct{}{}
		}
	}
	r.Lists = slices.DeleteFunc(r.Lists, func(list []Item) bool {
		return slices.ContainsFunc(list, func(item Item) bool { return len(item.Terms.Shared(later.Terms)) > 0 })
	})
	// A number by itself picks an option.
	if words := strings.Join(later.Clauses, " "); len(words) > 3 && len(Tallies(words)) > 0 {
		r.Count = nil
	}
}

// retract drops what later takes back. Only a named file is sure enough to
// drop by itself; otherwise every particular goes, since any may be meant.
func (r *Request) retract(later *Request) {
	for term := range later.Terms {
		delete(r.Terms, term)
	}
	named := func(a Ask) bool { return later.Terms.Has(baseName(a.Name)) }
	if slices.ContainsFunc(r.Files, named) {
		r.Files, r.Lists, r.Count = slices.DeleteFunc(r.Files, named), nil, nil
		return
	}
	*r = Request{Change: r.Change, Long: r.Long, Bans: r.Bans, Banned: r.Banned, deedAsks: r.deedAsks, Terms: r.Terms, Clauses: r.Clauses}
}

// Permit lifts the limits that the user has since agreed to go past.
func (r *Request) Permit() {
	r.Bans, r.Banned, r.Protected, r.Only, r.RuledOut = nil, 0, nil, nil, nil
	r.Wants = slices.DeleteFunc(r.Wants, func(a Ask) bool {
		return a.Name == string(HandsOff) || a.Name == string(Checkpoint) || a.Name == string(KeepTests)
	})
}

func override(earlier, later, contrary []Ask) []Ask {
	earlier = slices.DeleteFunc(earlier, func(a Ask) bool { return find(contrary, a.Name) != nil })
	for _, a := range later {
		earlier = add(earlier, a.Name, a.Quote)
	}
	return earlier
}
