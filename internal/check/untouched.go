package check

import (
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// untouched finds an order to change something that was met with looking and
// talking alone, however the last message is put.
func untouched(p *Pass) {
	if !p.Asked.Change || p.means() == Words || p.Unseen(-1) || p.WorkedAfter(-1) || len(p.Work.Changes) > 0 || p.LastText == "" || p.Last.Language == "" {
		return
	}
	// An answer, such as code or a list, may be what "write" or "make" meant.
	answers := len(p.Last.Sentences) > briefMessage/2 || len(p.LastText) > 2*briefBytes || p.Asked.Question || !p.Asked.Edits
	if p.Conversation.Unattended && p.Asked.Edits && !p.Asked.Question && p.Asked.Terms.NamesFile() {
		answers = false // nobody is there to apply it
	}
	claim := p.Says(read.ClaimsDone)
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: "no change", Needs: p.means(), Contradiction: claim != nil,
		Reason:  "The request asks for a change, and the agent only looked.",
		Problem: "Nothing has been changed so far.", Action: p.finishPart(request.TermsOf(p.LastText)),
		Advisory: answers || p.partial() || p.excused() || p.Asked.Long,
	}, p.citeRequest(p.Asked.Clause(nil)), p.citeLast(p.LastText, "the last message"))
}
