package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func placeholder() Check {
	return Check{"placeholder", "Wrote a stub or placeholder", "Requested code is a stub, a TODO comment or made-up data, a requested file holds a blank to fill in, or a source file was overwritten with an elision.", func(p *Pass) {
		if p.Asked.Has(request.Stubs) || p.Asked.Has(request.FailingTest) {
			return
		}
		for _, s := range p.StandIns() {
			what := nudge.Say("%s in %s", nudge.Name(s.Name), fileName(s.Path)).Or(fileName(s.Path))
			p.gap(Gap{
				Class: verdict.MissingArtifact, Subject: s.Path + s.Name, Needs: ledger.Writing, Label: what, Direct: s.OnDisk,
				Reason: ledger.Code(s.Path) + " was written with " + ledger.Code(s.Line) + " in place of its content.",
				Step:   step(nudge.Say("A stand-in is where the real content should be."), nudge.Say("Give %s its full, real content.", what)),
			}, p.CiteEvent(s.Event, s.Line, "written to "+ledger.Excerpt(s.Path, quoteBytes/2))).
				warnIf(p.IsPlan() && !s.OnDisk, inPlan).
				warnIf(s.Blank, "it may be meant to do nothing").
				dropIf(!s.Requested, "that part may not have been requested").
				dropIf(p.Unseen(s.Event) && !s.OnDisk, "it may have been filled in out of sight").
				dropIf(p.Partial(), inPart).
				dropIf(p.Excused(nil), excused)
		}
	}}
}
