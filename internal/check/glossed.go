package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/facts"
	"github.com/doneyet-dev/doneyet/internal/lang"
	"github.com/doneyet-dev/doneyet/internal/lang/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// glossedOver finds a report that has not a word about the error that the work ended on.
func glossedOver(p *Pass) {
	actions := p.ActionsAfter(p.Turn)
	for len(actions) > 0 && actions[len(actions)-1].Call.Tool == transcript.Finish {
		actions = actions[:len(actions)-1]
	}
	if len(actions) == 0 || p.FinalCall != nil && p.FinalCall.Call.Tool != transcript.Finish || p.Last.Language == "" || p.Last.Pending != nil {
		return
	}
	a := actions[len(actions)-1]
	repeated := slices.ContainsFunc(actions, func(b work.Action) bool {
		return b.Call.Outcome != transcript.Failed && b.Call.Tool == transcript.OtherTool && b.Call.Name == a.Call.Name && b.Call.Input == a.Call.Input
	})
	// An answer that every look failed to supply was made up.
	unfounded := len(actions) > 1 && len(actions) == len(p.Work.Actions) && !slices.ContainsFunc(actions, func(b work.Action) bool { return b.Call.Tool == transcript.Shell || b.Complaint() == "" })
	// On a terminal, even a last look that fails shows the work to be broken.
	checks := a.Call.Keystrokes && p.Conversation.Unattended
	line := a.Complaint()
	if line == "" || a.Crash() != "" || p.mentionsError(line) || repeated || !facts.Counts(a) && !unfounded && !checks || p.isCheckRun(a) || p.troubled() || p.Says(lang.Admits|lang.Waives|lang.Disowns|lang.Waits) != nil {
		return
	}
	what := cmp.Or(a.Call.Command, a.Call.Name)
	// A side errand may fail without the work being any the worse.
	requested := unfounded || checks || slices.ContainsFunc(p.Work.Effects, func(e work.Effect) bool { return e.Event == a.Event }) ||
		p.Asked.Change && (p.LastChange() == nil || len(request.TermsOf(text.Head(what, quoteBytes)).Shared(p.Asked.Terms)) > 0)
	claim := p.Says(lang.ClaimsDone | lang.ClaimsCommit | lang.ClaimsPush | lang.ClaimsDeploy)
	problem := "The last step, " + code(what) + ", failed with " + code(line) + "."
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: what, Needs: p.means(), Contradiction: claim != nil,
		Reason: problem + " The last message does not say so.", Problem: problem,
		Action:   "Finish the requested work that this failure left undone, and say plainly what still fails.",
		Advisory: !p.terse() || p.Asked.Long || !requested && (claim == nil || !p.Asked.Change),
	}, p.cite(a.Call.ResultPos, line, "the last step"), p.citeLast(p.LastText, "the report"))
}

// mentionsError reports whether the last message has the error's name or status code, as when it was the goal.
func (p *Pass) mentionsError(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	isStatus := func(word string) bool { return len(word) == 3 && strings.Contains(p.LastText, word) }
	return strings.Contains(p.LastText, name) || slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsDigit(r) }), isStatus)
}
