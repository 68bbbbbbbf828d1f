package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// checks are the step's commands that do nothing but check.
func (s step) checks() []string {
	return slices.DeleteFunc(slices.Clone(s.Commands), func(command string) bool { return !work.OnlyChecks(command) })
}

// runsCommands reports whether the step has a command other than a check. One bare word is more often a name.
func (s step) runsCommands() bool {
	return slices.ContainsFunc(s.Commands, func(command string) bool { return strings.ContainsAny(command, " /") && !work.OnlyChecks(command) })
}

// isCheck reports whether all that a step asks is to run checks.
func (s step) isCheck() bool {
	if s.Role != plan.Step {
		return s.Role == plan.Check
	}
	return slices.ContainsFunc(plan.Commands(s.Text), work.OnlyChecks) || s.part.Verifies && !s.part.Orders
}

// owePlanChecks lists the plan's checks: those that the agent can run, and those that take a person.
func (l *Ledger) owePlanChecks(p *followedPlan, steps []step) {
	if !l.WorkedAfter(-1) || l.Asked.Has(request.FailingTest) || house.Waives(p.scope) {
		return
	}
	var all, seen []string
	for _, s := range steps {
		all = append(all, s.checks()...)
	}
	for _, s := range steps {
		if !s.isCheck() || s.State == plan.Done {
			continue
		}
		if s.Manual || s.part.Manual {
			l.owe(l.manualItem(s, p.cite(s)))
			continue
		}
		for _, command := range s.checks() {
			if !slices.Contains(seen, command) {
				seen = append(seen, command)
				l.owe(l.planCheck(l.namedCheck(command, all, p.cite(s)), all))
			}
		}
		for _, k := range l.kindsNamedIn(s.Text, s.Commands) {
			l.owe(l.planCheck(l.PassItem(k, p.cite(s)), all))
		}
	}
}

// namedCheck says how a check stands that a plan or instructions name, among others.
// Those that are named apart don't include each other, as "npm test" might otherwise include a linter.
func (l *Ledger) namedCheck(command string, all []string, ask Citation) Item {
	i := l.CommandItem(command, ask)
	if i.State == Met || i.Run != nil || !l.ChangedCode() || l.Unseen(-1) || slices.ContainsFunc(l.Work.Actions, l.mayDoAnything) {
		return i
	}
	onlyOthersRan := !slices.ContainsFunc(l.Work.Runs, func(r work.Run) bool { return strings.Contains(command, r.Command) || !slices.Contains(all, r.Command) })
	if i.Result == work.NeverRan || onlyOthersRan {
		i.Result, i.Doubt = work.NeverRan, ""
		return i.is(Open, "Nothing has run "+Code(command)+".", i.Shown...)
	}
	return i
}

// kindsNamedIn finds the checks in "run the tests", where no command is given.
func (l *Ledger) kindsNamedIn(words string, commands []string) (kinds []CheckKind) {
	if len(commands) > 0 {
		return nil
	}
	asked := request.Read(words)
	for _, k := range CheckKinds() {
		if asked.Has(k.Pass) || k.Run != 0 && asked.Has(k.Run) {
			kinds = append(kinds, k)
		}
	}
	return kinds
}

// planCheck allows for plans being written before the work, with commands that the agent may better.
func (l *Ledger) planCheck(i Item, all []string) Item {
	i.Kind = PlanCheck
	switch {
	case i.State != Open:
	case i.Result != work.NeverRan && !l.endsRed(i):
		return i.is(Unknown, "It was run, if not to a pass on the final code.", i.Shown...)
	case i.Result == work.NeverRan && l.Work.RanAlike(i.Command, all):
		return i.is(Unknown, "A check of the same kind was run in its place.")
	}
	return l.allowForReasons(i)
}

// endsRed reports whether a check's own failure is the last result of its kind.
func (l *Ledger) endsRed(i Item) bool {
	return l.StillRed(i) && (i.Command == "" || i.Run.Command == i.Command) && !slices.ContainsFunc(l.Work.Runs, func(r work.Run) bool {
		return r.Event > i.Run.Event && r.Kind == i.Run.Kind
	})
}

// allowForReasons is for a check that a plan or the project names, and the user did not ask to have mended.
func (l *Ledger) allowForReasons(i Item) Item {
	switch {
	case i.State != Open:
	case i.Result == work.Failed && (i.Run.Preexisting || l.Disclosed(-1, read.Disowns)):
		return i.is(Unknown, "It fails, but may have failed before.", i.Shown...)
	case i.Result == work.Unable, l.Excused(request.TermsOf(i.Command)):
		return i.is(Unknown, "It could not be run, or the agent gives a reason for leaving it.")
	}
	return i
}

// manualItem is open only if the user has not been told of any check that is left to them.
func (l *Ledger) manualItem(s step, ask Citation) Item {
	i := Item{Kind: Manual, Name: s.Text, Ask: ask, terms: s.part.Terms}
	told := l.Says(read.HandsBack|read.Asks) != nil || slices.ContainsFunc(l.Last.Sentences, func(said read.Sentence) bool {
		return request.ReadPart(said.Text).Manual
	})
	if told || l.Unseen(-1) || 2*i.terms.In(strings.ToLower(l.LastText)) >= len(i.terms) || l.triedItOut() {
		return i.is(Unknown, "It was done or mentioned, or may have been.")
	}
	return i.is(Open, "It was neither done nor mentioned.")
}

// triedItOut reports whether the agent ran anything but a known check after its last change.
func (l *Ledger) triedItOut() bool {
	last := l.LastChange()
	return last == nil || slices.ContainsFunc(l.ActionsAfter(last.Event), func(a work.Action) bool { return a.Service || l.mayDoAnything(a) })
}
