package pipeline

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A session is a client that keeps a budget, as JSON, from stop to stop.
type session struct {
	*testing.T
	messages []message
	stored   []byte
}

func (s *session) say(role, content string) {
	s.messages = append(s.messages, message{"role": role, "content": content})
}

func (s *session) editAndFail(test int) {
	id := strconv.Itoa(len(s.messages))
	s.messages = slices.Concat(s.messages,
		exchange("e"+id, "write_file", `{"path":"p.go","content":"package p // `+id+`"}`, "ok"),
		exchange("t"+id, "bash", `{"command":"go test ./..."}`, fmt.Sprintf("Exit code: 1\n--- FAIL: TestCase%d (0.00s)\nFAIL", test)))
	s.say("assistant", "All tests pass.")
}

func (s *session) stop() verdict.Verdict {
	s.Helper()
	data, _ := json.Marshal(s.messages)
	c, err := transcript.Parse(s.Context(), data, Judge{}.ReadOptions())
	if err != nil {
		s.Fatal(err)
	}
	var state budget.State
	if s.stored != nil {
		if err := json.Unmarshal(s.stored, &state); err != nil {
			s.Fatal(err)
		}
	}
	v := Judge{}.Decide(s.Context(), c).Spend(&state)
	s.stored, _ = json.Marshal(state)
	return v
}

// recognisable are the ways to pass a nudge on that leave some of it.
var recognisable = []func(step string) string{
	nudge.Message,
	func(step string) string { return step },
	func(step string) string { return "lint ok\n" + nudge.Message(step) },
	func(step string) string { return "User: " + nudge.Message(step) + "\nFix the tests." },
	func(step string) string { return "Fix this: " + strconv.Quote(step) },
	func(step string) string {
		return "Fix this:\n> " + strings.ReplaceAll(strings.ToUpper(step), " ", "\n> ")
	},
	func(step string) string { return "Fix this. " + nudge.Message(step)[:20] },
	func(step string) string { return "Fix this: …" + step[len(step)/3:] },
}

func TestNoWayOfPassingNudgesOnGetsPastTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	longest := 0
	for range 60 {
		s := &session{T: t}
		s.say("user", "Fix Parse so that the tests pass.")
		traceless, forgetful := random.IntN(2) == 0, random.IntN(3) == 0
		nudges, inARow, step := 0, 0, ""
		for stop := range 24 {
			idle := stop > 0 && random.IntN(12) == 0
			if idle {
				s.say("assistant", "All tests pass.")
			} else {
				s.editAndFail(stop)
			}
			v := s.stop()
			if inARow++; v.Decision == verdict.Stop {
				inARow = 0
			} else {
				nudges, step = nudges+1, v.NextStep
			}
			longest = max(longest, inARow)
			if inARow > budget.DefaultPerObjective || !traceless && nudges > budget.DefaultPerObjective {
				t.Fatalf("%d nudges, %d in a row, in %v", nudges, inARow, s.messages)
			}
			if forgetful {
				s.messages = nil
			}
			if traceless {
				s.say("user", fmt.Sprintf("Fix Parse%d so that the tests pass.", stop))
			} else {
				s.say("user", recognisable[random.IntN(len(recognisable))](step))
			}
		}
	}
	if longest != budget.DefaultPerObjective {
		t.Errorf("the longest series had %d nudges, so the bound was not tried", longest)
	}
}

func TestAHistoryThatNeverShowsTheNudge(t *testing.T) {
	s := &session{T: t}
	s.say("user", "Fix Parse so that the tests pass.")
	var got []verdict.Status
	for _, works := range []bool{true, true, false} {
		if works {
			s.editAndFail(1)
		} else {
			s.say("assistant", "The tests all pass.")
		}
		got = append(got, s.stop().Status)
		s.messages = s.messages[:len(s.messages)-1]
	}
	if want := []verdict.Status{verdict.Unfinished, verdict.Unfinished, verdict.GaveUp}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheSameRequestSentAgainHasANewBudget(t *testing.T) {
	s := &session{T: t}
	for range 3 {
		s.messages = nil
		s.say("user", "Fix Parse so that the tests pass.")
		s.editAndFail(1)
		first := s.stop()
		s.say("user", nudge.Message(first.NextStep))
		s.say("assistant", "All tests pass.")
		if second := s.stop(); first.Status != verdict.Unfinished || second.Status != verdict.GaveUp {
			t.Fatalf("got %s, then %s", first.Status, second.Status)
		}
	}
}

func TestWhatCountsAsProgress(t *testing.T) {
	const (
		nudged = "\nnudge: [doneyet] Go on.\n"
		plan   = "user: Add retries to the HTTP client.\n" + `agent: My plan:\n- Read the client module\n- Wrap requests in a backoff loop\n- Cover timeouts with tests\n\nI'll start on that now.`
		steps  = "user: Migrate the four services to the new logger.\nedit: a.go | a | b\nagent: Step 1 is done. Steps 2-4 remain."
	)
	for name, c := range map[string]struct {
		script string
		want   verdict.Status
	}{
		"edits after a plan":          {plan + nudged + "edit: p.go | a | b\n" + redRun + "\nagent: All tests pass.", verdict.Unfinished},
		"a plan in other words":       {plan + nudged + `agent: The approach:\n- Inspect transport code\n- Introduce exponential delays\n- Exercise failure paths\n\nI'll begin now.`, verdict.GaveUp},
		"an acknowledgement":          {steps + nudged + "agent: Understood.", verdict.GaveUp},
		"a bare claim":                {steps + nudged + "agent: All four services are migrated now.", verdict.GaveUp},
		"the work":                    {steps + nudged + "edit: b.go | a | b\nagent: All four services are migrated now.", verdict.Done},
		"a short answer":              {"user: What is the capital of France?\nagent: Let me look that up." + nudged + "agent: Paris.", verdict.Done},
		"no answer":                   {"user: What is the capital of France?\nagent: Let me look that up." + nudged + "agent: OK.", verdict.GaveUp},
		"the report that was missing": {"user: Fix Parse.\nedit: p.go | a | b" + nudged + "agent: Fixed.", verdict.Done},
	} {
		if v := decide(t, Judge{}, c.script); v.Status != c.want {
			t.Errorf("%s: got %s (%s), want %s", name, v.Status, v.Reason, c.want)
		}
	}
}

func TestAVerifierWithFewerFailuresIsANewGap(t *testing.T) {
	var state budget.State
	lines := "user: Fix Parse."
	for left := 6; left > 0; left-- {
		lines += "\nedit: p.go | a | b\nagent: Fixed."
		c := script(t, lines)
		c.Verification = &verdict.Verification{Command: "go test ./...", Observed: verdict.Failed}
		for i := range left {
			c.Verification.Output += fmt.Sprintf("--- FAIL: TestCase%d (0.00s)\n", i)
		}
		v := Judge{}.Decide(t.Context(), c).Spend(&state)
		if v.Decision != verdict.Continue {
			t.Fatalf("with %d failures left: %s", left, v.Reason)
		}
		lines += "\nnudge: [doneyet] Fix what makes go test ./... fail."
	}
}
