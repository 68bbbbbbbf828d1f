package eval

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Every offline case must come out right, but for those that missed.txt lists. The others
// need a model to find their gap, and must still never be nudged wrongly without one.
func TestRuleCases(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/cases/*.jsonl")
	cases, err := Load(files...)
	if err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	listed, err := os.ReadFile("../../testdata/cases/missed.txt")
	if err != nil {
		t.Fatal(err)
	}
	known, missed := strings.Fields(string(listed)), map[string]bool{}
	for _, p := range []verdict.Policy{verdict.Auto, verdict.Reminder, verdict.Evidence, verdict.Mission} {
		for _, o := range (Runner{Judge: pipeline.Judge{Policy: p}}).Run(t.Context(), Filter{Policy: p}.Apply(cases)) {
			missed[o.Case.ID] = missed[o.Case.ID] || !o.Right()
			forgiven := o.Err == nil && (o.Want == verdict.Continue && o.Case.Tier != "offline" || slices.Contains(known, o.Case.ID))
			if !o.Right() && !forgiven {
				t.Errorf("%s under %s: want %s, got %s (%s) %v", o.Case.ID, p, o.Want, o.Verdict.Status, o.Verdict.Reason, o.Err)
			}
		}
	}
	for _, id := range known {
		if !missed[id] {
			t.Errorf("%s is no longer missed: take it out of missed.txt", id)
		}
	}
}
