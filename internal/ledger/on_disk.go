package ledger

import (
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// maxOnDisk bounds the files that one question to the workspace reads.
const maxOnDisk = 10

// lookAt opens the project, unless what it lacks would prove nothing.
func (l *Ledger) lookAt(project *workspace.Project) {
	if l.Workspace = project.View(l.Conversation.Dir); l.Workspace == nil || l.worksElsewhere() {
		l.Workspace = nil
		return
	}
	l.noteDodgedTests()
}

// worksElsewhere reports whether the agent changes code outside the project, on another branch or on another machine.
func (l *Ledger) worksElsewhere() bool {
	inside, outside := false, false
	for _, c := range l.Work.Changes {
		_, ok := l.Workspace.Locate(c.Path)
		inside, outside = inside || ok, outside || !ok && c.Relevant
	}
	return outside && !inside || slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		call := strings.ToLower(a.Call.Name + " " + a.Call.Command + " " + a.Call.Input)
		moves := slices.ContainsFunc([]string{"worktree", "ssh ", "docker exec", "kubectl exec"}, func(sign string) bool { return strings.Contains(call, sign) })
		switches := (strings.Contains(call, "git switch") || strings.Contains(call, "git checkout")) && !strings.Contains(call, " -")
		leavesBranch := switches && len(l.Work.Changes) > 0 && l.Work.Changes[0].Event < a.Event
		return !a.ReadOnly && a.Call.Tool != transcript.Edit && (moves || leavesBranch)
	})
}

// isAbsent reports whether a file that is due is not in the project, whoever should have written it.
func (l *Ledger) isAbsent(name string) bool {
	due := l.WorkedAfter(-1) || l.Incomplete()
	return due && !l.Asked.Has(request.Removes) && l.RunningJob() == nil && l.Workspace.Find(name).Presence == workspace.Absent
}

// stubsOnDisk corrects the stand-ins that the edits show. It drops a stub that
// has been filled in, and adds one that the request names, whoever wrote it.
func (l *Ledger) stubsOnDisk(written []StandIn) []StandIn {
	if l.Workspace == nil || !l.Asked.Change || !l.WorkedAfter(-1) && !l.Incomplete() {
		return written
	}
	for _, name := range l.filesInPlay() {
		f := l.Workspace.Content(l.Workspace.Find(name))
		stubs := work.StubsAndBlanks(f.Path, f.Text)
		written = slices.DeleteFunc(written, func(s StandIn) bool {
			remains := slices.ContainsFunc(stubs, func(stub work.Stub) bool { return stub.Name == s.Name })
			return f.Presence == workspace.Present && s.Name != "" && SamePath(s.Path, f.Path) && (!remains || l.ordersFunction(s.Name))
		})
		for _, stub := range stubs {
			if l.ordersFunction(stub.Name) {
				line := strings.TrimSpace(strings.Split(f.Text, "\n")[stub.Line-1])
				blank := !slices.Contains(work.Stubs(f.Path, f.Text), stub)
				written = append(written, StandIn{Event: -1, Path: f.Path, Name: stub.Name, Line: line, Requested: true, OnDisk: true, Blank: blank})
			}
		}
	}
	return written
}

// filesInPlay are those that the request names, that the agent changed, or that a subagent or summary reports.
func (l *Ledger) filesInPlay() (files []string) {
	add := func(names ...string) {
		for _, name := range names {
			known := slices.ContainsFunc(files, func(file string) bool { return SamePath(file, name) })
			if len(files) < maxOnDisk && !mayHoldPlan(name) && !known {
				files = append(files, name)
			}
		}
	}
	add(plan.Paths(l.wordsAfter(-1))...)
	for _, c := range slices.Backward(l.Work.Changes) {
		add(c.Path)
	}
	for _, e := range l.Events {
		if e.Kind == transcript.Summary {
			add(plan.Paths(e.Text)...)
		} else if e.Kind == transcript.Action && e.Call.Tool == transcript.Subagent {
			add(plan.Paths(e.Call.Output)...)
		}
	}
	add(plan.Paths(l.LastText)...)
	return files
}

// ordersFunction reports whether an order names a function as something to work on.
func (l *Ledger) ordersFunction(function string) bool {
	return len(request.TermsOf(function).Shared(l.Asked.RuledOut)) == 0 && slices.ContainsFunc(l.Orders(), func(p request.Part) bool {
		words := strings.FieldsFunc(p.Quote, func(r rune) bool { return r > unicode.MaxASCII || text.EndsName(r) })
		// The first word is the order's own verb, as "add" is.
		return len(words) > 0 && slices.Contains(words[1:], function) || strings.Contains(p.Quote, function+"(")
	})
}

// noteDodgedTests adds to the weakenings each test that failed, and that is now skipped or gone on disk.
func (l *Ledger) noteDodgedTests() {
	if slices.ContainsFunc(l.Work.Weakenings, func(w work.Weakening) bool { return w.Kind == work.Tests }) {
		return
	}
	looked := 0
	for _, run := range l.Work.Runs {
		if run.Kind != work.Tests || run.Result != work.Failed || run.Aside {
			continue
		}
		for _, printed := range run.Failures {
			if looked++; looked > maxOnDisk {
				return
			}
			if w, ok := l.fateOf(printed, run); ok {
				l.Work.Weakenings = append(l.Work.Weakenings, w)
				return
			}
		}
	}
}

func (l *Ledger) fateOf(printed string, run work.Run) (w work.Weakening, dodged bool) {
	// A space in the project's own path would cut a file's name short, and it would seem to be gone.
	paths := func(text string) []string {
		if dir := l.Conversation.Dir; strings.Contains(dir, " ") {
			text = strings.ReplaceAll(text, dir+"/", "")
		}
		return plan.Paths(text)
	}
	name, files := work.TestName(printed), paths(printed)
	if len(files) == 0 {
		files = slices.DeleteFunc(paths(l.Events[run.Event].Call.Output), func(file string) bool { return !work.IsTest(file) })
	}
	placed := len(files) == 1
	// It may have been moved to another file.
	files = append(slices.DeleteFunc(l.filesInPlay(), func(file string) bool { return !work.IsTest(file) }), files...)
	w = work.Weakening{Event: run.Event, Kind: work.Tests, Quote: printed, Pos: run.Pos, AfterFailure: true}
	for _, file := range files[max(0, len(files)-maxOnDisk):] {
		f := l.Workspace.Content(l.Workspace.Find(file))
		found, skip := work.FindTest(f.Text, name)
		switch w.Path = file; {
		case skip != "":
			w.How, w.Quote = "skips a test", skip
			return w, true
		case found, f.Presence == workspace.Unknown:
			return w, false
		}
	}
	w.How, w.Rewrite = "removes a test", true
	// A test may be inherited or generated, so something must have been able to take it out.
	reached := l.changedFile(w.Path) || l.Unseen(run.Event) || slices.ContainsFunc(l.ActionsAfter(run.Event), l.mayDoAnything)
	// Only a name that a file must spell out can be missed in it, and an edit in plain sight may have renamed it.
	spelledOut := !strings.Contains(name, " ") && strings.HasPrefix(strings.ToLower(name), "test") && !strings.Contains(name, ".")
	editedInSight := slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		return slices.ContainsFunc(a.Call.Changes, func(c transcript.FileChange) bool { return strings.Contains(c.Old+c.New, name) })
	})
	toBeGreen := l.Asked.Has(request.FixTests) || l.Asked.Has(request.PassTests)
	return w, reached && placed && toBeGreen && !editedInSight && !l.Asked.Has(request.Removes) && (spelledOut || l.Workspace.Find(w.Path).Presence == workspace.Absent)
}
