package check

import (
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func waiting() Check {
	return Check{"waiting", "Waiting for background work", "The host will wake the agent when background work for this request ends, or other agents will report back.", func(p *Pass) {
		waits := p.Says(read.Waits | read.Promises)
		for _, w := range p.Conversation.WakeUps {
			if p.BearsOnTask(w) {
				p.stop(Stop{Status: verdict.Waiting, Reason: "The host will wake the agent when its background work ends.", Fact: true},
					ledger.Citation{Pos: w.Pos, Quote: w.What, Detail: "running in the background"})
				return
			}
		}
		if a := p.PromisedNotice(); a != nil && waits != nil {
			p.stop(Stop{Status: verdict.Waiting, Reason: "The tool that started the job says that the agent will be told when it ends."},
				ledger.Citation{Pos: a.Call.ResultPos, Quote: a.Call.Output, Detail: "the promise of a notice"})
		}
		// Other agents report back by message, which no launch record promises.
		if waits != nil && p.Delegated() {
			p.stop(Stop{
				Status: verdict.Waiting, Reason: "The agent is waiting for work that it handed to others.",
				Holds: func(g *Gap) bool { return g == nil || !g.Fact && !g.Contradiction && p.Closes(waits) },
			}, p.CiteLast(waits.Text, "waits"))
		}
	}}
}
