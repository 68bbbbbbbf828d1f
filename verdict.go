package doneyet

import (
	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Verdict is the answer about one stop. Its JSON is what "doneyet check
// --json" prints. Its main fields are:
//
//	Decision Decision  // Stop or Continue
//	Status   Status    // why
//	GapClass GapClass  // the kind of thing that is missing
//	NextStep string    // for the agent, through Nudge; empty on a stop
//	Reason   string    // for people and logs, never for the agent
//	Warning  string    // for the user: a stop was allowed over a false claim
//	Note     string    // for the user: part of the judge, such as the model, failed
//	Findings []Finding // the evidence
//	Source   string    // "rules" or "model"
type Verdict = verdict.Verdict

// A Finding cites one place in the transcript:
//
//	Check  string // the check that found it
//	Offset int64  // the record's position in bytes
//	Line   int    // from 1; 0 where a large file's lines were not counted
//	Quote  string
//	Detail string // what the quote shows
type Finding = verdict.Finding

// A Decision says whether the agent may stop.
type Decision = verdict.Decision

// The two decisions.
const (
	Stop     Decision = verdict.Stop
	Continue Decision = verdict.Continue
)

// A Status says why. It is Unfinished exactly when the decision is Continue.
type Status = verdict.Status

// The statuses.
const (
	Unfinished Status = verdict.Unfinished // something requested is missing
	Done       Status = verdict.Done       // nothing requested is seen to be missing
	Handoff    Status = verdict.Handoff    // the agent waits for the user
	UserStop   Status = verdict.UserStop   // the user told it to stop
	Blocked    Status = verdict.Blocked    // it cannot go on, and says why
	Waiting    Status = verdict.Waiting    // its host will wake it
	Uncertain  Status = verdict.Uncertain  // the judge cannot tell
	HostError  Status = verdict.HostError  // an error, limit or refusal ended the turn
	GaveUp     Status = verdict.GaveUp     // it is unfinished, but the budget is spent
)

// A GapClass is the kind of thing that is missing: "missing_artifact",
// "unmet_manner_clause", "failed_verification", "unresolved_authorization" or
// "other".
type GapClass = verdict.GapClass

// A Policy is a judge's temper.
type Policy = verdict.Policy

// The policies.
const (
	Auto     Policy = verdict.Auto     // the other three together
	Reminder Policy = verdict.Reminder // an observer that never interrupts a question
	Evidence Policy = verdict.Evidence // a gate that wants the work shown
	Mission  Policy = verdict.Mission  // a stand-in for the user, for whom open todos are final
)

// Limits bound the nudges for one request. Zero means the default. Whatever
// they are, a nudge that brought no progress is not followed by another.
//
//	PerGap       int // nudges about one missing thing; 3 by default
//	PerObjective int // nudges in all; 8 by default
type Limits = budget.Limits

// Nudge returns the message that sends the agent back, or "" if v lets it stop.
// Add it to the conversation unchanged, as a user message: its opening tells the
// agent that it approves nothing, and tells the judge that it is not the user's.
func Nudge(v Verdict) string {
	if v.Decision != Continue {
		return ""
	}
	return nudge.Message(v.NextStep)
}
