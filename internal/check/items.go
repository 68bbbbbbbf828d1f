package check

import (
	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func items() Check {
	return Check{"items", "Skipped a part of the request", "One part of the request has no trace in the work or the messages, while the others have.", func(p *Pass) {
		for i := range p.Open(ledger.Part) {
			quote := nudge.Quote(p.Ledger, i.Ask.Quote)
			g := Gap{Class: verdict.MissingArtifact, Needs: p.Means(), Label: nudge.Name(i.Path).Or(quote)}
			g.Reason = "Neither the work nor the agent's messages touch on " + ledger.Quoted(i.Name) + "."
			g.Step = step(nudge.Say("One of the requested items has not been done."),
				nudge.Say("Do the %s part of this request: %s.", nudge.Name(i.Path), quote).Or(nudge.Say("Do this part of the request: %s.", quote)).Or(nudge.Finish(p.Ledger, nil)))
			// "Tags the commit" may be what some code is to do, and would read as an order once quoted alone.
			unordered := p.Unasked(ledger.DeedsIn(i.Ask.Quote) & (deed.Shipping | deed.Grave))
			p.open(i, g).
				warnIf(!p.SmallJob(), notSmall).
				warnIf(p.Asked.Hedged != 0 && i.Path == "" || unordered != 0 || !p.MayOrder(i.Ask.Quote), notPlain).
				warnIf(i.Path == "" && !p.Conversation.Unattended && !p.PlainRequest(), "the request may lean on what was said before").
				dropIf(p.Asked.Has(request.Retraction|request.Stubs) || !p.Asked.Change, "those words may ask for no work").
				dropIf(i.Doubt != "", i.Doubt).
				dropIf(p.Excused(nil), excused)
		}
	}}
}
