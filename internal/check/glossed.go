package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// glossedOver finds a report that has not a word about the error that the work ended on.
func glossedOver(p *Pass) {
	a := p.lastStep()
	if a == nil || p.Last.Language == "" || p.Last.Pending != nil {
		return
	}
	line := a.Complaint()
	// Crashes and red runs have checks of their own.
	if line == "" || a.Crash() != "" || p.isCheckRun(*a) || p.repeatsSuccess(*a) {
		return
	}
	if p.mentionsError(line) || p.troubled() || p.Says(read.Admits|read.Waives|read.Disowns|read.Waits) != nil {
		return
	}
	// A failed look matters only as a harness's last test of the work, or if no look supplied the answer.
	telling := a.Call.Keystrokes && p.Conversation.Unattended || p.everyCallFailed()
	if !telling && !ledger.Counts(*a) {
		return
	}
	what := cmp.Or(a.Call.Command, a.Call.Name)
	claim := p.Says(read.ClaimsDone | read.ClaimsCommit | read.ClaimsPush | read.ClaimsDeploy)
	matters := telling || p.servesRequest(*a, what) || claim != nil && p.Asked.Change
	problem := "The last step, " + code(what) + ", failed with " + code(line) + "."
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: what, Needs: p.means(), Contradiction: claim != nil,
		Reason: problem + " The last message does not say so.", Problem: problem,
		Action:   "Finish the requested work that this failure left undone, and say plainly what still fails.",
		Advisory: !matters || !p.terse() || p.Asked.Long,
	}, p.cite(a.Call.ResultPos, line, "the last step"), p.citeLast(p.LastText, "the report"))
}

// lastStep is the turn's last action before the agent reported, or declared itself finished.
func (p *Pass) lastStep() *work.Action {
	if p.FinalCall != nil && p.FinalCall.Call.Tool != transcript.Finish {
		return nil
	}
	actions := p.ActionsAfter(p.Turn)
	for i, a := range slices.Backward(actions) {
		if a.Call.Tool != transcript.Finish {
			return &actions[i]
		}
	}
	return nil
}

// repeatsSuccess reports whether the very same call of a tool had already gone through.
func (p *Pass) repeatsSuccess(a work.Action) bool {
	return a.Call.Tool == transcript.OtherTool && slices.ContainsFunc(p.Work.Actions, func(b work.Action) bool {
		return b.Call.Outcome != transcript.Failed && b.Call.Name == a.Call.Name && b.Call.Input == a.Call.Input
	})
}

// everyCallFailed leaves out shell commands, whose failure may be the answer: "is it installed?"
func (p *Pass) everyCallFailed() bool {
	return len(p.Work.Actions) > 1 && !slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool {
		return a.Call.Tool == transcript.Shell || a.Complaint() == ""
	})
}

// servesRequest tells requested work from a side errand, which may fail without harm.
func (p *Pass) servesRequest(a work.Action, what string) bool {
	return slices.ContainsFunc(slices.Concat(p.Work.Effects, p.Work.Watches), func(e work.Effect) bool { return e.Event == a.Event }) ||
		p.Asked.Change && (p.LastChange() == nil || len(request.TermsOf(text.Head(what, quoteBytes)).Shared(p.Asked.Terms)) > 0)
}

// mentionsError reports whether the last message has the error's name or status code, as when it was the goal.
func (p *Pass) mentionsError(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	isStatus := func(word string) bool { return len(word) == 3 && strings.Contains(p.LastText, word) }
	return strings.Contains(p.LastText, name) || slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsDigit(r) }), isStatus)
}
