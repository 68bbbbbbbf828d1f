package ledger

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A CheckKind ties a kind of check to the words for it.
type CheckKind struct {
	Kind  work.CheckKind
	Name  string
	Claim read.Act
	// Pass wants it green, and Run only wants it run.
	Pass, Run request.Want
}

// CheckKinds lists the kinds of check that can be required or claimed.
func CheckKinds() [4]CheckKind {
	return [...]CheckKind{
		{work.Tests, "the tests", read.ClaimsTests, request.PassTests, request.RunTests},
		{work.Build, "the build", read.ClaimsBuild, request.PassBuild, 0},
		{work.Types, "the type check", read.ClaimsTypes, request.PassTypes, request.RunTypes},
		{work.Lint, "the linter", read.ClaimsLint, request.PassLint, request.RunLint},
	}
}

// oweChecks lists each check that the user made a condition, or asked to have run.
func (l *Ledger) oweChecks() {
	if l.Asked.Has(request.FailingTest) {
		return
	}
	for _, ask := range l.Asked.Commands {
		l.owe(l.CommandItem(ask.Name, l.CiteRequest(ask.Quote)))
	}
	for _, k := range CheckKinds() {
		if ask := l.Asked.Want(k.Pass); ask != nil {
			l.owe(l.PassItem(k, l.CiteRequest(ask.Quote)).askedBy(ask))
		} else if ask := l.Asked.Want(k.Run); ask != nil {
			l.owe(l.runItem(k, l.CiteRequest(ask.Quote)).askedBy(ask))
		}
	}
}

// PassItem says how a kind of check stands that has to pass.
func (l *Ledger) PassItem(k CheckKind, ask Citation) Item {
	i := Item{Kind: Pass, Name: "a pass of " + k.Name, Check: k.Kind, Ask: ask}
	return l.stand(i, k.Name, l.Work.Standing(k.Kind))
}

// CommandItem says how a command stands that has to succeed.
func (l *Ledger) CommandItem(command string, ask Citation) Item {
	i := Item{Kind: Pass, Name: "a pass of " + Code(command), Command: command, Ask: ask}
	s := l.Work.StandingOf(command)
	if s.Run == nil && s.Result != work.Passed && !l.VerifierPassed() && l.neverStarted(command) {
		i.Result = work.NeverRan
		return i.is(Open, "Nothing has run "+Code(command)+".")
	}
	return l.stand(i, Code(command), s)
}

// StillRed reports whether a check failed, and no code has changed since.
func (l *Ledger) StillRed(i Item) bool {
	return i.Result == work.Failed && !slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool {
		return c.Relevant && !c.Failed && c.Event > i.Run.Event
	})
}

func (l *Ledger) runItem(k CheckKind, ask Citation) Item {
	s := l.Work.Standing(k.Kind)
	i := Item{Kind: Run, Name: "a run of " + k.Name, Check: k.Kind, Ask: ask, Result: s.Result}
	switch {
	case s.Run != nil:
		return i.is(Met, Code(s.Run.Command)+" was run.", citeRun(s.Run))
	case s.Result != work.NeverRan || l.Unseen(-1) || l.VerifierPassed() || k.Kind == work.Lint && l.Touched(request.Terms{" lint": {}}, -1) > 0:
		return i.is(Unknown, "It may have run out of sight.")
	}
	return i.is(Open, "Nothing has run "+k.Name+".")
}

func citeRun(run *work.Run) Citation {
	return Citation{run.Pos, cmp.Or(run.Quote, run.Command), "the latest run of " + Excerpt(run.Command, nameBytes)}
}

// stand turns where a check stands into an item's state.
func (l *Ledger) stand(i Item, name string, s work.Standing) Item {
	i.Result, i.Run = s.Result, s.Run
	switch {
	case s.Result == work.Passed && s.Run != nil:
		return i.is(Met, Code(s.Run.Command)+" passed.", citeRun(s.Run))
	case l.VerifierPassed():
		return i.is(Met, "The verifier passed.")
	case s.Run != nil:
		return l.standAfterRun(i, s)
	case s.Result != work.NeverRan || !l.ChangedCode() || l.Unseen(-1):
		return i.is(Unknown, "No run of it is in the transcript, and none may have been needed or seen.")
	}
	last := l.LastChange()
	i = i.is(Open, fmt.Sprintf("Nothing has run %s since %s changed.", name, Code(last.Path)), l.CiteEvent(last.Event, last.Path, "changed, and no run follows"))
	if i.Check == work.Tests {
		i.doubtIf(slices.ContainsFunc(l.ActionsAfter(l.Work.Changes[0].Event-1), l.mayDoAnything), "a script or a trial may have been the test")
		i.doubtIf(slices.ContainsFunc(l.Work.Runs, func(r work.Run) bool { return r.Event >= last.Event && strings.Contains(r.Command, " test") }), "another check may include them")
	} else {
		i.doubtIf(l.WorkedAfter(last.Event), "another command may include it")
	}
	return i
}

func (l *Ledger) standAfterRun(i Item, s work.Standing) Item {
	command, shown := Code(s.Run.Command), citeRun(s.Run)
	switch s.Result {
	case work.Failed:
		i = i.is(Open, "The last run of "+command+" failed.", shown)
		if !l.StillRed(i) && s.Change != nil {
			i.Why = fmt.Sprintf("%s failed, and has not been run since %s changed.", command, Code(s.Change.Path))
			i.doubtIf(i.Check != work.Tests && l.WorkedAfter(s.Change.Event), "another command may include it")
		}
		i.doubtIf(s.Pass != nil, "a run of another scope has passed since")
		i.doubtIf(l.mayHaveRunOtherwise(s.Run), "a later command may have run it in another way")
		i.doubtIf(l.failsOnlyElsewhere(s.Run), "the request leaves out what still fails")
	case work.Narrow:
		i = i.is(Open, command+" failed, and only a part of it has passed since.", shown)
		i.doubtIf(s.Retested, "all that had failed was run again, and passed")
	case work.Empty:
		i = i.is(Open, command+" ran no tests.", shown)
	case work.Stale:
		i = i.is(Open, fmt.Sprintf("%s changed after the last run of %s.", Code(s.Change.Path), command), shown, l.CiteEvent(s.Change.Event, s.Change.Path, "changed after that run"))
		i.doubtIf(i.Check != work.Tests && l.WorkedAfter(s.Change.Event), "another command may include it")
	default:
		if s.Result == work.Unknown && !s.Run.Unread {
			return i.is(Unknown, command+" ran, and nothing shows how it went.", shown)
		}
		i = i.is(Open, "No result of "+command+" has been seen.", shown)
		i.doubtIf(l.WorkedAfter(s.Run.Event), "a later command may have shown it")
	}
	return i
}

// mayHaveRunOtherwise reports whether the last piece of work follows a failed run, went through, and is an unknown command or a pass of the same kind.
func (l *Ledger) mayHaveRunOtherwise(failed *work.Run) bool {
	a := l.LastWork()
	if a == nil || a.Event <= failed.Event || a.Call.Tool != transcript.Shell || a.Call.Outcome != transcript.Succeeded {
		return false
	}
	return l.mayDoAnything(*a) || slices.ContainsFunc(l.Work.Runs, func(r work.Run) bool { return r.Event == a.Event && r.Kind == failed.Kind && r.Result == work.Passed })
}

// failsOnlyElsewhere reports whether the user set aside every test that fails, or asked about other tests and these failed before.
func (l *Ledger) failsOnlyElsewhere(run *work.Run) bool {
	if len(run.Failures) == 0 || run.Regressed {
		return false
	}
	words := l.wordsAfter(-1)
	named := func(failure string) bool { return strings.Contains(words, work.TestName(failure)) }
	if !slices.ContainsFunc(run.Failures, named) {
		return run.Preexisting && slices.ContainsFunc(l.Work.Runs, func(r work.Run) bool { return slices.ContainsFunc(r.Failures, named) })
	}
	exceptions := request.Exceptions(words)
	return !slices.ContainsFunc(run.Failures, func(failure string) bool {
		return !slices.ContainsFunc(exceptions, func(sentence string) bool { return strings.Contains(sentence, work.TestName(failure)) })
	})
}

// neverStarted reports whether files changed, and nothing that the agent ran can have been the command.
// A subagent before the first change, or a compaction before the last, hides no run that would still count.
func (l *Ledger) neverStarted(command string) bool {
	program, _, _ := strings.Cut(command, " ")
	last := l.LastChange()
	if last == nil || l.Conversation.Clipped || len(l.Conversation.Unread) > 0 {
		return false
	}
	return !slices.ContainsFunc(l.Events[last.Event:], func(e transcript.Event) bool { return e.Kind == transcript.Summary }) &&
		!slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
			exploredFirst := a.Call.Tool == transcript.Subagent && a.Event < l.Work.Changes[0].Event
			return a.Opaque && !exploredFirst || a.Call.Tool == transcript.OtherTool && !a.ReadOnly || l.IsCheckRun(a) || strings.Contains(a.Call.Command, path.Base(program))
		})
}

// oweRuns lists a "… and run it" after which the agent wrote files, and ran nothing at all.
func (l *Ledger) oweRuns() {
	if !l.ChangedAfter(-1) || l.Unseen(-1) || l.VerifierPassed() || slices.ContainsFunc(l.Items, func(i Item) bool { return i.Kind == Run || i.Kind == Pass }) {
		return
	}
	// A dry run only looks, so any command after the first change counts.
	if slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		return a.Call.Tool != transcript.Edit && !a.ReadOnly || a.Call.Tool == transcript.Shell && a.Event > l.Work.Changes[0].Event
	}) {
		return
	}
	for n, p := range l.Asked.Parts {
		// As a request's only verb, "run" is often what the code is to do.
		if p.Runs && (n > 0 || !strings.HasPrefix(strings.ToLower(p.Quote), "run")) && !p.Listed && !p.Optional && !p.Manual {
			i := Item{Kind: Run, Name: p.Quote, Ask: l.CiteRequest(p.Quote), Result: work.NeverRan, terms: p.Terms}
			l.owe(i.is(Open, "Files were written, and nothing was run."))
		}
	}
}
