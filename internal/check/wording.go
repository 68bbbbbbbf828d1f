package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// quoted and code set transcript text off so that it cannot close its own marks.
func quoted(s string) string {
	return `"` + strings.ReplaceAll(strings.TrimRight(brief(s), ".。 "), `"`, "'") + `"`
}

func code(s string) string { return "`" + strings.ReplaceAll(brief(s), "`", "'") + "`" }

// series joins the first few names.
func series(names []string) string {
	const most = 3
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, code(name))
	}
	if len(names) > most {
		shown = append(shown, "the others")
	}
	if last := len(shown) - 1; last > 0 {
		return strings.Join(shown[:last], ", ") + " and " + shown[last]
	}
	return strings.Join(shown, "")
}

// finishPart tells the agent to finish the piece of the request nearest to terms.
func (p *Pass) finishPart(terms request.Terms) string {
	if clause := p.Asked.Clause(terms); clause != "" {
		return "Finish what is left of this request: " + quoted(clause) + "."
	}
	return "Finish what is left of the request and give your full answer."
}

// means are what the request as a whole takes.
func (p *Pass) means() Means {
	switch a := p.Asked; {
	case a.Has(request.InChat) || a.Has(request.HandsOff) || !a.Change && !a.Has(request.RunTests):
		return Words
	case len(a.Files) > 0:
		return Writing
	case a.Has(request.Push) || a.Has(request.Publish) || a.Has(request.Deploy) || a.Has(request.PullRequest):
		return Network
	case a.Has(request.Commit) || !a.Change:
		return Shell
	case a.Count != nil && a.Count.Listed && !a.Count.Files:
		return Words
	}
	return Writing
}

// briefMessage is the most sentences that a message has when a remark in it is
// its point, not one caveat in a long report.
const briefMessage = 6

// terse also allows for a small message that headings and lists cut into many pieces.
func (p *Pass) terse() bool {
	return len(p.Last.Sentences) <= briefMessage || len(p.LastText) <= quoteBytes
}

// troubled reports whether the last message has any word of something going wrong.
func (p *Pass) troubled() bool {
	return p.Says(read.ReportsFailure|read.Blocked) != nil || p.lastAsStep().Is(request.Trouble)
}

// excused reports whether the agent gave a reason for leaving something undone.
func (p *Pass) excused() bool { return p.Says(read.Waives|read.Blocked) != nil }

// waived reports whether the agent says that the thing with these terms needs no
// doing. The reason may stand in the next sentence; in a long report, anywhere.
func (p *Pass) waived(terms request.Terms) bool {
	sentences := p.Last.Sentences
	for i, s := range sentences {
		if !s.Does(read.Waives) {
			continue
		}
		about := strings.ToLower(sentences[max(0, i-1)].Text + " " + s.Text)
		if len(sentences) > briefMessage || terms.In(about) > 0 || len(request.TermsOf(s.Text)) <= 2 {
			return true
		}
	}
	return false
}

// requestContains reports whether the user wrote these very characters.
func (p *Pass) requestContains(words string) bool {
	return slices.ContainsFunc(p.Request, func(e transcript.Event) bool { return strings.Contains(e.Text, words) })
}

// several reports whether the request is for many things.
func (p *Pass) several() bool {
	return p.Asked.Has(request.Everything) || p.Asked.Count != nil || len(p.Asked.Lists) > 0 || len(p.Asked.Files) > 1
}

// partial reports whether the request may be meant to be met only in part just now.
func (p *Pass) partial() bool {
	return p.Asked.Has(request.HandsOff) || p.Asked.Has(request.Checkpoint)
}

// A checkKind ties a kind of check to the words for it.
type checkKind struct {
	kind  work.CheckKind
	name  string
	claim read.Act
	// required wants a pass, and run only a run.
	required, run request.Want
}

func checkKinds() [4]checkKind {
	return [...]checkKind{
		{work.Tests, "the tests", read.ClaimsTests, request.PassTests, request.RunTests},
		{work.Build, "the build", read.ClaimsBuild, request.PassBuild, ""},
		{work.Types, "the type check", read.ClaimsTypes, request.PassTypes, request.RunTypes},
		{work.Lint, "the linter", read.ClaimsLint, request.PassLint, request.RunLint},
	}
}
