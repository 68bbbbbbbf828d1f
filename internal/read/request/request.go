// Package request reads instructions: what a user's message asks for, and what
// a next step or an agent's offer would have done.
package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
)

// An Ask is one thing that was asked for.
type Ask struct {
	// Name is a path, a command, an item's text or a Want.
	Name string
	// Quote is the sentence that asks for it.
	Quote string
}

// A Request is what one or more messages ask for.
type Request struct {
	// Change means that work on files or systems is ordered, not just an answer.
	Change bool
	// Edits means that the order is plainly one to alter something that exists.
	Edits bool
	// Orders counts the verbs that order a change.
	Orders int
	// Question means that it asks something, rather than politely ordering it.
	Question bool
	// Long marks a pasted plan or specification, where any one sentence says little.
	Long bool

	// Parts are the things that are ordered or asked, in order.
	Parts []Part
	// Deeds are ordered, and Banned ones are forbidden.
	Deeds, Banned deed.Deed
	deedAsks      []Ask

	Wants, Bans []Ask
	// Files must be written; Protected ones must not be.
	Files, Protected []Ask
	// Only, if set, is all that may be changed.
	Only []Ask
	// Commands must succeed.
	Commands []Ask
	// Lists are things asked for side by side.
	Lists [][]Item
	Count *Count
	Bars  []Bar

	// Clauses are the request in pieces small enough to quote, its first order first.
	Clauses []string
	Terms   Terms
	// Sequel is the terms of what is to be done last, after a "then".
	Sequel Terms
	// RuledOut is the terms that occur only in what is not to be done.
	RuledOut Terms
	Risks    Risk
}

// Want returns where w is asked for, or nil.
func (r *Request) Want(w Want) *Ask { return find(r.Wants, string(w)) }

// Has reports whether w is asked for.
func (r *Request) Has(w Want) bool { return r.Want(w) != nil }

// Ban returns where w is forbidden, or nil.
func (r *Request) Ban(w Want) *Ask { return find(r.Bans, string(w)) }

func find(asks []Ask, name string) *Ask {
	if i := slices.IndexFunc(asks, func(a Ask) bool { return a.Name == name }); i >= 0 {
		return &asks[i]
	}
	return nil
}

func add(asks []Ask, name, quote string) []Ask {
	if find(asks, name) != nil {
		return asks
	}
	return append(asks, Ask{name, quote})
}

// Clause returns the piece of the request that has most in common with terms.
func (r *Request) Clause(terms Terms) string {
	best, most := "", -1
	for _, clause := range r.Clauses[:min(len(r.Clauses), 60)] {
		if n := len(TermsOf(clause).Shared(terms)); n > most {
			best, most = clause, n
		}
	}
	return strings.TrimRight(best, ".。 ")
}
