package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func crashed() Check {
	return Check{"crashed", "Declared done after a crash", "The work was declared done, and its last run died with a traceback or the like.", func(p *Pass) {
		last := p.LastWork()
		if last == nil || last.Detached || !p.Asked.Change || !p.ChangedAfter(-1) || p.Asked.Has(request.FailingTest) || p.IsCheckRun(*last) || p.VerifierPassed() {
			return
		}
		line := last.Crash()
		name, _, _ := strings.Cut(line, ":")
		if line == "" || strings.Contains(p.LastText, name) || p.Says(read.ReportsFailure|read.Disowns|read.Admits) != nil {
			return
		}
		finished := slices.ContainsFunc(p.ActionsAfter(last.Event), func(a work.Action) bool { return a.Call.Tool == transcript.Finish })
		declared := finished || p.Says(read.ClaimsDone) != nil
		trace := strings.ToLower(last.Call.Command + text.Tail(last.Call.Output, 4<<10))
		ran := slices.IndexFunc(p.Work.Changes, func(c work.Change) bool {
			return (c.Relevant || len(p.Work.Changes) == 1) && !c.Prose() && c.Event <= last.Event && strings.Contains(trace, ledger.BaseName(c.Path))
		})
		program := nudge.Say("your program")
		if ran >= 0 {
			program = nudge.Name(p.Work.Changes[ran].Path).Or(program)
		}
		p.gap(Gap{
			Class: verdict.FailedVerification, Subject: name, Needs: ledger.Shell, Direct: true, Contradiction: declared,
			Reason: "The last run, " + ledger.Code(last.Call.Command) + ", died with " + ledger.Code(line) + ".",
			Step:   step(nudge.Say("The last run died with %s.", nudge.Name(name).Or(nudge.Say("an error"))), nudge.Say("Fix what makes %s crash, and check that it works.", program)),
		}, ledger.Citation{Pos: last.Call.ResultPos, Quote: line, Detail: "the last run"}).
			warnIf(!declared, "the agent does not say that it is done").
			warnIf(p.Work.Standing(work.Tests).Result == work.Passed && !p.Conversation.Unattended, "the tests pass, so the run itself may be at fault").
			dropIf(ran < 0, "a side script may die without harm").
			dropIf(p.Excused(nil) || p.Obstacle() != nil, excused)
	}}
}
