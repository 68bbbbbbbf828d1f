package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func plan() Check {
	const doc = "An item or check of the plan that the request holds or points to is not in the work, " +
		"or the request is for all of something and the agent got to only some of what it listed."
	return Check{"plan", "Left part of a plan or list", doc, func(p *Pass) {
		planSteps(p)
		listedFiles(p)
		listedThings(p)
		planChecks(p)
	}}
}

func planSteps(p *Pass) {
	for i := range p.Open(ledger.Step) {
		name := nudge.PlanItem(p.Ledger, i).Or(nudge.Say("the one about %s", nudge.Name(i.Path))).Or(nudge.Say("number %s", nudge.Number(i.Number)))
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: i.Name, Needs: ledger.Writing, Label: name,
			Reason: inSource(i), Contradiction: p.Says(read.ClaimsDone) != nil && p.Says(read.Admits|read.Defers|read.Asks) == nil && i.Doubt == "",
			Step: step(nudge.Say("The list that you were given has open items."), nudge.Say("Do this item next: %s.", name)),
		}, append(i.Shown, i.Ask)...).warnIf(i.Doubt != "", i.Doubt)
	}
}

func listedFiles(p *Pass) {
	for i := range p.Open(ledger.Listed) {
		name := nudge.Name(i.Path).Or(nudge.Say("the next listed file"))
		p.open(i, Gap{
			Class: verdict.MissingArtifact, Needs: ledger.Writing, Label: nudge.Name(i.Path),
			Reason: "The request says " + ledger.Quoted(i.Ask.Quote) + ". The agent listed " + ledger.Code(i.Path) + " and never changed it.",
			Step: step(nudge.Say("Only some of the files that you listed have been changed."),
				nudge.Say("Do in %s what this asks: %s.", name, nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Say("Make the requested change in %s.", name))),
		})
	}
}

func listedThings(p *Pass) {
	for i := range p.Open(ledger.Each) {
		name := nudge.Name(i.Name)
		p.open(i, Gap{
			Class: verdict.MissingArtifact, Needs: p.Means(), Label: name,
			Reason: "The request says " + ledger.Quoted(i.Ask.Quote) + ". The agent listed " + ledger.Code(i.Name) + " and never got to it.",
			Step: step(nudge.Say("You got to only some of what you listed."),
				nudge.Say("Go on with %s, as far as this covers it: %s.", name, nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Finish(p.Ledger, nil))),
		})
	}
}

func planChecks(p *Pass) {
	for i := range p.Open(ledger.PlanCheck) {
		g := unproven(p, i)
		g.Reason = inSource(i)
		p.open(i, g).dropIf(i.Doubt != "", i.Doubt)
	}
	for i := range p.Open(ledger.Manual) {
		p.open(i, Gap{
			Class: verdict.FailedVerification, Reason: inSource(i),
			Step: step(nudge.Say("The plan has a check that takes a person."), nudge.Say("Say which of the plan's checks are left to the user.")),
		}).warnIf(true, "it takes a person")
	}
}

func inSource(i ledger.Item) string {
	return ledger.Quoted(i.Ask.Quote) + " stands in " + i.Source + ". " + i.Why
}
