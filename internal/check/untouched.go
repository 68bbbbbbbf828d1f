package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func untouched() Check {
	return Check{"untouched", "Only looked, and changed nothing", "A change was ordered, and the agent only looked and talked.", func(p *Pass) {
		if !p.NotBegun() || p.Unseen(-1) || p.LastText != "" && p.Last.Language == "" {
			return
		}
		claim := p.Says(read.ClaimsDone)
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: "no change", Needs: p.Means(), Contradiction: claim != nil,
			Reason: "The request asks for a change, and the agent only looked.",
			Step:   step(nudge.Say("Nothing has been changed so far."), nudge.Finish(p.Ledger, nil)),
		}, p.CiteRequest(p.Nearest(nil)), p.CiteLast(p.LastText, "the last message")).
			warnIf(mayBeAnAnswer(p), "the reply may be all that was wanted").
			dropIf(!takesTool(p), "the request may ask for words").
			dropIf(p.Asked.Hedged != 0 && !p.Asked.Edits, notPlain).
			dropIf(p.IsPlan(), inPlan).
			dropIf(p.Partial(), inPart).
			dropIf(p.Excused(nil), excused)
	}}
}

// takesTool reports whether words cannot meet the request, as they can where "write" or "make" means a text.
func takesTool(p *Pass) bool {
	readIt := slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool { return a.Call.Path != "" && p.Asked.Terms.Has(ledger.BaseName(a.Call.Path)) })
	if p.Asked.Edits || p.Asked.Deeds != 0 || len(p.Asked.Files) > 0 || readIt && p.ShowsCode() {
		return true
	}
	// With nobody there to read it, a remark of a line or two on what the agent saw is no result.
	const remark = 200 // bytes
	wantsWords := p.Asked.Has(request.Composes|request.Rewords|request.Questions) || p.Asked.Count != nil
	onlyRemarks := len(p.LastText) < remark && p.Says(read.Asks|read.Waives) == nil
	hasShell := slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool { return a.Call.Tool == transcript.Shell })
	if p.Conversation.Unattended && hasShell && onlyRemarks && !wantsWords {
		return true
	}
	// Or else the agent itself reports the work as done, and shows no text that could be it.
	claim := p.Says(read.ClaimsDone)
	reported := p.Closes(claim) && p.Clearly(claim, read.ClaimsDone) && p.Mention(claim).Echoes
	return reported && !p.ShowsText() && !p.Asked.Has(request.Composes) && !p.Asked.Has(request.Rewords)
}

// mayBeAnAnswer reports whether the reply could be what the user was after, rather than a stand-in for the work.
func mayBeAnAnswer(p *Pass) bool {
	patchInChat := p.ShowsCode() && p.Asked.Terms.NamesFile()
	return !p.Conversation.Unattended && p.Says(read.ClaimsDone|read.Defers|read.Admits) == nil && !patchInChat && p.Last.Cued == nil
}
