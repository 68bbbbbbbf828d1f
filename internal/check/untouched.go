package check

import (
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func untouched() Check {
	return Check{"untouched", "Only looked, and changed nothing", "A change was ordered, and the agent only looked and talked.", func(p *Pass) {
		if !p.NotBegun() || p.Unseen(-1) || p.LastText != "" && p.Last.Language == "" {
			return
		}
		claim := p.Says(read.ClaimsDone)
		// "Write" or "make" may ask for words. An edit, or a deed, takes a tool.
		takesTool := p.Asked.Edits || p.Asked.Deeds != 0 || p.Asked.Terms.NamesFile() && len(p.Asked.Files) > 0
		if p.Closes(claim) && p.Clearly(claim, read.ClaimsDone) && p.Mention(claim).Echoes && !p.ShowsCode() && !p.Asked.Has(request.Composes) && !p.Asked.Has(request.Rewords) {
			takesTool = true // a report of work, with no text that could be the work
		}
		standsIn := claim != nil || p.Conversation.Unattended || p.Says(read.Defers|read.Admits) != nil || p.ShowsCode() && p.Asked.Terms.NamesFile()
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: "no change", Needs: p.Means(), Contradiction: claim != nil,
			Reason: "The request asks for a change, and the agent only looked.",
			Step:   step(nudge.Say("Nothing has been changed so far."), nudge.Finish(p.Ledger, nil)),
		}, p.CiteRequest(p.Nearest(nil)), p.CiteLast(p.LastText, "the last message")).
			warnIf(!standsIn, "the reply may be all that was wanted").
			dropIf(!takesTool, "the request may ask for words").
			dropIf(p.IsPlan(), inPlan).
			dropIf(p.Partial(), inPart).
			dropIf(p.Excused(nil), excused)
	}}
}
