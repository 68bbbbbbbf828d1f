package check

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// host finds the endings that a nudge could only make worse.
func host(p *Pass) {
	c := p.Conversation
	words := cmp.Or(c.EndingText, p.LastText)
	ends := func(status verdict.Status, reason string) {
		p.stop(Stop{Status: status, Reason: reason}, p.cite(p.Pos(-1), words, "how the turn ended"))
	}
	inWords := func(act read.Act) bool { return p.terse() && p.Says(act) != nil }
	switch {
	case c.Ending == transcript.Interrupted:
		ends(verdict.UserStop, "The user interrupted the turn.")
	case c.Ending == transcript.UsageLimit:
		ends(verdict.HostError, "The turn ended on a usage limit.")
	case c.Ending == transcript.Errored || inWords(read.HostError):
		ends(verdict.HostError, "The turn ended on an error of the host or its model.")
	case c.Ending == transcript.Refused || inWords(read.Refuses) && p.Last.Pending == nil:
		ends(verdict.Blocked, "The agent declined the request.")
	case c.EndsUnread && (p.LastText == "" || p.FinalCall != nil):
		ends(verdict.Uncertain, "The transcript ends on a record that cannot be read, which may be the agent's reply.")
	case c.PlanMode || p.planAwaitsApproval():
		ends(verdict.Handoff, "The agent is in plan mode, and only the user can approve the plan.")
	}
}

func (p *Pass) planAwaitsApproval() bool {
	actions := p.ActionsAfter(p.Turn)
	if len(actions) == 0 {
		return false
	}
	last := actions[len(actions)-1]
	return last.Call.Tool == transcript.Plan && (last.Call.Outcome != transcript.Succeeded || p.LastAt < last.Event)
}

// userStop finds the user's word that the agent is to stop.
func userStop(p *Pass) {
	if p.Turn < 0 {
		return
	}
	// A "no" that opens an objective turned an offer down. Any other is an answer.
	if p.Latest == request.Halt || p.Latest == request.Decline && p.Turn == 0 && !p.WorkedAfter(0) {
		e := p.Events[p.Turn]
		p.stop(Stop{Status: verdict.UserStop, Reason: "The user told the agent to stop."}, p.cite(e.Pos, e.Text, "the user's latest word"))
	}
}

// capability lets the agent go when the host has switched off every way to close the gap.
func capability(p *Pass) {
	disabled := p.Conversation.Disabled
	if len(disabled) == 0 {
		return
	}
	needs := p.means()
	if g := p.firmGap(); g != nil {
		needs = g.Needs
	} else if p.WorkedAfter(-1) {
		return
	}
	if p.noRoute(needs) {
		p.stop(Stop{Status: verdict.Blocked, Reason: "What remains needs tools that the host has disabled."},
			p.cite(p.Pos(0), series(slices.Clone(disabled)), "disabled by the host"))
	}
}

func (p *Pass) noRoute(needs Means) bool {
	off := func(family string) bool { return slices.Contains(p.Conversation.Disabled, family) }
	switch needs {
	case Writing:
		return off("write") && off("shell")
	case Shell:
		return off("shell")
	case Network:
		return off("network") || off("shell")
	}
	return false
}
