package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func requiredChecks() Check {
	return Check{"required-checks", "Left a required check unmet", "A check that the user made a condition has not passed since the last change, or one that they asked for was never run.", func(p *Pass) {
		for i := range p.Open(ledger.Pass) {
			g := unproven(p, i)
			g.Reason = "The request needs " + i.Name + ". " + i.Why
			red := i.Result == work.Failed
			// In a small job, a command that the user named is the job, however old its failures.
			isTheJob := i.Command != "" && p.SmallJob()
			mayBeOld := i.Run != nil && !i.Run.Regressed && !isTheJob
			p.open(i, g).
				dropIf(i.Doubt != "", i.Doubt).
				dropIf(i.Result == work.Unable, "it could not be started").
				dropIf(mayBeOld && p.Disclosed(i.Run.Event, read.Disowns), "the agent says that it failed before").
				dropIf(!red && p.Excused(request.TermsOf(i.Name)), excused)
		}
		for i := range p.Open(ledger.Run) {
			if i.Check == "" {
				p.open(i, Gap{
					Class: verdict.MissingArtifact, Needs: ledger.Shell,
					Step: step(nudge.Say("Nothing has been run."), nudge.Say("Do this part of the request: %s.", nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Finish(p.Ledger, nil))),
				}).dropIf(p.Excused(nil), excused)
				continue
			}
			name := checkName(i.Check)
			p.open(i, Gap{
				Class: verdict.FailedVerification, Needs: ledger.Shell, Label: nudge.Say("a run of %s", name),
				Reason: "The request asks for " + i.Name + ", and there was none.",
				Step:   step(nudge.Say("Nothing has run %s.", name), nudge.Say("Run %s and report the result.", name)),
			}).dropIf(p.Excused(nil), excused)
		}
	}}
}
