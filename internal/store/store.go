// Package store keeps decisions and budgets.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Version is the format version of a Record.
const Version = 1

// ErrNotFound means that no decision has the ID asked for.
var ErrNotFound = errors.New("no such decision")

// ErrAmbiguous means that several decisions' IDs start with the prefix asked for.
var ErrAmbiguous = errors.New("several decisions start with that ID")

// A Session is what a budget belongs to.
type Session struct {
	// Owner separates the service's clients, and is empty elsewhere.
	Owner string `json:"owner,omitempty"`
	Host  string `json:"host"`
	ID    string `json:"session"`
}

// A Record is one decision. A Store fills in Version, ID, Time and Session,
// masks its secrets and bounds its size.
type Record struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Session `json:",inline"`
	Project string `json:"project,omitempty"`
	// Transcript is the file that was judged, and TranscriptSize its length then.
	Transcript     string          `json:"transcript,omitempty"`
	TranscriptSize int64           `json:"transcript_size,omitzero"`
	Unattended     bool            `json:"unattended,omitzero"`
	Verdict        verdict.Verdict `json:"verdict"`
	LastMessage    string          `json:"last_message,omitempty"`
	// Withheld says why a nudge was not sent: "observe", "paused", "host_goal", "host_ignores" or "signed_thinking".
	Withheld string `json:"withheld,omitempty"`
	// Background means that the stop was judged after the host had shown its prompt.
	Background bool `json:"background,omitzero"`
	// Failure is set when doneyet itself failed and so allowed the stop.
	Failure string `json:"failure,omitempty"`
	// Objective and Progress are the stop's budget.Marks.
	Objective string `json:"objective_id,omitempty"`
	Progress  int    `json:"progress"`
	// AfterInterrupt means that the user broke off the turn that the latest nudge started.
	AfterInterrupt bool  `json:"after_interrupt,omitzero"`
	NudgesLeft     int   `json:"nudges_left"`
	Milliseconds   int64 `json:"milliseconds"`
	// RequestDigest lets the service tell a retry from a reused idempotency key.
	RequestDigest string `json:"request_digest,omitempty"`
}

// A Query selects decisions. Empty fields match everything, except Owner.
type Query struct {
	Owner, Host, Session, Project string
	Status                        verdict.Status
	Since                         time.Time
	// Before is the ID after which the previous page ended.
	Before string
	// Limit is the most to return; 0 means all.
	Limit int
}

// A Store is safe for use by many goroutines and processes at once.
type Store interface {
	// Decide runs decide with the session's budget held exclusively, then keeps
	// the budget and the record. If key is not empty and the session has lately
	// used it, decide is not run: the earlier record returns, with replayed set.
	// A session with no ID has a fresh budget that is not kept, and no keys.
	// After an error nothing may have been spent, so the caller must not nudge.
	// Other sessions may wait while decide runs: it should be quick.
	Decide(ctx context.Context, s Session, key string, decide func(*budget.State) Record) (r Record, replayed bool, err error)
	// List returns the matching decisions, newest first.
	List(ctx context.Context, q Query) ([]Record, error)
	// Get returns the one decision of owner's whose ID is id or starts with it,
	// or else ErrNotFound or ErrAmbiguous.
	Get(ctx context.Context, owner, id string) (Record, error)
}
