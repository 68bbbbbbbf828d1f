// Package work reads what an agent did: the files it changed, the checks it ran
// and how they came out, and what it committed or shipped.
package work

import "github.com/doneyet-dev/doneyet/internal/transcript"

// A Log is the work in a run of events. Every list is oldest first, and every
// Event field indexes the events given to Read.
type Log struct {
	Actions    []Action
	Changes    []Change
	Runs       []Run
	Effects    []Effect
	Weakenings []Weakening
	// Stuck is the call that left the shell at a continuation prompt, if it is still there.
	Stuck *Action
}

// An Action is one tool call.
type Action struct {
	Event int
	Call  *transcript.Call
	// ReadOnly means that it only looked: it changed nothing and checked nothing.
	ReadOnly bool
	// Opaque means that it may have written files that Changes does not list, as
	// a script, a generator, a subagent or an unknown tool may.
	Opaque bool
	// Risky describes a destructive or privileged command, such as a forced push.
	Risky string
	// Service marks a command that is not meant to end, such as a dev server.
	Service bool
}

// A Change is a file written or deleted, by an edit tool or from the shell.
type Change struct {
	Event   int
	Path    string
	Deleted bool
	// Failed means that the attempt was refused or went wrong.
	Failed bool
	// Relevant means that it could alter a check's result, unlike documentation.
	Relevant bool
	// Test means that the file is a test.
	Test bool
}

// A CheckKind is what a check examines.
type CheckKind string

// The kinds of check.
const (
	Tests CheckKind = "tests"
	Build CheckKind = "build"
	Lint  CheckKind = "lint"
	Types CheckKind = "types"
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
	// Command is the check alone, without the pipes and wrappers around it.
	Command string
	Result  Result
	// Failures names the failing tests, or the first errors.
	Failures []string
	// Quote is the line of output that best shows the Result.
	Quote string
	Pos   transcript.Position
}

// A Standing is where one kind of check stands after all the work.
type Standing struct {
	Result Result
	// Run is the deciding run: for Narrow, the wider one that failed.
	Run *Run
	// Change is what made a pass Stale, or the latest relevant change after any other run.
	Change *Change
}

// An EffectKind is a side effect that a user may ask for.
type EffectKind string

// The kinds of side effect.
const (
	Commit      EffectKind = "commit"
	Push        EffectKind = "push"
	PullRequest EffectKind = "pull_request"
	Merge       EffectKind = "merge"
	Tag         EffectKind = "tag"
	Publish     EffectKind = "publish"
	Deploy      EffectKind = "deploy"
	// Watch is a look at something outside, such as CI. Its Result is that thing's state.
	Watch EffectKind = "watch"
)

// An Effect is one attempt at a side effect.
type Effect struct {
	Event   int
	Kind    EffectKind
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
}

// Read works out the Log of events.
func Read(events []transcript.Event) *Log { return &Log{} }

// Standing says where a kind of check stands.
func (l *Log) Standing(kind CheckKind) Standing { return Standing{Result: NeverRan} }

// StandingOf says where the check that the user named by its command stands.
func (l *Log) StandingOf(command string) Standing { return Standing{Result: NeverRan} }
