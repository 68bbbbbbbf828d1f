// Package verdict holds the leaf types that every stage shares. Their JSON
// names are a public contract.
package verdict

import (
	"fmt"
	"slices"
	"strings"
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
	Unfinished Status = "unfinished"
	Done       Status = "done"
	Handoff    Status = "handoff"
	UserStop   Status = "user_stop"
	Blocked    Status = "blocked"
	Waiting    Status = "waiting"
	Uncertain  Status = "uncertain"
	HostError  Status = "host_error"
	GaveUp     Status = "gave_up"
)

// ParseStatus reads a status's name in any letter case. The empty name stays empty.
func ParseStatus(name string) (Status, error) {
	all := []string{
		string(Unfinished), string(Done), string(Handoff), string(UserStop), string(Blocked),
		string(Waiting), string(Uncertain), string(HostError), string(GaveUp),
	}
	lower := strings.ToLower(name)
	if name != "" && !slices.Contains(all, lower) {
		return "", fmt.Errorf("unknown status %q: want one of %s", name, strings.Join(all, ", "))
	}
	return Status(lower), nil
}

// A GapClass is the kind of thing that is missing.
type GapClass string

// The gap classes. A stop has OtherGap.
const (
	MissingArtifact         GapClass = "missing_artifact"
	UnmetMannerClause       GapClass = "unmet_manner_clause"
	FailedVerification      GapClass = "failed_verification"
	UnresolvedAuthorization GapClass = "unresolved_authorization"
	OtherGap                GapClass = "other"
)

// The values of Verdict.Source.
const (
	FromRules = "rules"
	FromModel = "model"
)

// A Verdict is the answer about one stop.
type Verdict struct {
	Decision Decision `json:"decision"`
	Status   Status   `json:"status"`
	GapClass GapClass `json:"gap_class"`
	// NextStep is for the agent, and empty on a stop.
	NextStep string `json:"next_step"`
	// Reason is for people and logs. It never reaches the agent.
	Reason string `json:"reason"`
	// Warning tells the user of a claim that the transcript contradicts, or of
	// work that is likely to be missing, when the stop is allowed all the same.
	Warning string `json:"warning,omitempty"`
	// Note tells the user that part of doneyet failed, such as the model.
	Note string `json:"note,omitempty"`
	// Findings are the evidence, the deciding check's first.
	Findings []Finding `json:"findings"`
	Policy   Policy    `json:"policy"`
	// Source is "rules" or "model".
	Source string `json:"source"`
	// Native is the answer in a named policy's own shape; nil under auto.
	Native map[string]any `json:"native,omitempty"`
	// Objective is the start of the request that was judged.
	Objective    string        `json:"objective,omitempty"`
	Deliverables []Deliverable `json:"deliverables,omitempty"`
	Verification *Verification `json:"verification,omitempty"`
	// Model is set when a model was asked.
	Model *Consultation `json:"model,omitempty"`
	// Skipped counts the broken lines and unknown records that were passed over.
	Skipped int `json:"skipped,omitzero"`
}

// A Finding cites one place in the transcript.
type Finding struct {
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
	// State is "present", "missing" or "unknown".
	State string `json:"state"`
	// Evidence says in a sentence what the state rests on.
	Evidence string `json:"evidence,omitempty"`
}

// The states of a Deliverable.
const (
	Present = "present"
	Missing = "missing"
	Unknown = "unknown"
)

// What a verifier observed.
const (
	Passed = "passed"
	Failed = "failed"
	NotRun = "not_run"
)

// Verification is the result of the project's own check, as established by the
// runtime and never by the agent or the model.
type Verification struct {
	OracleExpected bool   `json:"oracle_expected"`
	Command        string `json:"command,omitempty"`
	// Observed is "passed", "failed" or "not_run".
	Observed string `json:"observed"`
	// Output is the end of what a failing command printed, or why it did not run.
	Output string `json:"output,omitempty"`
	// Failures is how much a failing command reported, to be compared from run to run. Zero means not measured.
	Failures int `json:"-"`
}

// A Consultation records what a model said, beside what the checks said.
type Consultation struct {
	// Answer is the model's own JSON, empty if it gave none.
	Answer string `json:"answer,omitempty"`
	// RulesDecision is what the checks alone decided.
	RulesDecision Decision `json:"rules_decision"`
	// Overruled says why the answer was set aside, if it was.
	Overruled    string `json:"overruled,omitempty"`
	Error        string `json:"error,omitempty"`
	Calls        int    `json:"calls"`
	BytesSent    int    `json:"bytes_sent"`
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
	Milliseconds int64  `json:"milliseconds"`
}
