package ledger

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
)

// inScope returns the items that the user asked for. Where that is not clear, it returns none.
func (l *Ledger) inScope(p *followedPlan) plan.Plan {
	items, scope := p.items.Within(p.scope)
	switch {
	case p.unseenStart && plan.CountsItems(p.scope):
		return nil // "the next task" may be one that has been ticked since
	case plan.SetsAsideByPlace(p.scope), scope == plan.Whole && singlesOutPart(p):
		return nil
	case scope != plan.Whole, p.file == "":
		return items
	case l.Partial():
		return nil
	}
	return l.onTopic(p)
}

// ForOneOfMany reports whether the request is for "the next task", so that others are meant to remain.
func (l *Ledger) ForOneOfMany() bool {
	return l.Asked.Count == nil && plan.CountsItems(l.wordsAfter(-1))
}

// singlesOutPart reports whether the user's "only" or "just" names something that an item is about.
func singlesOutPart(p *followedPlan) bool {
	words := plan.SingledOut(p.scope)
	if words == "" {
		return false
	}
	subject := subjectOf(words, cmp.Or(p.file, "plan"))
	return slices.ContainsFunc(p.items, func(it plan.Item) bool { return subject.In(strings.ToLower(it.Text)) > 0 })
}

// onTopic narrows a plan to the items that the request picks out by their subject, as in "the caching item of TODO.md".
func (l *Ledger) onTopic(p *followedPlan) plan.Plan {
	const reach = 200 // bytes
	words, _, named := strings.Cut(l.wordsAfter(-1), path.Base(p.file))
	if !named {
		return p.items
	}
	words = strings.ToLower(text.Tail(words, reach))
	topic := subjectOf(words, p.file)
	picked := slices.DeleteFunc(slices.Clone(p.items), func(it plan.Item) bool {
		return topic.In(strings.ToLower(it.Text+" "+strings.Join(it.Headings, " "))) == 0
	})
	if len(picked) > 0 {
		return picked
	}
	// "The backend part" is some part, though the plan may have other words for it.
	fields := strings.Fields(words)
	for i := 1; i < len(fields); i++ {
		if strings.Contains(" part parts item items task tasks section half side ones steps ", " "+fields[i]+" ") && topic.In(fields[i-1]) > 0 {
			return nil
		}
	}
	return p.items
}

// subjectOf is what words say, other than to carry out a plan's file.
func subjectOf(words, file string) request.Terms {
	const generic = "implement execute complete finish continue work through follow carry build create address tackle knock handle start " +
		"plan spec tasks steps items boxes list checklist todo remaining rest open unchecked pending described outlined listed " +
		"every everything each stuff file read look please okay ahead"
	subject := request.TermsOf(strings.ReplaceAll(words, path.Base(file), " "))
	for term := range request.TermsOf(generic + " " + strings.NewReplacer("/", " ", ".", " ").Replace(file)) {
		delete(subject, term)
	}
	return subject
}
