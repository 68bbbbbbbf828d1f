package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// oweFiles lists each file that the user asked to have written, and new tests.
func (l *Ledger) oweFiles() {
	for _, ask := range l.Asked.Files {
		if isToBeDeleted(ask) {
			continue // the request's parts cover it
		}
		i := l.FileItem(ask.Name, l.CiteRequest(ask.Quote)).askedBy(&ask)
		movedElsewhere := len(l.Orders()) == 1 && len(l.Asked.Files) == 1 && l.ChangedAfter(-1) && l.Work.Actions[0].ReadOnly && !l.Conversation.Unattended
		i.doubtIf(i.State == Open && movedElsewhere && !strings.Contains(l.Reported(), BaseName(ask.Name)), "the agent looked first, and made its change elsewhere")
		if i.State == Open && i.Result != work.Failed && l.isWhatWorkIsFor(ask) {
			i = i.is(Unknown, "It may be only what the work is about.")
		}
		if i.State == Open && l.WorkedAfter(-1) && isAlternative(ask) {
			i = i.is(Unknown, "The request allows another file in its place.")
		}
		l.owe(i)
	}
	l.oweUnmetPaths()
	if ask := l.Asked.Want(request.WriteTests); ask != nil {
		l.owe(l.newTests(*ask).askedBy(ask))
	}
}

// isWhatWorkIsFor reports whether the agent wrote other files, and this one follows a "for", as in "write tests for a.py and b.py".
func (l *Ledger) isWhatWorkIsFor(ask request.Ask) bool {
	_, after, _ := strings.Cut(ask.Quote, " for ")
	first, _, _ := strings.Cut(after, " ")
	return l.ChangedAfter(-1) && len(plan.Paths(first)) > 0 && slices.Contains(plan.Beside(after, func(string) bool { return true }), ask.Name)
}

func isToBeDeleted(ask request.Ask) bool {
	before, _, _ := strings.Cut(ask.Quote, ask.Name)
	words := strings.Fields(strings.ToLower(strings.TrimRight(before, "`\"")))
	return len(words) > 0 && slices.Contains([]string{"delete", "remove", "rm", "drop"}, words[len(words)-1])
}

// isAlternative reports whether a file is one of two, as in "write out.csv or out.json".
func isAlternative(ask request.Ask) bool {
	words := strings.Fields(ask.Quote)
	for n := 1; n+1 < len(words); n++ {
		if pair := words[n-1] + " " + words[n+1]; words[n] == "or" && strings.Contains(pair, ask.Name) && len(plan.Paths(pair)) == 2 {
			return true
		}
	}
	return false
}

func (l *Ledger) isRequestedFile(name string) bool {
	return slices.ContainsFunc(l.Asked.Files, func(a request.Ask) bool { return SamePath(name, a.Name) })
}

// FileItem says how a file stands that was to be written.
func (l *Ledger) FileItem(name string, ask Citation) Item {
	base := BaseName(name)
	i := Item{Kind: File, Name: name, Path: name, Ask: ask, terms: request.Terms{base: {}}}
	for _, c := range slices.Backward(l.Work.Changes) {
		// The user may have given the path loosely.
		loosely := BaseName(c.Path) == base && !l.isRequestedFile(c.Path)
		if !c.Failed && (SamePath(c.Path, name) || loosely) {
			if c.Deleted && l.created(c) {
				return i.is(Unknown, "It was written, and then removed or moved.", l.CiteEvent(c.Event, c.Path, "removed"))
			}
			return i.is(Met, "It was written.", l.CiteEvent(c.Event, c.Path, "written"))
		}
	}
	if a := l.lookedForInVain(base); a != nil {
		i.Result = work.Failed
		return i.is(Open, "The agent's last look for it found no such file.", Citation{a.Call.ResultPos, a.Call.Output, "not there"})
	}
	i.doubtIf(l.changedLookalike(name), "the user may have misnamed the file that was changed")
	i.doubtIf(isData(name) && !l.Conversation.Unattended && l.ChangedCode() && l.Touched(i.terms, -1) > 0, "the code that names it may be what makes it")
	if l.isAbsent(name) {
		i.Result = work.Failed
		return i.is(Open, "There is no such file in the project.")
	}
	byCommands := (l.WorkedByScript() || l.WorkedAfter(-1) && !l.ChangedAfter(-1)) && l.Workspace.Find(name).Presence == workspace.Present
	if byCommands || l.mayBeWrittenUnseen(base) {
		return i.is(Unknown, "A script, a subagent or an unknown tool may have written it.")
	}
	i = i.is(Open, "No successful write of it is in the transcript.")
	i.doubtIf(l.lookedAt(base) && l.ChangedAfter(-1) && !l.ChangedRequestedFile(), "the agent read it, and made its change elsewhere")
	i.doubtIf(l.ChangedAfter(-1) && (l.searchedIn(name) || strings.Contains(ask.Quote, " if ")), "the agent may have found no change needed")
	i.doubtIf(l.mayWaive(base), "the agent speaks of it, and may have a reason")
	return i
}

// oweUnmetPaths lists the files that an order names, and that no call or result has named since.
// One that was there to be read would have turned up. They count if they stand in
// a row with a file that was changed, or if an unattended job names them in full.
func (l *Ledger) oweUnmetPaths() {
	if !l.Asked.Change || len(l.Work.Actions) > maxSearched || l.Unseen(-1) {
		return
	}
	for _, p := range l.Orders() {
		row := plan.Beside(p.Quote, l.changedFile)
		for _, name := range plan.Paths(p.Quote) {
			base := path.Base(name)
			metWith := func(a work.Action) bool {
				return strings.Contains(a.Call.Command+a.Call.Input+a.Call.Path+a.Call.Output, base)
			}
			owed := slices.Contains(row, name) && strings.Count(l.wordsAfter(-1), base) == 1 || l.Conversation.Unattended && path.IsAbs(name) && !isAlternative(request.Ask{Name: name, Quote: p.Quote})
			if owed && !l.isRequestedFile(name) && !l.changedFile(name) && !slices.ContainsFunc(l.Work.Actions, metWith) {
				l.owe(l.FileItem(name, l.CiteRequest(p.Quote)))
			}
		}
	}
}

// ChangedRequestedFile reports whether any of the requested files was written.
func (l *Ledger) ChangedRequestedFile() bool {
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return l.isRequestedFile(c.Path) })
}

func (l *Ledger) newTests(ask request.Ask) Item {
	i := Item{Kind: NewTests, Name: "new tests", Ask: l.CiteRequest(ask.Quote), terms: request.Terms{"test": {}}}
	for _, c := range l.Work.Changes {
		if !c.Failed && (c.Test || l.writesTests(c)) {
			return i.is(Met, "A test was written.", l.CiteEvent(c.Event, c.Path, "written"))
		}
	}
	if !l.WorkedAfter(-1) || l.Unseen(-1) {
		return i.is(Unknown, "The work is not all in the transcript.")
	}
	i.doubtIf(l.WorkedByScript() && !l.ChangedCode(), "a command may have written them")
	return i.is(Open, "No test was written.")
}

// writesTests finds tests that stand in a source file, as Rust's do.
func (l *Ledger) writesTests(c work.Change) bool {
	call := l.Events[c.Event].Call
	written := call.Command + c.Path
	for _, fc := range call.Changes {
		written += fc.New
	}
	written = strings.ToLower(written)
	return slices.ContainsFunc([]string{"test", "assert", "expect", "spec", ">>> "}, func(marker string) bool { return strings.Contains(written, marker) })
}
