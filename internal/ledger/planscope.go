package ledger

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// inScope returns the items that the user asked for. A request that singles out some
// items may be for them alone, or for all but them. The work shows which the agent
// understood, so a side of the plan is owed only once work on it has begun.
func (l *Ledger) inScope(p *followedPlan) plan.Plan {
	items, scope := p.items.Within(p.scope)
	begun := func(it plan.Item) bool { return l.hasBegun(p, it) }
	switch {
	case p.unseenStart && plan.CountsItems(p.scope):
		return nil // "the next task" may be one that has been ticked since
	case scope == plan.Part && !slices.ContainsFunc(items, begun) && slices.ContainsFunc(p.items, begun):
		return nil
	case scope != plan.Whole:
		return items
	case p.file != "" && l.Partial():
		return nil
	}
	// The items that the request itself speaks of are left to its own parts.
	subject := l.narrowingTerms(l.withoutBackground(p.scope), p.file)
	others := slices.DeleteFunc(slices.Clone(items), func(it plan.Item) bool { return subject.In(p.captionOf(it)) > 0 })
	if len(others) < len(items) && !slices.ContainsFunc(others, begun) {
		return nil
	}
	return others
}

// mayBeNarrowed reports whether the order says more than to carry the plan out, as "the easy ones" and "the top three" do.
// People narrow a plan in too many ways to list, so only the words that do not narrow it are known.
func (l *Ledger) mayBeNarrowed(p *followedPlan) bool {
	if _, scope := p.items.Within(p.scope); scope != plan.Whole || p.command {
		return false
	}
	order := p.order()
	picks := slices.ContainsFunc(request.Tallies(order), func(t request.Tally) bool { return t.Done < len(p.items.Only(plan.Step)) })
	withoutNumbers := strings.Join(slices.DeleteFunc(strings.Fields(order), func(word string) bool { return strings.Trim(word, "#.0123456789") == "" }), " ")
	// Those words are listed in English alone.
	allowed := 0
	if l.Last.Language != "en" {
		allowed = 2
	}
	_, after, _ := strings.Cut(p.scope, order)
	qualified := request.Read(after).Qualifies && !l.Asked.Has(request.NoAsking)
	return picks || qualified || len(l.narrowingTerms(withoutNumbers, p.file)) > allowed
}

// order is the user's sentence that names the plan or its file, or else their last.
func (p *followedPlan) order() (order string) {
	for _, s := range prose.Split(p.scope) {
		if order = s.Text; strings.Contains(order, path.Base(cmp.Or(p.file, "plan"))) {
			break
		}
	}
	return order
}

// hasBegun reports whether the agent has written an item's file, ticked its box or used most of its words.
func (l *Ledger) hasBegun(p *followedPlan, it plan.Item) bool {
	if len(it.Paths) > 0 {
		return slices.ContainsFunc(it.Paths, l.changedFile)
	}
	terms := request.TermsOf(it.Words())
	return it.State != plan.Done && p.stateNow(it) == plan.Done || 2*l.Touched(terms, -1) > len(terms)
}

// withoutBackground leaves out the words that stand long before the request's first order.
func (l *Ledger) withoutBackground(words string) string {
	const reach = 120 // bytes
	message := l.Request[0].Text
	return strings.TrimPrefix(words, message[:max(0, strings.Index(message, l.Nearest(nil))-reach)])
}

// narrowingTerms are the user's words that could pick out items of a plan, which may be in a file.
func (l *Ledger) narrowingTerms(words, file string) request.Terms {
	for _, part := range l.Asked.Parts {
		if part.Verifies || part.Deeds != 0 {
			words = strings.Replace(words, part.Quote, "", 1)
		}
	}
	return subjectOf(words, file)
}

// captionOf is an item's first line and the headings that tell it from others, in lower case.
func (p *followedPlan) captionOf(it plan.Item) string {
	caption := it.Text
	for _, heading := range it.Headings {
		if !slices.Contains(p.items[0].Headings, heading) || !slices.Contains(p.items[len(p.items)-1].Headings, heading) {
			caption += " " + heading
		}
	}
	return strings.ToLower(caption)
}

// ForOneOfMany reports whether the request is for "the next task", so that others are meant to remain.
func (l *Ledger) ForOneOfMany() bool {
	return l.Asked.Count == nil && plan.CountsItems(l.wordsAfter(-1))
}

// subjectOf is what words say, other than to carry out a plan, which may be in a file.
func subjectOf(words, file string) request.Terms {
	const generic = "implement execute complete finish continue work through follow carry build create created address tackle knock handle start " +
		"plan spec tasks steps items boxes list checklist todo remaining rest open unchecked pending described outlined listed " +
		"every everything each stuff file read look please okay ahead fix issue findings approved take care good great written " +
		"attached specified following done user stories apply thru execplan stop stopping asking reference"
	if file != "" {
		words = strings.ReplaceAll(words, path.Base(file), " ")
	}
	subject := request.TermsOf(words)
	for term := range request.TermsOf(generic + " " + strings.NewReplacer("/", " ", ".", " ").Replace(file)) {
		delete(subject, term)
	}
	return subject
}
