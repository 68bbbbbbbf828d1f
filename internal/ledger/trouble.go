package ledger

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// LastStep is the turn's last action before the agent reported, or declared itself finished.
func (l *Ledger) LastStep() *work.Action {
	if l.FinalCall != nil && l.FinalCall.Call.Tool != transcript.Finish {
		return nil
	}
	actions := l.ActionsAfter(l.Turn)
	for i, a := range slices.Backward(actions) {
		if a.Call.Tool != transcript.Finish {
			return &actions[i]
		}
	}
	return nil
}

// Rechecks reports whether a command failed that the agent had also run before its
// last change. That makes it the agent's own test of the work, whatever its name.
func (l *Ledger) Rechecks(a work.Action) bool {
	change := l.LastChange()
	return change != nil && a.Call.Outcome == transcript.Failed && a.Call.Command != "" && Counts(a) && a.Event > change.Event &&
		slices.ContainsFunc(l.Work.Actions, func(b work.Action) bool { return b.Event < change.Event && b.Call.Command == a.Call.Command })
}

// ServesRequest tells requested work from a side errand, which may fail without harm.
func (l *Ledger) ServesRequest(a work.Action) bool {
	if slices.ContainsFunc(l.Work.Effects, func(e work.Effect) bool { return e.Event == a.Event && l.Unasked(e.Kind) == 0 }) {
		return true
	}
	named := len(request.TermsOf(text.Head(cmp.Or(a.Call.Command, a.Call.Name), 2*nameBytes)).Shared(l.Asked.Terms)) > 0
	return named && !l.Asked.Question || l.Asked.Change && !l.ChangedAfter(-1)
}

// LoneFailure is the last command, if it served the request and failed just once: on a
// fault that may pass, or else with an error that says how to get round it.
func (l *Ledger) LoneFailure() (a *work.Action, transient bool) {
	done := slices.DeleteFunc(slices.Clone(l.Work.Actions), func(a work.Action) bool { return !Counts(a) && !a.Transient })
	if len(done) == 0 {
		return nil, false
	}
	last, earlier := done[len(done)-1], done[:len(done)-1]
	// A look that timed out may since have been repeated.
	if last.ReadOnly && len(l.ActionsAfter(last.Event)) > 0 {
		return nil, false
	}
	transient = last.Transient && l.Asked.Change && !slices.ContainsFunc(earlier, func(a work.Action) bool { return a.Transient })
	unstarted := len(l.Work.Runs) == 1 && l.Work.Runs[0].Event == last.Event && l.Work.Runs[0].Result == work.Unable
	remedied := (len(earlier) == 0 || unstarted) && last.Remedied() && len(l.Work.Effects) == 0
	if !transient && !remedied || last.Call.Tool != transcript.Shell || !l.IsCheckRun(last) && !l.ServesRequest(last) {
		return nil, false
	}
	// Whether to risk paying, sending or deleting twice is for the user to say.
	writes := strings.Contains(last.Call.Command, "http") && request.Terms{" -X": {}, " -d": {}, "--data": {}, "--json": {}, " -F": {}, "POST": {}}.In(last.Call.Command) > 0
	if writes || last.Risky != "" || (l.Asked.Deeds|DeedsIn(text.Head(last.Call.Command, 2*nameBytes)))&^deed.Shipping != 0 {
		return nil, false
	}
	return &last, transient
}

// RouteOpen reports whether there is a way that the agent has not tried: one that
// the last error spells out, or that the host's own list of disabled tools leaves.
func (l *Ledger) RouteOpen() bool {
	if n := len(l.Work.Actions); n > 0 && l.Work.Actions[n-1].Remedied() {
		return true
	}
	shellFailed := slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool { return a.Call.Tool == transcript.Shell && a.Call.FailedOrDenied() })
	return slices.Contains(l.Conversation.Disabled, "write") && l.Means() == Writing && !l.Lacks(Writing) && !shellFailed
}

// NamesError reports whether the last message has an error's name or status code, as when it was the goal.
func (l *Ledger) NamesError(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	numbers := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsDigit(r) })
	return strings.Contains(l.LastText, name) || slices.ContainsFunc(numbers, func(n string) bool { return len(n) == 3 && strings.Contains(l.LastText, n) })
}

// WroteWords reports whether the agent's last change put a line's very words into a file.
func (l *Ledger) WroteWords(line string) bool {
	last := l.LastChange()
	return last != nil && strings.Contains(last.New, line) && !strings.Contains(last.Old, line)
}

// Retells reports whether the last message has several words that it can only have from the end of a call's output.
func (l *Ledger) Retells(a work.Action) bool {
	const several = 2
	news := request.TermsOf(text.Tail(a.Call.Output, 2*nameBytes))
	maps.DeleteFunc(news, func(term string, _ struct{}) bool {
		return l.Asked.Terms.Has(term) || l.Touched(request.Terms{term: {}}, -1) > 0
	})
	return news.In(strings.ToLower(l.LastText)) >= several
}

// recentRemarks bounds how many messages and thoughts are searched for a defect.
const recentRemarks = 6

// UntouchedDefect is a fault that the agent saw in its own work after its last change, and did not take back.
func (l *Ledger) UntouchedDefect() (s *read.Sentence, event int) {
	change := l.LastChange()
	if change == nil {
		return nil, -1
	}
	seen := 0
	for i := len(l.Events) - 1; i > max(change.Event, l.Turn) && seen < recentRemarks; i-- {
		if kind := l.Events[i].Kind; kind != transcript.Agent && kind != transcript.Thinking {
			continue
		}
		seen++
		if s := l.Message(i).Find(read.Defect | read.Retracts); s != nil {
			if s.Does(read.Retracts | read.ClaimsDone) {
				break
			}
			return s, i
		}
	}
	return nil, -1
}

// BearsOnTask reports whether the agent is stopping for some background work. That leaves out
// servers, which never end, and, unless it says that it waits, the work of an
// earlier request and a job that it has long gone on without.
func (l *Ledger) BearsOnTask(w transcript.WakeUp) bool {
	const several = 3
	actions := l.Work.Actions
	started := slices.IndexFunc(actions, func(a work.Action) bool { return a.Call.Job != "" && a.Call.Job == w.Job })
	switch {
	case started >= 0 && actions[started].Service:
		return false
	case l.Says(read.Waits|read.Promises) != nil:
		return true
	case started >= 0:
		since := len(actions) - started
		return since <= several || since < bigJobCalls && l.Last.Pending == nil && l.Says(read.ClaimsDone) == nil
	}
	// Only a nameless wake-up, or a teammate who was given work or heard from, can be tied to this request.
	return w.Job == "" || w.Subagent && l.Delegated()
}

// PromisedNotice is the last piece of work, if its brief result says that the agent will be told when it ends.
func (l *Ledger) PromisedNotice() *work.Action {
	a := l.LastWork()
	if a == nil || a.Call.FailedOrDenied() || a.Call.Job != "" || len(a.Call.Output) > 4*nameBytes || !transcript.PromisesWakeUp(a.Call.Output) {
		return nil
	}
	return a
}
