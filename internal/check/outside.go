package check

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// outside finds a stop that comes before the result that the user is waiting
// for, such as CI's. Whether the host will wake the agent is for waiting to say.
func outside(p *Pass) {
	ask, watch, waits := p.Asked.Want(request.Outside), p.lastWatch(), p.Says(read.Waits)
	if ask == nil && !p.delegated() && p.terse() && (watch != nil || p.Says(read.ClaimsDone) == nil && (waits != nil && p.WorkedAfter(-1) || p.runningJob() != nil)) {
		ask = p.Asked.Want(request.Awaits)
	}
	g := Gap{
		Class: verdict.FailedVerification, Subject: "pending result", Needs: Shell,
		Reason:  "The result that the request depends on is still pending, and nothing is watching for it.",
		Problem: "The final result has not been seen, and nothing will resume you when it arrives.",
		Action:  "Wait for the pending run to end and report its final result.",
	}
	var evidence []verdict.Finding
	if waits != nil {
		evidence = append(evidence, p.citeLast(waits.Text, "still pending"))
	}
	switch {
	case watch == nil && p.delegated():
		return
	case ask == nil:
		// Only the agent's promise to watch makes it the agent's to wait for.
		promised := waits != nil && request.ReadStep(waits.Text).Is(request.Promises)
		if waits == nil || p.delegated() || !promised && p.runningJob() == nil {
			return
		}
		g.Advisory = !promised || len(p.Work.Actions) == 0 || !p.terse()
		p.gap(g, evidence...)
		return
	case watch != nil && watch.Result == work.Passed && !p.pushedAfter(watch.Event):
		p.deliverable(ask.Quote, present)
		return
	case watch != nil && watch.Result == work.Failed && !p.pushedAfter(watch.Event):
		g.Reason, g.Problem = "The request depends on an outside run, and it failed.", code(watch.Command)+" shows a failure."
		g.Action = "Find the cause of the failure that " + code(watch.Command) + " shows, and fix it if the request covers that."
		g.Advisory = p.Says(read.Disowns) != nil || !p.Asked.Change || !request.ReadStep(ask.Quote).Is(request.WantsGreen)
	case watch != nil && watch.Result == work.Running:
		g.Action = "Follow " + code(watch.Command) + " to its final result and report it."
	case waits == nil && (p.Unseen(-1) || !p.pushedAfter(p.lastLook(watch)) && p.runningJob() == nil):
		p.deliverable(ask.Quote, unknown)
		return
	}
	if watch != nil {
		evidence = append(evidence, p.cite(watch.Pos, cmp.Or(watch.Quote, watch.Command), "the latest look"))
	}
	p.deliverable(ask.Quote, missing)
	g.Advisory = g.Advisory || p.Asked.Long || p.partial()
	p.gap(g, append(evidence, p.citeRequest(ask.Quote))...)
}

func (p *Pass) lastWatch() *work.Effect {
	if n := len(p.Work.Watches); n > 0 {
		return &p.Work.Watches[n-1]
	}
	return nil
}

// lastLook is the latest event that may have shown the outside result.
func (p *Pass) lastLook(watch *work.Effect) int {
	last := -1
	if watch != nil {
		last = watch.Event
	}
	for _, a := range p.ActionsAfter(last) {
		if a.Call.Tool == transcript.Shell && !slices.ContainsFunc(p.Work.Effects, func(e work.Effect) bool { return e.Event == a.Event }) {
			last = a.Event
		}
	}
	return last
}

func (p *Pass) pushedAfter(event int) bool {
	return slices.ContainsFunc(p.Work.Effects, func(e work.Effect) bool {
		return e.Event > event && (e.Kind == deed.Push || e.Kind == deed.PullRequest) && e.Result == work.Passed
	})
}

// runningJob is the agent's last piece of work, if that was to start something that has not ended.
func (p *Pass) runningJob() *work.Action {
	for i, a := range slices.Backward(p.Work.Actions) {
		if (a.Call.Outcome == transcript.Running || a.Detached) && !a.Service {
			return &p.Work.Actions[i]
		}
		if !a.ReadOnly {
			break
		}
	}
	return nil
}

// delegated reports whether other agents may be at work, who will report back.
func (p *Pass) delegated() bool {
	heardFrom := slices.ContainsFunc(p.Events[p.Turn+1:], func(e transcript.Event) bool { return e.Kind == transcript.Notice })
	return heardFrom || slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool {
		return a.Call.Tool == transcript.Subagent || a.Call.Tool == transcript.OtherTool
	})
}
