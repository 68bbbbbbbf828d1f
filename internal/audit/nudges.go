package audit

import (
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// An Effect is what a nudge led to, going by the session's next stop.
type Effect string

// The effects.
const (
	Finished    Effect = "done"
	MoreWork    Effect = "more_work"
	NoProgress  Effect = "no_progress"
	Interrupted Effect = "interrupted"
	NotKnown    Effect = "unknown"
)

// A Decision is a live decision with hindsight.
type Decision struct {
	store.Record `json:",inline"`
	// LedTo is set on a nudge that was sent.
	LedTo Effect `json:"led_to,omitempty"`
	// Mark is "wrong" or "missed" if the user has said so.
	Mark string `json:"mark,omitempty"`
}

// Hindsight works out what each nudge led to. Records are newest first.
func Hindsight(records []store.Record) []Decision {
	decisions := make([]Decision, len(records))
	later := map[store.Session]*store.Record{}
	for i, r := range records {
		decisions[i].Record = r
		if r.Verdict.Decision == verdict.Continue && r.Withheld == "" {
			decisions[i].LedTo = effect(r, later[r.Session])
		}
		if r.Session.ID != "" {
			later[r.Session] = &records[i]
		}
	}
	return decisions
}

func effect(nudge store.Record, next *store.Record) Effect {
	switch {
	case next == nil:
		return NotKnown
	case next.AfterInterrupt || next.Verdict.Status == verdict.UserStop:
		return Interrupted
	case next.Failure != "" || next.Objective != nudge.Objective:
		return NotKnown
	case next.Progress <= nudge.Progress:
		return NoProgress
	case next.Verdict.Status == verdict.Done:
		return Finished
	}
	return MoreWork
}
