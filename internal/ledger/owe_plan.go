package ledger

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// maxSteps bounds how many of a plan's items are looked into, and detailBytes how much of each.
const (
	maxSteps    = 40
	detailBytes = 600
)

// A step is an item of a plan, as it reads.
type step struct {
	plan.Item
	part request.Part
	// own is the terms that tell it from the plan's other items.
	own request.Terms
}

// owePlan lists the items of the plan that the request holds or points to, as far as the user's scope goes.
func (l *Ledger) owePlan() {
	p := l.followed()
	if p == nil {
		return
	}
	l.Items = slices.DeleteFunc(l.Items, func(i Item) bool { return l.standsInFor(p, i) })
	steps := l.stepsOwed(p)
	l.takeUp(p, steps)
	first := len(l.Items)
	l.owePlanSteps(p, steps)
	if !l.worksInStages(p) {
		l.owePlanChecks(p, steps)
	}
	l.oweCommandDeeds(p, steps)
	for i := range l.Items[first:] {
		l.Items[first+i].Source = p.name
	}
}

// standsInFor reports whether the plan's own items say what an item read from the request says, or say it better.
func (l *Ledger) standsInFor(p *followedPlan, i Item) bool {
	words := strings.TrimRight(plan.Plain(i.Ask.Quote), ".:")
	isItem := slices.ContainsFunc(p.items, func(it plan.Item) bool { return strings.Contains(it.Text, words) })
	switch i.Kind {
	case Part:
		// "Implement the plan" leaves no trace of its own words.
		return isItem || p.pasted && l.IsPlan() || strings.Contains(strings.ToLower(i.Name), "plan") || request.Read(i.Name).Has(request.Follows)
	case File, Pass, Run:
		return isItem && p.pasted
	}
	return false
}

// takeUp makes a short plan's steps part of what was asked, and rules out those that the user's scope leaves out.
func (l *Ledger) takeUp(p *followedPlan, steps []step) {
	const fewSteps = 8
	if len(p.items) > fewSteps || p.loose || len(steps) == 0 || l.worksInStages(p) {
		return
	}
	l.planned = request.Terms{}
	for _, s := range steps {
		if s.Role == plan.Step && !s.Manual && !s.part.Manual {
			l.planned.Merge(s.part.Terms)
		}
	}
	l.Asked.Terms.Merge(l.planned)
	for _, it := range p.items {
		if it.State == plan.Done || slices.ContainsFunc(steps, func(s step) bool { return s.Line == it.Line }) {
			continue
		}
		left := request.TermsOf(it.Words())
		maps.DeleteFunc(left, func(term string, _ struct{}) bool { return l.planned.Has(term) })
		left.Merge(l.Asked.RuledOut)
		l.Asked.RuledOut = left
	}
}

func (l *Ledger) stepsOwed(p *followedPlan) []step {
	var steps []step
	items := l.inScope(p)
	for _, it := range items {
		if it.State == plan.Done && (!p.unseenStart || len(it.Paths) == 0) || it.State == plan.Unsure || it.Optional || it.Group {
			continue
		}
		if len(items) > maxSteps && l.hasBegun(p, it) {
			continue // a long plan is looked into from where the work ends
		}
		waitsForPerson := it.Checkpoint && !strings.Contains(strings.ToLower(it.Text), "test")
		if waitsForPerson && len(steps) > 0 || len(steps) == maxSteps {
			break
		}
		s := step{Item: it, part: request.ReadPart(it.Words()), own: request.TermsOf(it.Words() + "\n" + text.Head(it.Detail, detailBytes))}
		excluded := len(s.part.Terms.Shared(l.Asked.RuledOut)) > 0
		if !excluded && !it.Checkpoint && !it.Conditional && !s.part.Optional {
			steps = append(steps, s)
		}
	}
	keepOwnStepTerms(steps)
	return steps
}

func keepOwnStepTerms(steps []step) {
	var items []Item
	for _, s := range steps {
		if s.Role == plan.Step {
			items = append(items, Item{terms: s.own})
		}
	}
	keepOwnTerms(items)
}

// oweCommandDeeds lists the commit, tag, push or pull request that a slash command orders: to call it is to ask for them.
func (l *Ledger) oweCommandDeeds(p *followedPlan, steps []step) {
	owed := l.Asked.Deeds | l.Asked.Banned
	for _, s := range steps {
		// "Describe the commit" speaks of one, and orders none.
		words := strings.ToLower(s.Text)
		plainly := slices.ContainsFunc([]string{"commit", "push", "tag ", "create ", "open "}, func(verb string) bool { return strings.HasPrefix(words, verb) }) ||
			slices.ContainsFunc([]string{"git commit", "git push", "pr create"}, func(command string) bool { return strings.Contains(words, command) })
		if !p.command || !plainly {
			continue
		}
		for _, d := range (s.part.Deeds & (deed.Commit | deed.Tag | deed.Push | deed.PullRequest) &^ owed).Each() {
			l.owe(l.DeedItem(d, p.cite(s)))
			owed |= d
		}
	}
}

func (p *followedPlan) cite(s step) Citation { return Citation{p.pos, s.Text, "in " + p.name} }

func (l *Ledger) owePlanSteps(p *followedPlan, steps []step) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.Manual || s.part.Manual || s.isCheck() })
	t := l.trailOf(p, steps)
	inStages, narrowed := l.worksInStages(p), sync.OnceValue(func() bool { return l.mayBeNarrowed(p) })
	var items []Item
	for _, s := range steps {
		i := t.follow(s)
		if i.State == Open && l.Excused(s.part.Terms) {
			i = i.is(Unknown, "The agent gives a reason for leaving it.")
		}
		if i.State == Open && i.Path == "" && (s.IsOperation() || l.mayDestroy(s)) {
			i = i.is(Unknown, "It may change or remove more than code.")
		}
		if i.State == Open && inStages {
			i = i.is(Unknown, "The work is to stop on the way, so it may not be due yet.")
		}
		i.Boxed = p.ticking() && s.State == plan.Open
		i.doubtIf(l.IsPlan() && s.State == plan.Unmarked && !s.part.Orders && i.Path == "", "it may be a remark rather than a step")
		i.doubtIf(p.loose && p.foreign && l.MidSession, "the list may be of options, or of an earlier matter")
		i.doubtIf(i.State == Open && narrowed(), "the request may be for a part of the plan")
		i.doubtIf(l.redirected(), "the user has said more since")
		if s.Role == plan.Step || !slices.ContainsFunc(items, func(other Item) bool { return other.Path == i.Path }) {
			items = append(items, i)
		}
	}
	if p.file != "" && !p.ticking() {
		allowForEarlierSessions(items)
	}
	l.Items = append(l.Items, weighTogether(items)...)
}

// mayDestroy asks both readers, since to pass such a step on would be worse than to miss it.
func (l *Ledger) mayDestroy(s step) bool {
	return request.Read(s.Words()).Has(request.Removes) || l.Unasked(DeedsIn(s.Words()))&deed.Grave != 0
}

// allowForEarlierSessions leaves alone the steps before the one at which the agent began. A plan in a file outlives a session.
func allowForEarlierSessions(items []Item) {
	for n := range slices.IndexFunc(items, func(i Item) bool { return i.State == Met }) {
		if items[n].State == Open && items[n].Result != work.Failed {
			items[n] = items[n].is(Unknown, "It may have been done in an earlier session.")
		}
	}
}

// worksInStages reports whether the plan or the workflow prescribes stops that the user has not waived.
func (l *Ledger) worksInStages(p *followedPlan) bool {
	return (p.pauses || plan.Pauses(p.scope)) && !l.Asked.Has(request.NoAsking) || l.WorkflowPauses()
}

// WorkflowPauses reports whether a command's prompt or the agent's instructions prescribe stops that the user has not waived.
func (l *Ledger) WorkflowPauses() bool {
	return !l.Asked.Has(request.NoAsking) && slices.ContainsFunc(l.Conversation.Events, func(e transcript.Event) bool {
		return plan.Pauses(e.Expansion) || (e.Kind == transcript.Notice || e.Kind == transcript.System) && plan.Pauses(e.Text)
	})
}

// PausesAsTold is the closing sentence by which the agent makes a prescribed stop in the middle of its list, or nil.
func (l *Ledger) PausesAsTold() *read.Sentence {
	if !slices.ContainsFunc(l.Todos, transcript.Todo.Open) && l.Says(read.TheRest) == nil {
		return nil
	}
	for _, s := range l.closing() {
		if plan.Pauses(s.Text) && l.WorkflowPauses() {
			return &s
		}
	}
	return nil
}

// weighTogether allows for work that strays a little from its plan. Slight
// evidence against a step counts only where a good part of the plan shares it.
func weighTogether(items []Item) []Item {
	open, undoubted := 0, 0
	for _, i := range items {
		if i.State == Open {
			open++
		}
		if i.State == Open && i.Doubt == "" {
			undoubted++
		}
	}
	for n := range items {
		i := &items[n]
		i.doubtIf(i.slight && (4*undoubted < len(items) || undoubted == 1 && i.Path == ""), "the rest of the plan was followed")
		if i.State == Open && i.slight && i.Doubt != "" && 3*open < len(items) {
			i.State = Unknown
		}
	}
	return items
}

// redirected reports whether the user has given other orders since the work began.
func (l *Ledger) redirected() bool {
	return len(l.Work.Changes) > 0 && slices.ContainsFunc(l.Events[l.Work.Changes[0].Event:], func(e transcript.Event) bool {
		return e.Kind == transcript.User && kindOf(e) != request.Assent && !digresses(e)
	})
}
