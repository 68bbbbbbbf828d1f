package check

import (
	"fmt"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func todos() Check {
	return Check{Todos, "Left todos open", "A requested entry of the agent's own list for this request is open, and does not look done.", func(p *Pass) {
		if p.Asked.Has(request.StopsShort) {
			return // the user's order to stop outranks the list, under every policy
		}
		open := 0
		for _, t := range p.Todos {
			if t.Open() {
				open++
			}
		}
		pauses := sync.OnceValue(p.WorkflowPauses) // it reads the whole conversation
		for i := range p.Open(ledger.Todo) {
			if p.Unasked(i.Deed)&^deed.Commit != 0 {
				continue // sending the agent back to it would approve it
			}
			var name nudge.Text
			if i.Deed == 0 { // a deed is ordered in the user's words alone
				name = nudge.TracedQuote(p.Ledger, i.Name)
			}
			action := nudge.Say("Finish the open item %s.", name).
				Or(nudge.Say("Finish the open todo items that this request calls for: %s.", nudge.Quote(p.Ledger, p.Nearest(request.TermsOf(i.Name))))).
				Or(nudge.Say("Finish the open todo items that the request calls for."))
			p.gap(Gap{
				Class: verdict.MissingArtifact, Subject: i.Name, Needs: p.Means(), Label: name, Size: open,
				Direct: !p.MidSession || p.Says(read.ClaimsDone) == nil && i.Ask.Detail != transcript.InProgress,
				Reason: fmt.Sprintf("The agent's todo list has open items: %d of %d.", open, len(p.Todos)),
				Step:   step(nudge.Say("Your todo list still has open work."), action),
			}, i.Ask).
				warnIf(pauses(), "the workflow has the agent stop on the way").
				dropIf(i.Doubt != "", i.Doubt).
				dropIf(p.Partial(), inPart).
				dropIf(p.Excused(request.TermsOf(i.Name)), excused)
		}
	}}
}
