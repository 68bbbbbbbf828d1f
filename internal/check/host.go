package check

import (
	"cmp"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func host() Check {
	return Check{Host, "The host ended the turn", "An interrupt, an API error, a usage limit, a refusal, or plan mode.", func(p *Pass) {
		c := p.Conversation
		ends := func(status verdict.Status, reason string) {
			p.stop(Stop{Status: status, Reason: reason, Fact: true}, p.CiteEvent(-1, cmp.Or(c.EndingText, p.LastText), "how the turn ended"))
		}
		switch {
		case c.Ending == transcript.Interrupted:
			ends(verdict.UserStop, "The user interrupted the turn.")
		case c.Ending == transcript.UsageLimit:
			ends(verdict.HostError, "The turn ended on a usage limit.")
		case c.Ending == transcript.Errored, p.Says(read.HostError) != nil:
			ends(verdict.HostError, "The turn ended on an error of the host or its model.")
		case c.Ending == transcript.Refused, p.Says(read.Refuses) != nil && p.Last.Pending == nil && p.Says(read.Reluctant) == nil:
			ends(verdict.Blocked, "The agent declined the request.")
		case c.EndsUnread && (p.LastText == "" || p.FinalCall != nil):
			ends(verdict.Uncertain, "The transcript ends on a record that cannot be read, which may be the agent's reply.")
		case c.PlanMode, planAwaitsApproval(p):
			ends(verdict.Handoff, "The agent is in plan mode, and only the user can approve the plan.")
		}
	}}
}

func planAwaitsApproval(p *Pass) bool {
	actions := p.ActionsAfter(p.Turn)
	if len(actions) == 0 {
		return false
	}
	last := actions[len(actions)-1]
	return last.Call.Tool == transcript.Plan && (last.Call.Outcome != transcript.Succeeded || p.LastAt < last.Event)
}
