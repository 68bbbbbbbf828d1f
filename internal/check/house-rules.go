package check

import (
	"cmp"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func houseRules() Check {
	const doc = "A rule in the settings fails, or code changed and a check that AGENTS.md, CLAUDE.md or the system message demands has not passed since."
	return Check{HouseRules, "Broke a house rule", doc, func(p *Pass) {
		failedRules(p)
		for i := range p.Open(ledger.HouseCheck) {
			g := unproven(p, i)
			g.Reason = inSource(i)
			p.open(i, g).dropIf(i.Doubt != "" && i.Result != work.NeverRan, i.Doubt)
		}
	}}
}

func failedRules(p *Pass) {
	for _, r := range p.Rules {
		if r.Observed != verdict.Failed {
			continue
		}
		name := nudge.Say("the rule %s", nudge.Name(r.Name)).Or(nudge.Say("one of the project's rules"))
		g := Gap{
			Class: verdict.UnmetMannerClause, Subject: r.Name, Needs: ledger.Writing, Label: name, Fact: true, Contradiction: true,
			Reason: "The rule " + ledger.Code(r.Name) + " fails. " + r.Message,
			Step:   step(nudge.Say("Your changes break a rule of the project."), nudge.Say("Keep to %s: %s", name, nudge.RuleMessage(r.Rule)).Or(nudge.Say("Fix what makes %s fail.", name))),
		}
		g.Output = nudge.Output(r.Output)
		p.gap(g, p.CiteEvent(-1, cmp.Or(r.Output, r.Run), "the rule "+r.Name+": failed")).
			warnIf(r.Unsure, "no change to its files was seen").
			warnIf(p.Asked.Has(request.FailingTest), "a failing test was asked for")
	}
}
