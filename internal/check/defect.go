package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func defect() Check {
	return Check{"defect", "Left a defect that it named", "The agent named a fault in its own work, in a message or its reasoning, and changed nothing afterwards.", func(p *Pass) {
		if !p.Asked.Change || p.Partial() || p.Asked.Has(request.FailingTest) || p.amidMuch() && !p.SmallJob() {
			return
		}
		s, event := p.UntouchedDefect()
		if s == nil {
			return
		}
		m := p.Mention(s)
		ownFile := slices.ContainsFunc(p.Work.Changes, func(c work.Change) bool { return m.Terms.Has(ledger.BaseName(c.Path)) })
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: s.Text, Needs: ledger.Writing,
			Reason: "The agent named a defect in its own work, and changed nothing afterwards: " + ledger.Quoted(s.Text) + ".",
			Step: step(nudge.Say("You noticed a defect in your own work, and it is still there."),
				nudge.Say("Fix the defect that you noticed after your last change to %s.", fileName(p.LastChange().Path))),
		}, p.CiteEvent(event, s.Text, "named, and not touched since")).
			warnIf(!p.SmallJob(), bigJob).
			warnIf(s.Odds(read.Defect) < 0.8, unclear).
			dropIf(p.WorkedAfter(event), "later work may have settled it").
			dropIf(m.Terms.NamesFile() && !ownFile, "it is about a file that the agent did not change").
			dropIf(p.Message(event).Find(read.Disowns) != nil || p.Excused(m.Terms), excused)
	}}
}
