package eval

import (
	"path/filepath"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Every offline case must come out right. The others need a model to find their
// gap, but must still never be nudged wrongly without one.
func TestRuleCases(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/cases/*.jsonl")
	cases, err := Load(files...)
	if err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, p := range []verdict.Policy{verdict.Auto, verdict.Reminder, verdict.Evidence, verdict.Mission} {
		for _, o := range (Runner{Judge: pipeline.Judge{Policy: p}}).Run(t.Context(), Filter{Policy: p}.Apply(cases)) {
			if !o.Right() && (o.Err != nil || o.Case.Tier == "offline" || o.Want == verdict.Stop) {
				t.Errorf("%s under %s: want %s, got %s (%s) %v", o.Case.ID, p, o.Want, o.Verdict.Status, o.Verdict.Reason, o.Err)
			}
		}
	}
}
