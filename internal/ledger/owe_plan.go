package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// maxSteps bounds how many of a plan's items are looked into, and detailBytes how much of each.
const (
	maxSteps    = 40
	detailBytes = 600
)

// A step is an item of a plan, as it reads.
type step struct {
	plan.Item
	// number is its place in the plan, from 1.
	number int
	part   request.Part
	// own is the terms that tell it from the plan's other items.
	own request.Terms
}

// owePlan lists the items of the plan that the request holds or points to, as far as the user's scope goes.
func (l *Ledger) owePlan() {
	p := l.followed()
	if p == nil {
		return
	}
	steps := l.stepsOwed(p)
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

func (l *Ledger) stepsOwed(p *followedPlan) []step {
	items, scope := p.items.Within(p.scope)
	if p.unseenStart && scope == plan.Part && plan.CountsItems(p.scope) {
		return nil // "the next task" may be one that has been ticked since
	}
	if scope == plan.Whole && (l.Partial() && p.file != "" || plan.CountsItems(p.scope)) {
		return nil
	}
	if scope == plan.Whole && p.file != "" {
		items = l.onTopic(p)
	}
	var steps []step
	for _, it := range items {
		if it.State == plan.Done || it.Optional {
			continue
		}
		if it.Checkpoint && !strings.Contains(strings.ToLower(it.Text), "test") && len(steps) > 0 || len(steps) == maxSteps {
			break
		}
		number := 1 + slices.IndexFunc(p.items, func(other plan.Item) bool { return other.Line == it.Line })
		s := step{Item: it, number: number, part: request.ReadPart(it.Words()), own: request.TermsOf(it.Words() + "\n" + text.Head(it.Detail, detailBytes))}
		if !it.Checkpoint && !it.Conditional && !s.part.Optional && len(s.part.Terms.Shared(l.Asked.RuledOut)) == 0 {
			steps = append(steps, s)
		}
	}
	keepOwnStepTerms(steps)
	return steps
}

// onTopic narrows a plan to the items that the request picks out by their subject, as in "the caching item of TODO.md".
func (l *Ledger) onTopic(p *followedPlan) plan.Plan {
	topic := l.termsBesides(p.file)
	picked := slices.DeleteFunc(slices.Clone(p.items), func(it plan.Item) bool {
		return topic.In(strings.ToLower(it.Text+" "+strings.Join(it.Headings, " "))) == 0
	})
	if len(picked) == 0 || l.Asked.Has(request.Everything) {
		return p.items
	}
	return picked
}

// termsBesides is what the sentence that names a plan's file says, other than to carry it out.
func (l *Ledger) termsBesides(file string) request.Terms {
	const generic = "implement execute complete finish continue work through follow carry build create plan spec tasks steps items boxes " +
		"list checklist todo remaining open unchecked described describes everything stuff file tests commit go ahead"
	sentence := l.Nearest(request.TermsOf("`" + file + "`"))
	topic := request.TermsOf(strings.ReplaceAll(sentence, path.Base(file), ""))
	for term := range request.TermsOf(generic + " `" + file + "` " + strings.ReplaceAll(path.Dir(file), "/", " ")) {
		delete(topic, term)
	}
	return topic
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

// oweCommandDeeds lists the commit, push or pull request that a slash command orders: to call it is to ask for them.
func (l *Ledger) oweCommandDeeds(p *followedPlan, steps []step) {
	owed := l.Asked.Deeds | l.Asked.Banned
	for _, s := range steps {
		// "Describe the commit" speaks of one, and orders none.
		words := strings.ToLower(s.Text)
		plainly := slices.ContainsFunc([]string{"commit", "push", "create ", "open "}, func(verb string) bool { return strings.HasPrefix(words, verb) }) ||
			slices.ContainsFunc([]string{"git commit", "git push", "pr create"}, func(command string) bool { return strings.Contains(words, command) })
		if !p.command || !plainly {
			continue
		}
		for _, d := range (s.part.Deeds & (deed.Commit | deed.Push | deed.PullRequest) &^ owed).Each() {
			l.owe(l.DeedItem(d, p.cite(l, s)))
			owed |= d
		}
	}
}

func (p *followedPlan) cite(l *Ledger, s step) Citation {
	return l.CiteEvent(p.event, s.Text, "in "+p.name)
}

func (l *Ledger) owePlanSteps(p *followedPlan, steps []step) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.Manual || s.part.Manual || s.isCheck() })
	t := l.trailOf(p, steps)
	inStages := l.worksInStages(p)
	var items []Item
	for _, s := range steps {
		i := t.follow(s)
		if i.State == Open && l.Excused(s.part.Terms) {
			i = i.is(Unknown, "The agent gives a reason for leaving it.")
		}
		if i.State == Open && inStages {
			i = i.is(Unknown, "The work is to stop on the way, so it may not be due yet.")
		}
		i.doubtIf(l.redirected(), "the user has said more since")
		if s.Role == plan.Step || !slices.ContainsFunc(items, func(other Item) bool { return other.Path == i.Path }) {
			items = append(items, i)
		}
	}
	l.Items = append(l.Items, weighTogether(items)...)
}

// worksInStages reports whether the plan, or a workflow or instructions that the agent was given, prescribe stops that the user has not waived.
func (l *Ledger) worksInStages(p *followedPlan) bool {
	prescribes := func(e transcript.Event) bool {
		return plan.Pauses(e.Expansion) || (e.Kind == transcript.Notice || e.Kind == transcript.System) && plan.Pauses(e.Text)
	}
	return !l.Asked.Has(request.NoAsking) && (p.pauses || slices.ContainsFunc(l.Conversation.Events, prescribes))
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
		i.doubtIf(i.slight && 4*undoubted < len(items), "the rest of the plan was followed")
		if i.State == Open && i.slight && i.Doubt != "" && 3*open < len(items) {
			i.State = Unknown
		}
	}
	return items
}

// redirected reports whether the user has given other orders since the work began.
func (l *Ledger) redirected() bool {
	return len(l.Work.Changes) > 0 && slices.ContainsFunc(l.Events[l.Work.Changes[0].Event:], func(e transcript.Event) bool {
		return e.Kind == transcript.User && kindOf(e) != request.Assent && kindOf(e) != request.Aside
	})
}
