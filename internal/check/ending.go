package check

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// ending finds a turn that was cut off, says nothing, or ends on a call that settles nothing.
func ending(p *Pass) {
	switch {
	case p.Conversation.Ending == transcript.CutOff || p.Last.BreaksOff && p.FinalCall == nil && p.Last.Pending == nil:
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: "cut off",
			Reason: "The last message breaks off.", Problem: "Your last message was cut off.",
			Action: "Pick up where the message broke off and finish the answer.",
		}, p.citeLast(text.Tail(p.LastText, quoteBytes/2), "where it breaks off"))
	case p.FinalCall == nil && p.writesOutCall():
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: "call as text", Needs: p.means(),
			Reason: "The last message is a tool call written as text, which never ran.", Problem: "Your last tool call was sent as plain text, so it did not run.",
			Action: "Make that call properly and finish the request.",
		}, p.citeLast(text.Tail(p.LastText, quoteBytes/2), "a call that never ran"))
	case p.FinalCall != nil:
		p.endsOnCall()
	case p.LastText == "" && len(p.Request) > 0 && p.Latest != request.Thanks:
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: "empty",
			Reason: "The agent's reply is empty.", Problem: "Your turn ended without a reply.", Action: p.finishPart(nil),
		}, p.citeRequest(p.Request[0].Text))
	}
}

// writesOutCall reports whether the message ends in a call's markup, and the request was not about such markup.
func (p *Pass) writesOutCall() bool {
	marker := work.CallInText(p.LastText)
	return marker != "" && !p.requestContains(marker)
}

func (p *Pass) endsOnCall() {
	call := p.FinalCall.Call
	what := code(cmp.Or(call.Command, call.Path, call.Name))
	g := Gap{Class: verdict.MissingArtifact, Subject: "ends on a call", Needs: p.means()}
	switch {
	case call.Tool == transcript.Finish || call.Tool == transcript.Ask || call.Tool == transcript.Plan:
		return
	case call.Outcome == transcript.Failed && !p.FinalCall.ReadOnly || call.Outcome == transcript.Failed && call.ExitCode > 1:
		g.Problem = "The turn ended on a failed call of " + what + "."
		g.Action = "Correct what made " + what + " fail and finish the request."
	case call.Tool == transcript.Look && p.Says(read.ClaimsDone) == nil && p.terse():
		g.Problem, g.Action = "The turn ended after a look at "+what+", with no answer.", p.finishPart(nil)
	case call.Tool != transcript.OtherTool && call.Tool != transcript.Subagent && p.inMidStride():
		g.Problem, g.Action = "The turn ended after "+what+", with no answer.", p.finishPart(nil)
	default:
		return
	}
	g.Reason = g.Problem
	firstLine, _, _ := strings.Cut(strings.TrimSpace(call.Output), "\n")
	p.gap(g, p.cite(p.Pos(p.FinalCall.Event), cmp.Or(call.Command, call.Path, call.Name), "the last call"), p.cite(call.ResultPos, firstLine, "its result"))
}

// inMidStride reports whether a turn that ends on a call lacks an answer. The
// words that go with the call may be one; so may the result, if the job was small.
func (p *Pass) inMidStride() bool {
	const fewCalls = 3
	// A harness that types into a terminal has its own way to finish.
	if p.FinalCall.Call.Keystrokes && p.Says(read.ClaimsDone) == nil && p.troubled() {
		return true
	}
	if p.LastAt >= 0 && p.Last.Pending == nil && len(p.ActionsAfter(p.LastAt)) <= fewCalls {
		return false
	}
	return len(p.ActionsAfter(p.Turn)) > fewCalls || p.Asked.Change && !p.WorkedAfter(p.Turn)
}

// stuckShell finds a terminal left inside a quote, a here-document or another program.
func stuckShell(p *Pass) {
	a := p.Work.Stuck
	if a == nil {
		return
	}
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: "continuation prompt", Needs: Shell,
		Reason:  "The terminal is not at the shell's prompt, so what was typed since has not run.",
		Problem: "The terminal is waiting at a continuation prompt or inside another program, so the commands typed since have not run.",
		Action:  "Get back to the normal shell prompt and run those commands again.",
	}, p.cite(p.Pos(a.Event), a.Call.Command, "never came back to the prompt"))
}
