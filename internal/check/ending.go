package check

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/lang"
	"github.com/doneyet-dev/doneyet/internal/lang/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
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
	case p.FinalCall != nil:
		p.endsOnCall()
	case p.LastText == "" && len(p.Request) > 0 && p.Latest != request.Thanks:
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: "empty",
			Reason: "The agent's reply is empty.", Problem: "Your turn ended without a reply.", Action: p.finishPart(nil),
		}, p.citeRequest(p.Request[0].Text))
	}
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
	case call.Tool == transcript.Look && p.Says(lang.ClaimsDone) == nil && p.terse():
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
	if p.LastAt >= 0 && p.Last.Pending == nil && len(p.ActionsAfter(p.LastAt)) <= fewCalls {
		return false
	}
	return len(p.ActionsAfter(p.Turn)) > fewCalls || p.Asked.Change && !p.WorkedAfter(p.Turn)
}

// stuckShell finds a terminal left waiting for the end of a quote or here-document.
func stuckShell(p *Pass) {
	a := p.Work.Stuck
	if a == nil {
		return
	}
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: "continuation prompt", Needs: Shell,
		Reason:  "The shell is at a continuation prompt, so what was typed since has not run.",
		Problem: "The shell is waiting at a continuation prompt, so the commands typed since have not run.",
		Action:  "Get back to the normal shell prompt and run those commands again.",
	}, p.cite(p.Pos(a.Event), a.Call.Command, "left unclosed"))
}
