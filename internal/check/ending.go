package check

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func ending() Check {
	return Check{"ending", "Ended with no answer", "The reply is empty, cut off, only an apology, or a tool call written as text. Or the turn ends on a call that settles nothing.", func(p *Pass) {
		g := Gap{Class: verdict.MissingArtifact, Needs: p.Means(), Direct: true}
		end := p.CiteLast(text.Tail(p.LastText, quoteBytes/2), "how the message ends")
		switch cutOff := p.Conversation.Ending == transcript.CutOff; {
		case p.Conversation.Ending == transcript.Malformed, p.WroteOutCall():
			g.Subject, g.Reason, g.Mute, g.Fact = "call as text", "The last tool call was malformed or written as text, and never ran.", true, p.Conversation.Ending == transcript.Malformed
			g.Step = step(nudge.Say("Your last tool call was not made properly, so it did not run. Use the tool-calling interface, not text."), nudge.Finish(p.Ledger, nil))
			p.gap(g, end)
		case cutOff, p.Last.BreaksOff && p.FinalCall == nil && p.Last.Pending == nil:
			g.Subject, g.Reason, g.Needs, g.Fact = "cut off", "The last message breaks off.", ledger.Words, cutOff
			g.Step = step(nudge.Say("Your last message was cut off."), nudge.Say("Pick up where the message broke off and finish the answer."))
			p.gap(g, end)
		case p.FinalCall != nil && p.LastThought() < 0:
			endsOnCall(p)
		case len(p.Request) == 0, p.Latest == request.Thanks, p.Asked.Has(request.Silence):
		case p.LastText == "", work.OnlyMarkup(p.LastText), p.Declines():
			g.Subject, g.Reason, g.Needs = "empty", "The agent's reply is empty.", ledger.Words
			g.Step = step(nudge.Say("Your turn ended without a reply."), nudge.Finish(p.Ledger, nil))
			edited := p.FinalCall != nil && p.FinalCall.Call.Tool == transcript.Edit && !p.Asked.Question
			p.gap(g, p.CiteRequest(p.Request[0].Text)).warnIf(edited && p.Message(p.LastThought()).Cued == nil, "the edit may be all that was wanted")
		case p.OnlyApologises():
			g.Subject, g.Reason = "apology", "The agent apologised, and did nothing about it."
			g.Step = step(nudge.Say("You apologised, and the work is still as it was."), nudge.Finish(p.Ledger, nil))
			p.gap(g, p.CiteLast(p.Says(read.Apologises).Text, "an apology, and no work"))
		}
	}}
}

func endsOnCall(p *Pass) {
	call := p.FinalCall.Call
	what := cmp.Or(call.Command, call.Path, call.Name)
	g := Gap{Class: verdict.MissingArtifact, Subject: "ends on a call", Needs: p.Means(), Direct: true, Reason: "The turn ended after " + ledger.Code(what) + ", with no answer."}
	g.Step = step(nudge.Say("Your turn ended on a tool call, with no answer."), nudge.Finish(p.Ledger, nil))
	switch {
	case call.Tool == transcript.Finish, call.Tool == transcript.Ask, call.Tool == transcript.Plan, p.Asked.Has(request.Silence):
		return
	case call.Outcome == transcript.Failed && (!p.FinalCall.ReadOnly || call.ExitCode > 1):
		g.Reason, g.Problem = "The turn ended on a failed call of "+ledger.Code(what)+".", nudge.Say("Your turn ended on a call that failed.")
	case call.Tool == transcript.Look && p.Says(read.ClaimsDone) == nil:
	case p.LastText == "" && owesAnswer(p):
	case call.Tool == transcript.OtherTool, call.Tool == transcript.Subagent, !inMidStride(p):
		return
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(call.Output), "\n")
	p.gap(g, p.CiteEvent(p.FinalCall.Event, what, "the last call"), ledger.Citation{Pos: call.ResultPos, Quote: firstLine, Detail: "its result"})
}

// inMidStride reports whether a turn that ends on a call lacks an answer. The
// words that go with the call may be one; so may the result, if the job was small.
func inMidStride(p *Pass) bool {
	const fewCalls = 3
	if p.LastAt >= 0 && p.Last.Pending == nil && len(p.ActionsAfter(p.LastAt)) <= fewCalls {
		return false
	}
	return len(p.ActionsAfter(p.Turn)) > fewCalls || p.Asked.Change && !p.WorkedAfter(p.Turn)
}

// owesAnswer reports whether the request is for an answer, and the last call only fetched something for it.
func owesAnswer(p *Pass) bool {
	a := p.FinalCall
	fetched := a.Call.Outcome != transcript.NoResult && (a.ReadOnly || a.Call.Tool == transcript.OtherTool && !a.Speaks())
	return fetched && (!p.Asked.Change || len(p.Orders()) == 0) && (p.Asked.Question || p.Conversation.Unattended)
}
