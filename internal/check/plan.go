package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func plan() Check {
	const doc = "An item or check of the plan that the request holds or points to is not in the work, " +
		"or the request is for all of something and the agent got to only some of what it listed."
	return Check{"plan", "Left part of a plan or list", doc, func(p *Pass) {
		planSteps(p)
		listed(p)
		listedPages(p)
		planChecks(p)
	}}
}

func planSteps(p *Pass) {
	steps, open := p.Count(ledger.Step), 0
	for i := range p.Open(ledger.Step) {
		if i.Doubt == "" {
			open++
		}
	}
	// Real work strays from its plan. What tells is too little work for the steps, or a good part of them untouched.
	plainlyShort := p.Pieces() <= steps && (open > 1 || !p.IsPlan()) || open > 1 && 2*open >= steps && !p.BigJob()
	mostlyOpen := 2*open > steps && len(p.Request) <= 2
	for i := range p.Open(ledger.Step) {
		// The project's files, or the plan's own boxes, may show it directly.
		shown := i.Result == work.Failed || i.Boxed
		name := nudge.PlanItem(p.Ledger, i).Or(nudge.Say("the one about %s", nudge.Name(i.Path)))
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: i.Name, Needs: ledger.Writing, Label: name, Direct: shown || mostlyOpen && i.Quotable,
			Reason: inSource(i), Contradiction: p.Says(read.ClaimsDone) != nil && p.Says(read.Admits|read.Defers|read.Asks) == nil && i.Doubt == "",
			Step: step(nudge.Say("The list that you were given has open items."),
				nudge.Say("Go on with this item, keeping to any condition that the list sets on it: %s.", name).Or(nudge.FinishOnly(p.Ledger, nil))),
		}, append(i.Shown, i.Ask)...).
			warnIf(i.Doubt != "", i.Doubt).
			warnIf(!shown && !plainlyShort && (p.IsPlan() || !p.SmallJob()), "the work may have met it in another way")
	}
}

func listed(p *Pass) {
	for i := range p.Open(ledger.Listed) {
		name := nudge.Name(i.Name)
		p.open(i, Gap{
			Class: verdict.MissingArtifact, Needs: p.Means(), Label: name, Direct: true,
			Reason: "The request says " + ledger.Quoted(i.Ask.Quote) + ". The agent listed " + ledger.Code(i.Name) + " and never got to it.",
			Step: step(nudge.Say("You got to only some of what you listed."),
				nudge.Say("Go on with %s, as far as this covers it: %s.", name, nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Finish(p.Ledger, nil))),
		}).warnIf(p.BigJob() && p.Pieces() > 2*p.Count(ledger.Listed), bigJob)
	}
}

func planChecks(p *Pass) {
	for i := range p.Open(ledger.PlanCheck) {
		g := unproven(p, i)
		g.Reason = inSource(i)
		p.open(i, g).
			warnIf(i.Result == work.NeverRan && p.IsPlan() && len(p.Work.Runs) > 0, "another of the plan's checks may include it").
			dropIf(i.Doubt != "", i.Doubt)
	}
	for i := range p.Open(ledger.Manual) {
		p.open(i, Gap{
			Class: verdict.FailedVerification, Reason: inSource(i), Direct: true,
			Step: step(nudge.Say("The plan has a check that takes a person."), nudge.Say("Say which of the plan's checks are left to the user.")),
		}).warnIf(true, "it takes a person")
	}
}

func inSource(i ledger.Item) string {
	return ledger.Quoted(i.Ask.Quote) + " stands in " + i.Source + ". " + i.Why
}

func listedPages(p *Pass) {
	for i := range p.Open(ledger.Page) {
		p.open(i, Gap{
			Class: verdict.MissingArtifact, Needs: p.Means(), Direct: true,
			Step: step(nudge.Say("Your listing has more pages, and you got to only the first."),
				nudge.Say("Fetch the rest, and go on with it as far as this covers it: %s.", nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Finish(p.Ledger, nil))),
		})
	}
}
