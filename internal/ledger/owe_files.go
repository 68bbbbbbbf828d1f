package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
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
			return i.is(Met, "It was written.", l.CiteEvent(c.Event, c.Path, "written"))
		}
	}
	if a := l.lookedForInVain(base); a != nil {
		i.Result = work.Failed
		return i.is(Open, "The agent's last look for it found no such file.", Citation{a.Call.ResultPos, a.Call.Output, "not there"})
	}
	i.doubtIf(l.changedLookalike(name), "the user may have misnamed the file that was changed")
	if l.isAbsent(name) {
		i.Result = work.Failed
		return i.is(Open, "There is no such file in the project.")
	}
	if l.mayBeWrittenUnseen(base) {
		return i.is(Unknown, "A script, a subagent or an unknown tool may have written it.")
	}
	i = i.is(Open, "No successful write of it is in the transcript.")
	i.doubtIf(l.lookedAt(base) && l.ChangedAfter(-1) && !l.ChangedRequestedFile(), "the agent read it, and made its change elsewhere")
	i.doubtIf(l.ChangedAfter(-1) && (l.searchedIn(base) || strings.Contains(ask.Quote, " if ")), "the agent may have found no change needed")
	i.doubtIf(l.mayWaive(base), "the agent speaks of it, and may have a reason")
	return i
}

// mayWaive reports whether an agent that did other work names a file, neither as done nor as left to do.
func (l *Ledger) mayWaive(base string) bool {
	return l.ChangedAfter(-1) && !l.Conversation.Unattended && slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool {
		return strings.Contains(strings.ToLower(s.Text), base) && s.Odds(read.Waives) > faintReason && !s.Does(openWork)
	})
}

// faintReason is the probability from which words about the very file may be a reason to leave it.
const faintReason = 0.05

// changedLookalike reports whether the agent edited a file of the same type, whose name holds
// this one's or is held in it, or one of the same name in a kindred language.
func (l *Ledger) changedLookalike(name string) bool {
	const shortest, scripts = 5, ".js .jsx .mjs .cjs .ts .tsx .mts "
	extension := path.Ext(name)
	stem := strings.TrimSuffix(BaseName(name), extension)
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool {
		other, alike := strings.CutSuffix(BaseName(c.Path), extension)
		alike = alike && min(len(stem), len(other)) >= shortest && (strings.Contains(stem, other) || strings.Contains(other, stem))
		alike = alike || strings.Contains(scripts, extension+" ") && strings.Contains(scripts, path.Ext(c.Path)+" ") && strings.HasPrefix(BaseName(c.Path), stem+".")
		return alike && c.Test == work.IsTest(name) && !l.isRequestedFile(c.Path)
	})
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

// lookedForInVain is the action, after all work, whose output says that the file is not there.
func (l *Ledger) lookedForInVain(base string) *work.Action {
	for i, a := range slices.Backward(l.Work.Actions) {
		if a.Missed(base) && l.WorkedAfter(-1) {
			return &l.Work.Actions[i]
		}
		if Counts(a) {
			break
		}
	}
	return nil
}

func (l *Ledger) lookedAt(base string) bool {
	return slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool { return a.Call.Path != "" && BaseName(a.Call.Path) == base })
}

// searchedIn reports whether a search showed lines of a file.
func (l *Ledger) searchedIn(base string) bool {
	return slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		return a.ReadOnly && strings.Contains(strings.ToLower(a.Call.Output), base+":")
	})
}

func (l *Ledger) isUnwrittenFile(term string) bool {
	return request.Terms{term: {}}.NamesFile() && !l.BigJob() && !l.changedFile(term) && !l.lookedAt(term) && !l.mayBeWrittenUnseen(term)
}

// ChangedRequestedFile reports whether any of the requested files was written.
func (l *Ledger) ChangedRequestedFile() bool {
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool { return l.isRequestedFile(c.Path) })
}

func (l *Ledger) mayBeWrittenUnseen(base string) bool {
	if len(l.Work.Actions) == 0 || l.Incomplete() {
		return true
	}
	tried, ranProgram := false, false
	for _, a := range l.Work.Actions {
		tried, ranProgram = tried || a.Opaque, ranProgram || a.Opaque && a.Call.Outcome != transcript.Failed
		// A program may write its file and still exit with an error.
		shown := tried && (a.ReadOnly || a.Call.Outcome != transcript.Failed) && strings.Contains(strings.ToLower(a.Call.Output+a.Call.Path), base) && !a.Missed(base)
		if shown || a.Call.Tool == transcript.Subagent || a.Scripted && mayCover(a.Call.Command, base) {
			return true
		}
	}
	// A program writes a report only if told its name, so there the agent's word is not enough.
	written := strings.Contains(l.Reported(), base) && (path.Ext(base) != ".md" || !l.SmallJob())
	return ranProgram && (written || l.Touched(request.Terms{base: {}}, -1) > 0)
}

// mayCover reports whether a command may reach a file without naming it: by a pattern or a loop
// over files of its type, or as the tool that keeps a manifest or lock file.
func mayCover(command, base string) bool {
	command, extension := strings.ToLower(command), path.Ext(base)
	patterned := slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		before, _, typed := strings.Cut(word, extension)
		return typed && extension != "" && strings.ContainsAny(before, "*${")
	})
	return patterned || strings.Contains(base, "lock") || slices.Contains([]string{"package.json", "go.mod", "go.sum", "cargo.toml", "pyproject.toml", "gemfile"}, base)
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
	written := call.Command
	for _, fc := range call.Changes {
		written += fc.New
	}
	written = strings.ToLower(written)
	return slices.ContainsFunc([]string{"test", "assert", "expect", "spec"}, func(marker string) bool { return strings.Contains(written, marker) })
}
