package request

import "slices"

// Amend adds what a later message asks for. Where they clash, the later wins.
func (r *Request) Amend(later *Request) {
	if later.Has(Retraction) && later.Banned == 0 && later.Protected == nil {
		r.retract(later)
	}
	r.doubt(later)
	r.setQuotes(later.wants|Want(later.Allowed|later.Banned), func(label int) string { return later.quotes[label] })
	r.wants, r.sure = r.wants|later.wants, r.sure|later.sure
	if later.Qualifies {
		r.Hedged, r.Plain = r.Allowed, false
	}
	r.Hedged = r.Hedged&^later.Allowed | later.Hedged
	r.Deeds, r.Allowed = r.Deeds&^later.Banned|later.Deeds, r.Allowed&^later.Banned|later.Allowed
	r.Banned = r.Banned&^later.Allowed | later.Banned
	r.Files = override(r.Files, later.Files, later.Protected)
	r.Protected = override(r.Protected, later.Protected, later.Files)
	r.Commands = override(r.Commands, later.Commands, nil)
	if later.Bars != nil {
		r.Bars = later.Bars
	}
	if later.Count != nil {
		r.Count = later.Count
	}
	r.Change, r.Edits = r.Change || later.Change, r.Edits || later.Edits
	if !later.Has(Retraction) || later.Change {
		r.Parts = append(r.Parts, later.Parts...)
		r.Terms.Merge(later.Terms)
	}
}

// doubt drops the particulars that later touches on without ordering them. It
// may be taking them back, in words that the model does not know.
func (r *Request) doubt(later *Request) {
	r.Only, r.RuledOut = later.Only, later.RuledOut
	if len(later.Terms) > 0 {
		r.Series = later.Series
	}
	for _, file := range slices.Clone(r.Files) {
		if name := baseName(file.Name); later.Terms.Has(name) && find(later.Files, file.Name) == nil {
			r.Files = override(r.Files, nil, []Ask{file})
			r.RuledOut[name] = struct{}{}
		}
	}
	for i := range r.Parts {
		p := &r.Parts[i]
		p.Optional = p.Optional || p.Deeds&later.Banned != 0 || len(p.Terms.Shared(later.RuledOut)) > 0
	}
	if later.hasNumber {
		r.Count = nil
	}
}

// retract drops what later takes back. Only a named file is sure enough to
// drop by itself; otherwise every particular lapses, since any may be meant.
func (r *Request) retract(later *Request) {
	for term := range later.Terms {
		delete(r.Terms, term)
	}
	named := func(a Ask) bool { return later.Terms.Has(baseName(a.Name)) }
	namesFile := slices.ContainsFunc(r.Files, named)
	for i := range r.Parts {
		p := &r.Parts[i]
		p.Optional = p.Optional || !namesFile || len(p.Terms.Shared(later.Terms)) > 0
	}
	if namesFile {
		r.Files, r.Count = slices.DeleteFunc(r.Files, named), nil
		return
	}
	*r = Request{Change: r.Change, Banned: r.Banned, quotes: r.quotes, Terms: r.Terms, Parts: r.Parts}
}

// Permit lifts the limits that the user has since agreed to go past.
func (r *Request) Permit() {
	r.Banned, r.Protected, r.Only, r.RuledOut = 0, nil, nil, nil
	r.wants &^= HandsOff | Checkpoint | KeepTests
}
