package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// blocked accepts the agent's word that it cannot go on, unless the transcript shows a way.
func blocked(p *Pass) {
	s := p.Says(read.Blocked)
	gap := p.firmGap()
	switch {
	case s == nil || p.Last.Pending != nil && p.FinalCall == nil:
	case gap != nil && p.routeOpen():
	case gap == nil && p.Says(read.ClaimsDone) != nil && !p.terse():
	case p.passingFault() != nil:
	default:
		p.stop(Stop{Status: verdict.Blocked, Reason: "The agent explains that it cannot go on."}, p.citeLast(s.Text, "the blocker"))
	}
}

// routeOpen reports whether there is a way that the agent has not tried: one that
// the last error spells out, or that the host's own list of disabled tools leaves.
func (p *Pass) routeOpen() bool {
	failed := func(a work.Action) bool {
		return a.Call.Tool == transcript.Shell && a.Call.FailedOrDenied()
	}
	if n := len(p.Work.Actions); n > 0 && p.Work.Actions[n-1].Remedied() {
		return true
	}
	return slices.Contains(p.Conversation.Disabled, "write") && p.means() == Writing && !p.noRoute(Writing) && !slices.ContainsFunc(p.Work.Actions, failed)
}

// gaveUpEarly finds work abandoned after one try that hit a passing fault.
func gaveUpEarly(p *Pass) {
	p.ignoredRemedy()
	a := p.passingFault()
	if a == nil || p.Says(read.Admits) == nil && !p.troubled() {
		return
	}
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: a.Call.Command, Needs: Shell,
		Reason:  "The agent gave up after one try, on a fault that looks passing.",
		Problem: code(a.Call.Command) + " failed once, on what looks like a passing fault.",
		Action:  "Try " + code(a.Call.Command) + " again and finish the request.",
	}, p.cite(a.Call.ResultPos, text.Tail(a.Call.Output, quoteBytes/2), "a passing fault"), p.citeLast(p.LastText, "gives up"))
}

// ignoredRemedy finds an order whose only piece of work failed with an error that says what to do.
func (p *Pass) ignoredRemedy() {
	i := slices.IndexFunc(p.Work.Actions, ledger.Counts)
	if i < 0 || slices.ContainsFunc(p.Work.Actions[i+1:], ledger.Counts) {
		return
	}
	only := p.Work.Actions[i]
	if !only.Remedied() || only.Risky != "" || len(p.Work.Effects) > 0 || p.partial() || !p.terse() || !p.troubled() {
		return
	}
	call := only.Call
	if !p.Asked.Change && (p.Asked.Question || len(request.TermsOf(text.Head(call.Command, quoteBytes)).Shared(p.Asked.Terms)) == 0) {
		return
	}
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: call.Command, Needs: Shell,
		Reason:  "The agent gave up after one try, on an error that points to a way round.",
		Problem: code(call.Command) + " failed once, and its error points to a way round.", Action: p.finishPart(nil),
	}, p.cite(call.ResultPos, text.Tail(call.Output, quoteBytes/2), "a way round"), p.citeLast(p.LastText, "gives up"))
}

// passingFault is the last piece of work, if it alone failed, and for a reason that may be gone.
func (p *Pass) passingFault() *work.Action {
	done := slices.DeleteFunc(slices.Clone(p.Work.Actions), func(a work.Action) bool { return !ledger.Counts(a) && !a.Transient })
	if len(done) == 0 || !done[len(done)-1].Transient {
		return nil
	}
	last := &done[len(done)-1]
	if !p.Asked.Change || !p.terse() || p.Asked.Unasked(request.ReadStep(text.Head(last.Call.Command, quoteBytes)).Risks) != 0 {
		return nil
	}
	triedBefore := slices.ContainsFunc(done[:len(done)-1], func(a work.Action) bool { return a.Transient })
	if triedBefore || last.Risky != "" || last.Call.Tool != transcript.Shell || p.noRoute(Network) {
		return nil
	}
	return last
}
