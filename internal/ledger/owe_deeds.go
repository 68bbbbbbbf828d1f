package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// oweDeeds lists each requested commit, push or release. Its latest attempt decides.
func (l *Ledger) oweDeeds() {
	for _, d := range (l.Asked.Deeds & deed.Shipping).Each() {
		l.owe(l.DeedItem(d, l.CiteRequest(l.Asked.DeedQuote(d))))
	}
}

// DeedItem says how one deed stands.
func (l *Ledger) DeedItem(d deed.Deed, ask Citation) Item {
	i := Item{Kind: Deed, Name: "the " + d.String(), Deed: d, Ask: ask, Result: work.NeverRan, terms: request.TermsOf(d.String())}
	last := l.lastEffect(d)
	if last == nil {
		if l.mayBeDoneOtherwise(d, -1) {
			return i.is(Unknown, "It may have been done by other means.")
		}
		i = i.is(Open, fmt.Sprintf("No %s has been made.", d))
		i.doubtIf(slices.ContainsFunc(l.Work.Actions, l.mayDoAnything), "an unknown command may have done it")
		i.doubtIf(l.reportsOnLook(d), "the agent looked, and may have found it done")
		i.doubtIf(d&(deed.Publish|deed.Deploy) != 0 && l.Asked.Deeds&(deed.Push|deed.Tag) == 0 && l.wentThrough(deed.Push, -1), "the push may be what was meant")
		// As in "release the lock sooner", where the verb is the only order and was met with an edit.
		onlyOrder := len(l.Orders()) <= 1 && len(request.TermsOf(ask.Quote)) > 1
		i.doubtIf(onlyOrder && l.ChangedAfter(-1) && len(l.Work.Effects) == 0 && l.Says(ClaimOf(d)) == nil, "the word may have its everyday sense")
		i.doubtIf(slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return !c.Prose() && strings.Contains(c.New, d.String()) }), "it may be what the code is to do")
		return i
	}
	i.Result = last.Result
	shown := Citation{last.Pos, cmp.Or(last.Quote, last.Command), "the latest attempt"}
	switch {
	case last.Result == work.Passed:
		return i.is(Met, Code(last.Command)+" succeeded.", shown)
	case last.Result != work.Failed && last.Result != work.Unable, l.mayBeDoneOtherwise(d, last.Event):
		return i.is(Unknown, "Nothing shows how it ended.", shown)
	}
	i.doubtIf(l.reportsOnLook(d) && len(l.ActionsAfter(last.Event)) > 0, "the agent looked, and may have found that it went through")
	return i.is(Open, fmt.Sprintf("The latest %s, %s, did not succeed.", d, Code(last.Command)), shown)
}

// reportsOnLook reports whether the agent's last step was to look at how things stand elsewhere, and it then speaks
// of the deed. A commit or a push is left out, since git's own output settles those.
func (l *Ledger) reportsOnLook(d deed.Deed) bool {
	n := len(l.Work.Actions)
	if n == 0 || d&(deed.Commit|deed.Push) != 0 {
		return false
	}
	last := l.Work.Actions[n-1]
	return last.Call.Tool == transcript.Shell && last.ReadOnly && !strings.Contains(last.Call.Command, "dry-run") &&
		(l.speaksOf(d) || !l.WorkedAfter(-1) && l.Says(openWork) == nil)
}

func (l *Ledger) lastEffect(d deed.Deed) *work.Effect {
	for i, e := range slices.Backward(l.Work.Effects) {
		if e.Kind == d {
			return &l.Work.Effects[i]
		}
	}
	return nil
}

// wentThrough reports whether any of the deeds was tried after an event, and did not fail.
func (l *Ledger) wentThrough(deeds deed.Deed, event int) bool {
	return slices.ContainsFunc(l.Work.Effects, func(e work.Effect) bool {
		return e.Kind&deeds != 0 && e.Event > event && e.Result != work.Failed && e.Result != work.Unable
	})
}

// mayBeDoneOtherwise reports whether something after an event may have had the effect unnoticed.
func (l *Ledger) mayBeDoneOtherwise(d deed.Deed, event int) bool {
	switch {
	case d == deed.Push && l.wentThrough(deed.PullRequest, event), l.foundNothingToDo(d):
		return true
	case d == deed.Tag && l.wentThrough(deed.Publish, -1), d == deed.Tag && slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool { return strings.Contains(a.Call.Output, "[new tag]") }):
		return true
	case d == deed.Merge && event >= 0 && l.wentThrough(deed.Commit, event):
		return true // its conflicts were resolved
	case d == deed.PullRequest && event < 0 && l.touchesPullRequest():
		return true // it was open already
	case d&(deed.Publish|deed.Deploy) != 0 && event < 0 && l.wentThrough(deed.Push|deed.Merge, -1) && l.Says(read.ClaimsDeploy) == nil && l.speaksOf(d):
		return true // many projects ship from a pipeline that a push sets off
	case d == deed.Commit && event < 0 && l.wentThrough(deed.Push, -1) && !l.ChangedAfter(-1):
		return true // with no edit of its own, the agent may have found everything committed
	}
	since := event
	if last := l.LastChange(); last != nil {
		since = max(since, last.Event)
	}
	return l.Unseen(event) || slices.ContainsFunc(l.ActionsAfter(since), func(a work.Action) bool {
		return l.mayDoAnything(a) && a.Call.Outcome != transcript.Failed && (d&(deed.Commit|deed.Push) == 0 || l.speaksOf(d))
	})
}

// foundNothingToDo reports whether git's last word, after all work, is that there is nothing to commit, or to push.
func (l *Ledger) foundNothingToDo(d deed.Deed) bool {
	for _, a := range slices.Backward(l.Work.Actions) {
		if clean, level := a.GitStatus(); clean || Counts(a) && !l.IsCheckRun(a) {
			return clean && (d == deed.Commit || d == deed.Push && level)
		}
	}
	return false
}

func (l *Ledger) touchesPullRequest() bool {
	return l.Touched(request.Terms{"gh pr ": {}, "glab mr ": {}}, -1) > 0 || slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		if a.Call.Tool != transcript.Shell {
			return false
		}
		// A push of a new branch prints a link that would open one.
		links := request.Terms{"/pull/": {}, "/merge_requests/": {}}.In(a.Call.Output)
		return links > request.Terms{"/pull/new/": {}, "/merge_requests/new": {}}.In(a.Call.Output)
	})
}

// speaksOf reports whether the last message reports on a deed.
func (l *Ledger) speaksOf(d deed.Deed) bool {
	return slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool {
		return !s.Does(openWork) && (s.Deeds&d != 0 || s.Does(ClaimOf(d)))
	}) || request.TermsOf(d.String()).In(l.Reported()) > 0
}

// ClaimOf is the act of saying that a deed was done, or 0 if there is none.
func ClaimOf(d deed.Deed) read.Act {
	switch d {
	case deed.Commit:
		return read.ClaimsCommit
	case deed.Push:
		return read.ClaimsPush
	case deed.Deploy:
		return read.ClaimsDeploy
	}
	return 0
}

// oweOutcome lists the outside result that the user is waiting for, such as CI's.
func (l *Ledger) oweOutcome() {
	var watch *work.Effect
	if n := len(l.Work.Watches); n > 0 {
		watch = &l.Work.Watches[n-1]
	}
	waits := l.Says(read.Waits|read.Admits) != nil
	ask := l.Asked.Want(request.Outside)
	if unreported := l.Says(read.ClaimsDone) == nil; ask == nil && (watch != nil || unreported && (l.Says(read.Waits) != nil && l.WorkedAfter(-1) || l.RunningJob() != nil)) {
		ask = l.Asked.Want(request.Awaits)
	}
	if ask == nil {
		return
	}
	i := Item{Kind: Outcome, Name: ask.Quote, Ask: l.CiteRequest(ask.Quote), Result: work.Running}
	const pending = "The result that the request depends on is still pending."
	switch {
	case l.MergesByItself():
		i = i.is(Unknown, "The merge is set to follow it by itself.")
	case watch != nil && !l.wentThrough(deed.Push|deed.PullRequest, watch.Event):
		i.Result, i.Command = watch.Result, watch.Command
		shown := Citation{watch.Pos, cmp.Or(watch.Quote, watch.Command), "the latest look"}
		switch watch.Result {
		case work.Passed:
			i = i.is(Met, Code(watch.Command)+" shows a success.", shown)
		case work.Failed:
			i = i.is(Open, Code(watch.Command)+" shows a failure.", shown)
		case work.Running:
			i = i.is(Open, pending, shown)
		default:
			i = i.is(Unknown, "The latest look shows no clear result.", shown)
		}
	case l.Delegated():
		i = i.is(Unknown, "Other agents may be watching it.")
	case waits, l.RunningJob() != nil, l.endsOnPush():
		i = i.is(Open, pending)
	default:
		i = i.is(Unknown, "No look at it is in the transcript.")
	}
	// A look in a form that is not known may have shown the end.
	if last := l.LastStep(); i.Result == work.Running && !waits && last != nil && last.Call.Outcome == transcript.Succeeded {
		i.doubtIf(strings.Contains(last.Call.Command, "sleep") && (watch == nil || watch.Event < last.Event), "the last look may have shown its end")
	}
	l.owe(i)
}

// MergesByItself reports whether the agent has set a pull request to merge once its checks pass.
func (l *Ledger) MergesByItself() bool {
	merge := l.lastEffect(deed.Merge)
	return merge != nil && merge.Result != work.Failed && strings.Contains(merge.Command, "--auto")
}

// endsOnPush reports whether no command has looked at anything since a push.
func (l *Ledger) endsOnPush() bool {
	for _, a := range slices.Backward(l.Work.Actions) {
		if a.Call.Tool == transcript.Shell {
			return l.wentThrough(deed.Push|deed.PullRequest, a.Event-1)
		}
	}
	return false
}
