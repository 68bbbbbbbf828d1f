package audit

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestHindsight(t *testing.T) {
	session := store.Session{Host: "claude", ID: "1"}
	nudge := store.Record{Session: session, Objective: "a", Progress: 3, Verdict: verdict.Verdict{Decision: verdict.Continue}}
	stop := func(status verdict.Status, objective string, progress int) store.Record {
		return store.Record{Session: session, Objective: objective, Progress: progress, Verdict: verdict.Verdict{Status: status}}
	}
	interrupted, elsewhere := stop(verdict.Done, "b", 9), stop(verdict.Done, "a", 9)
	interrupted.AfterInterrupt, elsewhere.Host = true, "codex"
	for _, c := range []struct {
		next store.Record
		want Effect
	}{
		{stop(verdict.Done, "a", 5), Finished},
		{stop(verdict.Handoff, "a", 5), MoreWork},
		{stop(verdict.GaveUp, "a", 3), NoProgress},
		{stop(verdict.Done, "b", 5), NotKnown},
		{interrupted, Interrupted},
		{elsewhere, NotKnown},
	} {
		if got := Hindsight([]store.Record{c.next, nudge}); got[1].LedTo != c.want || got[0].LedTo != "" {
			t.Errorf("after %+v: got %q, want %q", c.next, got[1].LedTo, c.want)
		}
	}
	nudge.Withheld = "observe"
	if got := Hindsight([]store.Record{nudge})[0].LedTo; got != "" {
		t.Errorf("a nudge that was never sent led to %q", got)
	}
}
