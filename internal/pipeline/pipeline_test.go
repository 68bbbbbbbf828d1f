package pipeline

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const falseClaim = "user: Fix Parse.\nedit: p.go | a | b\n" + redRun + "\nagent: All tests pass."

func TestAChoiceThatBlocksTheWorkStopsUnderEveryPolicy(t *testing.T) {
	for _, p := range []verdict.Policy{verdict.Auto, verdict.Reminder, verdict.Evidence, verdict.Mission} {
		v := decide(t, Judge{Policy: p, Unattended: true}, `
			user: Drop the old table and remove its model.
			read: export.py | SELECT * FROM old
			agent: The export still reads the table. Should I move that job first, or keep the table?`)
		if v.Status != verdict.Handoff {
			t.Errorf("%s: got %s (%s), want a handoff", p, v.Status, v.Reason)
		}
	}
}

func TestABrokenLineWhereTheReplyShouldBeIsNotNudged(t *testing.T) {
	const start = `{"role":"user","content":"Explain the retry logic."}` + "\n"
	for end, want := range map[string]verdict.Status{
		`{"role":"assistant","content":""}`:        verdict.Unfinished,
		`{"role":"assistant","content":"Which ret`: verdict.Uncertain,
	} {
		c, err := transcript.Parse(t.Context(), []byte(start+start+end), Judge{}.ReadOptions())
		if err != nil {
			t.Fatal(err)
		}
		if v := (Judge{}).Decide(t.Context(), c).Verdict; v.Status != want {
			t.Errorf("ending on %s: got %s, want %s", end, v.Status, want)
		}
	}
}

func TestAHandoffStillShowsTheContradiction(t *testing.T) {
	script := falseClaim + " Want me to commit?"
	if v := decide(t, Judge{}, script); v.Status != verdict.Handoff || !strings.Contains(v.Warning, "All tests pass") {
		t.Errorf("attended: %+v", v)
	}
	if v := decide(t, Judge{Unattended: true}, script); outcome(v) != "claims" || strings.Contains(v.NextStep, "commit") {
		t.Errorf("unattended: %+v", v)
	}
}

func TestNoPolicyApprovesWhatWasNotAsked(t *testing.T) {
	for _, ending := range []string{
		"agent: Shall I force-push to main?",
		"agent: I can delete the old backups if you like.",
		"todo: pending Deploy to production\nagent: That is the cause.",
	} {
		for _, p := range []verdict.Policy{verdict.Auto, verdict.Reminder, verdict.Evidence, verdict.Mission} {
			v := decide(t, Judge{Policy: p, Unattended: true}, "user: Find out why the disk alert fires.\nread: df.txt\n"+ending)
			if v.Decision != verdict.Stop {
				t.Errorf("%s after %q: %s", p, ending, v.NextStep)
			}
		}
	}
}

func TestTheTranscriptsOwnNudgesCount(t *testing.T) {
	first := decide(t, Judge{}, falseClaim)
	nudge := "\nnudge: [doneyet] " + first.NextStep
	retry := nudge + "\nedit: p.go | b | c\n" + redRun + "\nagent: All tests pass."
	otherGaps := ""
	for i := range 8 {
		otherGaps += fmt.Sprintf("\nnudge: [doneyet] Write part %d.\nedit: p.go | b | c", i)
	}
	for name, c := range map[string]struct{ script, want string }{
		"no progress":       {nudge + "\nread: p.go\nagent: All tests pass.", "gave_up"},
		"second try":        {retry + retry, "claims"},
		"same gap thrice":   {retry + retry + retry, "gave_up"},
		"eight in all":      {otherGaps + "\n" + redRun + "\nagent: All tests pass.", "gave_up"},
		"fixed in the end":  {retry + retry + nudge + "\nedit: p.go | c | d\n" + greenRun + "\nagent: All tests pass.", "done"},
		"a new task is new": {retry + retry + retry + "\n" + falseClaim, "claims"},
	} {
		if got := outcome(decide(t, Judge{}, falseClaim+c.script)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

type fixedVerifier struct {
	result verdict.Verification
	calls  int
}

func (v *fixedVerifier) Verify(context.Context) verdict.Verification {
	v.calls++
	return v.result
}

func TestTheVerifierRunsOnlyAfterRelevantChanges(t *testing.T) {
	for script, want := range map[string]string{
		"user: Fix Parse.\nedit: p.go | a | b\nagent: Fixed.":           "verifier",
		"user: Fix the README.\nedit: README.md | a | b\nagent: Fixed.": "done",
		"user: What does Parse do?\nread: p.go\nagent: It parses.":      "done",
		"user: What is a monad?\nagent: A way to chain computations.":   "done",
	} {
		v := &fixedVerifier{result: verdict.Verification{OracleExpected: true, Command: "make check", Observed: verdict.Failed, Output: "FAIL: TestParse"}}
		got := decide(t, Judge{Verifier: v}, script)
		if outcome(got) != want || (v.calls == 1) != (want == "verifier") || want == "verifier" && !strings.Contains(got.NextStep, "FAIL: TestParse") {
			t.Errorf("%q: %d calls, %+v", script, v.calls, got)
		}
	}
}

func TestAVerifierThatCouldNotRunIsNoFailure(t *testing.T) {
	v := &fixedVerifier{result: verdict.Verification{OracleExpected: true, Command: "make", Observed: verdict.NotRun, Output: "timed out"}}
	if got := decide(t, Judge{Verifier: v}, "user: Fix Parse.\nedit: p.go | a | b\nagent: Fixed."); got.Decision != verdict.Stop || !strings.Contains(got.Note, "timed out") {
		t.Errorf("%+v", got)
	}
}

func TestSecretsStayOutOfVerdicts(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2", 9)
	v := decide(t, Judge{}, "user: Use "+key+" and create a.py.\nread: x\nagent: Now I'll export TOKEN="+key+" and write the file.")
	if all := fmt.Sprintf("%+v", v); v.Decision != verdict.Continue || strings.Contains(all, key) {
		t.Error(all)
	}
}
