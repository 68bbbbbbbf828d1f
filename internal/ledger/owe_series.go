package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// oweSeries lists the things of an "a, b and c" that have no trace, where several
// others stand in the work, or in an answer that is the work, in the user's very words.
func (l *Ledger) oweSeries() {
	if !l.SmallJob() || l.WorkedAfter(-1) && !l.ChangedAfter(-1) || l.Incomplete() || l.IsPlan() || l.hasSubagent() || l.WorkedByScript() {
		return
	}
	traced := func(i Item) bool {
		return l.Touched(i.terms, -1) > 0 || !l.WorkedAfter(-1) && i.terms.In(l.Reported()) > 0
	}
	for _, series := range l.Asked.Series {
		var items []Item
		for _, member := range series.Members {
			items = append(items, Item{Kind: Part, Name: member, Path: member, Ask: l.CiteRequest(series.Quote), terms: request.TermsOf(member)})
		}
		keepOwnTerms(items)
		missing := slices.DeleteFunc(slices.Clone(items), func(i Item) bool { return len(i.terms) == 0 || traced(i) })
		found := slices.DeleteFunc(items, func(i Item) bool { return !traced(i) })
		// One edit may hold them all, some under other names. A piece of work for each shows how one would look.
		if len(found) < 2 || l.WorkedAfter(-1) && !l.haveOwnPieces(found) {
			continue
		}
		for _, i := range missing {
			listed := slices.ContainsFunc(l.Items, func(other Item) bool { return other.Path != "" && strings.Contains(i.Name, other.Path) })
			if i.terms.In(l.Reported()) == 0 && !listed {
				l.owe(i.is(Open, "The work names the others of its row, and not this one."))
			}
		}
	}
}

// haveOwnPieces reports whether the items' traces lie in more than one piece of work.
func (l *Ledger) haveOwnPieces(items []Item) bool {
	events := map[int]bool{}
	for _, i := range items {
		latest := -1
		for term := range i.terms {
			latest = max(latest, l.traces().last(term))
		}
		events[latest] = true
	}
	return len(events) > 1
}
