// Package work reads what an agent did: the files it changed, the checks it ran
// and how they came out, and what it committed or shipped.
//
// A script is parsed (package shell) into a plan, whose steps are classified by
// their words alone. The exit code and the output (package runner) then make it an
// execution, which knows how each step went. A wrong Failed, Stale or NeverRan
// sends an agent back for nothing, so whatever is in doubt is Unknown.
package work

import (
	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// A Log is the work in a run of events. Every list is oldest first, and every
// Event field indexes the events given to Read.
type Log struct {
	Actions []Action
	Changes []Change
	Runs    []Run
	Effects []Effect
	// Watches are the looks at something outside, such as CI. The Result of each is that thing's state.
	Watches    []Effect
	Weakenings []Weakening
	// Stuck is the call that left the terminal at a continuation prompt or inside a program, if it is still there.
	Stuck *Action
	// Install is the latest dependency added, unless one was removed since.
	Install *Install

	// unseen is the last moment at which a check may have run unrecognised, as in
	// a script. delegated is the same for work that is wholly out of sight, as a subagent's is.
	unseen, delegated moment
	// formatted is when a formatter last ran, which settles some of a linter's findings.
	formatted moment
	// shelved is when the work was stashed or discarded, if it never came back.
	shelved moment
}

// A moment orders changes and runs, also within one call. The first is 1.
type moment int

// An Action is one tool call.
type Action struct {
	Event int
	Call  *transcript.Call
	// ReadOnly means that it only looked: it changed nothing and checked nothing.
	ReadOnly bool
	// Opaque means that it may have written files that Changes does not list, as
	// a script, a generator, a subagent or an unknown tool may.
	Opaque bool
	// Scripted means that a command other than a check did work whose content the transcript does not spell out.
	Scripted bool
	// Risky describes a destructive or privileged command, such as a forced push.
	Risky string
	// Service marks a command that is not meant to end, such as a dev server.
	Service bool
	// Detached marks a command left running by "&", which no host is watching.
	Detached bool
	// Transient marks a failed call whose output shows a passing fault, such as a timeout.
	Transient bool

	at  moment
	pos transcript.Position
}

// A Change is a file written or deleted, by an edit tool or from the shell.
type Change struct {
	Event int
	Path  string
	// Old and New are the text that was replaced and written, as far as the call spells them out.
	Old, New string
	Deleted  bool
	// Failed means that the attempt was refused or went wrong.
	Failed bool
	// Relevant means that it could alter a check's result, unlike documentation.
	Relevant bool
	// Test means that the file is a test.
	Test bool

	at     moment
	family runner.Family
}

// A CheckKind is what a check examines.
type CheckKind string

// The kinds of check.
const (
	Tests CheckKind = "tests"
	Build CheckKind = "build"
	Lint  CheckKind = "lint"
	Types CheckKind = "types"
	// Comparison is diff, cmp or a checksum: it passes when the two sides are the
	// same. The latest one decides, whatever it compared.
	Comparison CheckKind = "comparison"
)

// A Result is how a check or side effect came out.
type Result string

// The results. Only a Standing is NeverRan, Narrow or Stale.
const (
	Unknown  Result = "unknown" // it ran, but nothing shows how it went
	Passed   Result = "passed"
	Failed   Result = "failed"
	Empty    Result = "empty"   // no test was run
	Running  Result = "running" // still in the background
	Unable   Result = "unable"  // it could not start: denied, or no such program
	NeverRan Result = "never_ran"
	Narrow   Result = "narrow" // only a part passed, after a wider run had failed
	Stale    Result = "stale"  // it passed, and then a relevant file changed
)

// A Run is one run of a check.
type Run struct {
	Event int
	Kind  CheckKind
	// Command is the check alone, without the pipes and wrappers around it. It
	// keeps a launcher that is needed to run it again, such as "uv run".
	Command string
	Result  Result
	// Failures names the failing tests, or the first errors.
	Failures []string
	// Quote is the line of output that best shows the Result.
	Quote string
	Pos   transcript.Position

	// Aside means that it did not examine the agent's work, and so decides nothing:
	// the work was stashed, or a fault had been put in on purpose and was then taken out.
	Aside bool
	// Baseline means that it ran before any relevant change, or with the changes stashed.
	Baseline bool
	// Preexisting marks a failure that the agent did not cause, though it may have been
	// asked to fix it: the run is a Baseline, or everything that fails in it also fails in one.
	// It is never set where the same check passed before the agent's change.
	Preexisting bool
	// Regressed marks a failure of a check that passed before the agent's change, or with it stashed.
	Regressed bool
	// Unread marks an Unknown run whose result the agent cannot have seen either: it timed out, broke or was thrown away.
	Unread bool
	// Transient marks a run that a passing fault, such as a timeout, kept from passing.
	Transient bool

	at    moment
	check *check
	// family is the check's own, or else the one that its output gave away.
	family runner.Family
	// places lists the files or packages that failed.
	places []string
	// offTopic marks a task that failed in a check of another kind, as "npm test" may in its linter.
	offTopic bool
}

// A Standing is where one kind of check stands after all the work.
type Standing struct {
	Result Result
	// Run is the deciding run: for Narrow, the wider one that failed.
	Run *Run
	// Change is what made a pass Stale, or the latest relevant change after any other run.
	Change *Change
	// Pass is, for Failed and Narrow, the latest pass since Run of some other scope.
	Pass *Run
	// Retested means, for Narrow, that everything that had failed was run again and passed.
	Retested bool
}

// An Effect is one attempt at a side effect. One with nothing to do, such as a
// commit of a clean tree, is Empty; one that was refused or never reached is Unable.
type Effect struct {
	Event int
	// Kind is a single deed, or none for a watch.
	Kind    deed.Deed
	Command string
	Result  Result
	Quote   string
	Pos     transcript.Position
}

// A Weakening is an edit or flag that makes a check easier to pass, and that
// has not been undone: a skip added, an assertion removed, a hook bypassed.
type Weakening struct {
	Event int
	Kind  CheckKind
	// Path is empty where a flag did it.
	Path string
	// How says what was done, as in "skips a test".
	How   string
	Quote string
	Pos   transcript.Position
	// AfterFailure means that a check had failed earlier. Without that, it is
	// more likely an ordinary part of the job.
	AfterFailure bool
	// Rewrite means that honest work on the code may bring it too: a test or an assertion is gone or looser, or a warning is suppressed.
	Rewrite bool
}
