package doneyet

import (
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Verdict is the answer about one stop. Its JSON is what "doneyet check --json" prints.
type Verdict struct {
	Decision Decision `json:"decision"`
	Status   Status   `json:"status"`
	GapClass GapClass `json:"gap_class"`
	// NextStep is for the agent, through [Nudge]. It is empty on a stop.
	NextStep string `json:"next_step"`
	// Reason is for people and logs, never for the agent.
	Reason string `json:"reason"`
	// Warning tells the user of a claim that the transcript contradicts, or of
	// work that is likely to be missing, when the stop is allowed all the same.
	Warning string `json:"warning,omitempty"`
	// Note tells the user that part of the judge failed, such as the model.
	Note string `json:"note,omitempty"`
	// Findings are the evidence, the deciding check's first.
	Findings []Finding `json:"findings"`
	Policy   Policy    `json:"policy"`
	// Source is [FromRules] or [FromModel].
	Source string `json:"source"`
	// Native is the answer in a named policy's own shape, and nil under [Auto].
	Native map[string]any `json:"native,omitempty"`
	// Objective is the start of the request that was judged.
	Objective string `json:"objective,omitempty"`
	// Deliverables are the things that the user asked for.
	Deliverables []Deliverable `json:"deliverables,omitempty"`
	// Verification is the result of the project's own check, if there is one.
	Verification *Verification `json:"verification,omitempty"`
	// Model is set when a model was asked.
	Model *Consultation `json:"model,omitempty"`
	// Skipped counts the broken lines and unknown records that were passed over.
	Skipped int `json:"skipped,omitzero"`
}

// Allow returns v as a stop with the given status, keeping its evidence.
func (v Verdict) Allow(status Status, reason string) Verdict {
	v.Decision, v.Status, v.GapClass, v.NextStep, v.Reason = Stop, status, OtherGap, "", reason
	v.Native = verdict.Verdict{Policy: verdict.Policy(v.Policy)}.Allow(verdict.Status(status), reason).Native
	return v
}

// A Finding cites one place in the transcript.
type Finding struct {
	// Check is the name of the check that found it.
	Check string `json:"check"`
	// Offset is the cited record's position in bytes.
	Offset int64 `json:"offset"`
	// Line counts from 1, and is 0 where counting would mean reading a large file whole.
	Line  int    `json:"line,omitzero"`
	Quote string `json:"quote"`
	// Detail says what the quote shows.
	Detail string `json:"detail,omitempty"`
	// Advisory marks a finding too weak to send the agent back by itself.
	Advisory bool `json:"advisory,omitzero"`
}

// A Deliverable is one thing that the user asked for.
type Deliverable struct {
	Name string `json:"name"`
	// State is [Present], [Missing] or [Unknown].
	State string `json:"state"`
	// Evidence says in a sentence what the state rests on.
	Evidence string `json:"evidence,omitempty"`
}

// The states of a [Deliverable].
const (
	Present = "present"
	Missing = "missing"
	Unknown = "unknown"
)

// The sources of a [Verdict].
const (
	FromRules = "rules" // the offline checks
	FromModel = "model"
)

// A Decision says whether the agent may stop.
type Decision string

// The two decisions.
const (
	Stop     Decision = "stop"
	Continue Decision = "continue"
)

// A Status says why. It is Unfinished exactly when the decision is Continue.
type Status string

// The statuses.
const (
	Unfinished Status = "unfinished" // something requested is missing
	Done       Status = "done"       // nothing requested is seen to be missing
	Handoff    Status = "handoff"    // the agent waits for the user
	UserStop   Status = "user_stop"  // the user told it to stop
	Blocked    Status = "blocked"    // it cannot go on, and says why
	Waiting    Status = "waiting"    // its host will wake it
	Uncertain  Status = "uncertain"  // the judge cannot tell
	HostError  Status = "host_error" // an error, limit or refusal ended the turn
	GaveUp     Status = "gave_up"    // it is unfinished, but the budget is spent
)

// A GapClass is the kind of thing that is missing.
type GapClass string

// The gap classes.
const (
	MissingArtifact         GapClass = "missing_artifact"         // work or output is absent
	UnmetMannerClause       GapClass = "unmet_manner_clause"      // a constraint on how was not honoured
	FailedVerification      GapClass = "failed_verification"      // a check was not run, or did not pass
	UnresolvedAuthorization GapClass = "unresolved_authorization" // an action still lacks permission
	OtherGap                GapClass = "other"                    // anything else, and every stop
)

// Nudge returns the message that sends the agent back, or "" if v lets it stop.
// Add it to the conversation unchanged, as a user message: its opening tells the
// agent that it approves nothing, and tells the judge that it is not the user's.
func Nudge(v Verdict) string {
	if v.Decision != Continue {
		return ""
	}
	return nudge.Message(v.NextStep)
}

// published returns an internal verdict in this package's types.
func published(v verdict.Verdict) Verdict {
	p := Verdict{
		Decision: Decision(v.Decision), Status: Status(v.Status), GapClass: GapClass(v.GapClass),
		NextStep: v.NextStep, Reason: v.Reason, Warning: v.Warning, Note: v.Note,
		Policy: Policy(v.Policy), Source: v.Source, Native: v.Native, Objective: v.Objective, Skipped: v.Skipped,
	}
	if v.Findings != nil {
		p.Findings = []Finding{}
	}
	for _, f := range v.Findings {
		p.Findings = append(p.Findings, Finding(f))
	}
	for _, d := range v.Deliverables {
		p.Deliverables = append(p.Deliverables, Deliverable(d))
	}
	if v.Verification != nil {
		p.Verification = new(publishedVerification(*v.Verification))
	}
	if c := v.Model; c != nil {
		p.Model = &Consultation{
			Answer: c.Answer, RulesDecision: Decision(c.RulesDecision), Overruled: c.Overruled, Error: c.Error,
			Calls: c.Calls, BytesSent: c.BytesSent, InputTokens: c.InputTokens, OutputTokens: c.OutputTokens, Milliseconds: c.Milliseconds,
		}
	}
	return p
}
