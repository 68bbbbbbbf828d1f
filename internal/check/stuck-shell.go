package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func stuckShell() Check {
	return Check{"stuck-shell", "Left the shell stuck", "The terminal is at a continuation prompt or inside another program, so what was typed since has not run.", func(p *Pass) {
		if a := p.Work.Stuck; a != nil {
			p.gap(Gap{
				Class: verdict.MissingArtifact, Subject: "continuation prompt", Needs: ledger.Shell, Direct: true,
				Reason: "The terminal is not at the shell's prompt, so what was typed since has not run.",
				Step: step(nudge.Say("The terminal is waiting at a continuation prompt or inside another program, so the commands typed since have not run."),
					nudge.Say("Get back to the normal shell prompt and finish the request.")),
			}, p.CiteEvent(a.Event, a.Call.Command, "never came back to the prompt"))
		}
	}}
}
