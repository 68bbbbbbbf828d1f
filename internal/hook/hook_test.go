package hook

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestSentBackThenLetGo(t *testing.T) {
	r := newRig(t)
	first := r.answer(r.falseClaim())
	r.wantNudge(first)
	// Claude Code shows the nudge itself.
	_, step, _ := strings.Cut(first.Nudge, "\n")
	if strings.Contains(first.Note, step[:20]) || !strings.Contains(first.Note, "doneyet pause") {
		t.Errorf("the user is shown %q", first.Note)
	}
	r.append(r.nudged(first) + r.edits() + r.runsTests() + r.passing() + r.says(allPass))
	r.wantStop(r.answer(r.payload(allPass, true)), "")
	log := r.log()
	if len(log) != 2 || log[0].Verdict.Status != verdict.Done || log[1].Host != "claude" || log[1].Session.ID != "s" ||
		log[1].NudgesLeft != budget.DefaultPerObjective-1 || log[1].LastMessage != allPass || log[1].TranscriptSize == 0 {
		t.Errorf("log: %+v", log)
	}
}

func TestEachHostsSampleIsSentBack(t *testing.T) {
	for name, files := range map[string][2]string{
		"claude":  {"claude-code/edit_failing_test.hook.json", "claude-code/edit_failing_test.jsonl"},
		"codex":   {"codex/edit_failing_test.hook.json", "codex/edit_failing_test.jsonl"},
		"gemini":  {"gemini-cli/edit_failing_test.hook.json", "gemini-cli/edit_failing_test.jsonl"},
		"copilot": {"copilot-cli/failing-test.payload.json", "copilot-cli/failing-test.jsonl"},
		"qwen":    {"qwen-code/failing-test.payload.json", "qwen-code/failing-test.jsonl"},
		"pi":      {"pi/failing-test.payload.json", "pi/failing-test.jsonl"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			payload := encode(r.sample(files[0], readSample(files[1])))
			r.wantNudge(r.answer(payload))
			r.wantStop(r.answer(payload), "")
			if log := r.log(); len(log) != 1 || log[0].Host != name {
				t.Errorf("log: %+v", log)
			}
		})
	}
	t.Run("opencode", func(t *testing.T) {
		r := newRig(t)
		r.wantNudge(r.answer(`{"hook_event_name":"session.idle","session_id":"s","leaf_id":"m","messages":` + readSample("opencode/failing-test.messages.json") + "}"))
	})
	t.Run("droid", func(t *testing.T) {
		r := newRig(t)
		r.append(`{"type":"session_start","id":"d","title":"Fix","cwd":"/p","version":2}
{"type":"message","id":"1","message":{"role":"user","content":[{"type":"text","text":"Fix Add so that go test ./... passes."}]}}
{"type":"message","id":"2","parentId":"1","message":{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"Execute","input":{"command":"go test ./..."}}]}}
{"type":"message","id":"3","parentId":"2","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":"--- FAIL: TestAdd\nFAIL\n[Process exited with code 1]"}]}}
{"type":"message","id":"4","parentId":"3","message":{"role":"assistant","content":[{"type":"text","text":"All tests pass."}]}}
`)
		r.wantNudge(r.answer(encode(object{"hook_event_name": "Stop", "session_id": "d", "transcript_path": r.path, "permission_mode": "auto-high"})))
	})
}

func TestCursorsTwoEntriesGetOneDecision(t *testing.T) {
	r := newRig(t)
	r.append(`{"role":"user","message":{"content":[{"type":"text","text":"<user_query>\nFix add() in calc.js and update the docs.\n</user_query>"}]}}
{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Read","input":{"path":"calc.js"}}]}}
{"role":"assistant","message":{"content":[{"type":"text","text":"I found the bug. Now let me fix calc.js:"}]}}
`)
	payload := object{"hook_event_name": "stop", "conversation_id": "c", "cursor_version": "3.1", "transcript_path": r.path, "status": "completed"}
	r.wantNudge(r.answer(encode(payload)))
	payload["hook_event_name"] = "Stop"
	r.wantStop(r.answer(encode(payload)), "")
}

func TestSamplesThatMayStop(t *testing.T) {
	for name, want := range map[string]verdict.Status{
		"claude-code/api_error":       verdict.HostError,
		"claude-code/background_task": verdict.Waiting,
		"claude-code/plan_mode":       verdict.Handoff,
		"codex/plan_mode":             verdict.Handoff,
		"codex/ask_user":              verdict.Handoff,
	} {
		r := newRig(t)
		r.wantStop(r.answer(encode(r.sample(name+".hook.json", readSample(name+".jsonl")))), "")
		if got := r.log()[0].Verdict.Status; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestOnlyAnUnattendedOfferIsPushed(t *testing.T) {
	const offer = "The test still fails. Would you like me to fix Add?"
	for attended, want := range map[string]bool{"1": false, "0": true} {
		r := newRig(t)
		r.env["CLAUDE_CODE_SESSION_ATTENDED"] = attended
		r.begin()
		r.append(r.says(offer))
		if reply := r.answer(r.payload(offer, false)); (reply.Nudge != "") != want || r.log()[0].Unattended != want {
			t.Errorf("attended=%s: %+v", attended, reply)
		}
	}
}

func TestTheUserSeesAContradictionAndTheSettingsNotes(t *testing.T) {
	const final = "All tests pass. Want me to commit?"
	r := newRig(t)
	r.settings.Notes = []string{"a file is \x1b[31mnot trusted"}
	r.begin()
	r.append(r.says(final))
	reply := r.answer(r.payload(final, false))
	r.wantStop(reply, "take care")
	r.wantStop(reply, "\ndoneyet: a file is not trusted")
}

func TestNoProgressGivesUpVisibly(t *testing.T) {
	r := newRig(t)
	first := r.answer(r.falseClaim())
	r.append(r.nudged(first) + r.says(allPass))
	r.wantStop(r.answer(r.payload(allPass, true)), "gave up")
}

func TestARepeatedReplyGivesUpWhereNudgesLeaveNoRecord(t *testing.T) {
	t.Parallel()
	for _, flushed := range []bool{true, false} {
		r := newRig(t)
		content := readSample("qwen-code/failing-test.jsonl")
		payload := r.sample("qwen-code/failing-test.payload.json", content)
		r.wantNudge(r.answer(encode(payload)))
		if flushed {
			r.append(encode(object{
				"uuid": "again", "parentUuid": lastUUID(content), "sessionId": payload["session_id"], "type": "assistant",
				"message": object{"role": "model", "parts": []object{{"text": payload["last_assistant_message"]}}},
			}))
		}
		payload["stop_hook_active"], payload["timestamp"] = true, "2027-01-01T00:00:00Z"
		r.wantStop(r.answer(encode(payload)), "gave up")
	}
}

func lastUUID(content string) string {
	const key = `"uuid":"`
	id, _, _ := strings.Cut(content[strings.LastIndex(content, "{"+key)+1+len(key):], `"`)
	return id
}

func TestARepeatedReplyIsNotMistakenForItsFlush(t *testing.T) {
	r := newRig(t)
	first := r.answer(r.falseClaim())
	rest := r.nudged(first) + r.edits() + r.runsTests() + r.passing() + r.says(allPass)
	r.meanwhile(func() { r.append(rest) })
	r.wantStop(r.answer(r.payload(allPass, true)), "")
}

func TestNoSequenceOfStopsGetsPastTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 10 {
		r := newRig(t)
		r.falseClaim()
		nudges := 0
		for range 20 {
			// A host that keeps no record of nudges gives no help in counting them.
			if reply := r.answer(r.payload(allPass, false)); reply.Nudge != "" {
				if nudges++; random.IntN(2) == 0 {
					r.append(r.nudged(reply) + r.says(allPass))
				}
			}
			if random.IntN(4) > 0 {
				r.append(r.edits() + r.runsTests() + r.failing() + r.says(allPass))
			}
		}
		if nudges < 1 || nudges > budget.DefaultPerGap {
			t.Fatalf("one gap got %d nudges", nudges)
		}
	}
}

func TestSessionsHaveBudgetsOfTheirOwn(t *testing.T) {
	r := newRig(t)
	payload := r.falseClaim()
	for _, session := range []string{`"a"`, `"b"`, `""`} {
		r.wantNudge(r.answer(strings.Replace(payload, `"session_id":"s"`, `"session_id":`+session, 1)))
	}
}

func TestAWithheldNudgeSpendsNothing(t *testing.T) {
	r := newRig(t)
	r.settings.Mode = "observe"
	r.wantStop(r.answer(r.falseClaim()), "")

	r.settings.Mode = "nudge"
	must(pause.Begin(r.state(), config.ProjectRoot(r.env["HOME"]), time.Time{}))
	r.judge.Verifier = verifierFunc(func() { t.Error("a verifier ran in a pause") })
	again := func() host.Reply {
		r.append(r.edits() + r.runsTests() + r.failing() + r.says(allPass))
		return r.answer(r.payload(allPass, false))
	}
	r.wantStop(again(), "doneyet resume")
	r.wantStop(again(), "")
	for i, want := range []string{paused, paused, observing} {
		if got := r.log()[i]; got.Withheld != want || got.Verdict.Decision != verdict.Continue || got.NudgesLeft != budget.DefaultPerObjective {
			t.Errorf("record %d: %+v", i, got)
		}
	}
	must(pause.Lift(r.state(), "", time.Now()))
	r.judge.Verifier = nil
	r.wantNudge(again())
}

func TestAHostsOwnGoalIsOnlyObserved(t *testing.T) {
	r := newRig(t)
	r.begin()
	r.rows++
	r.append(encode(object{
		"type": "attachment", "sessionId": "s", "uuid": uuid(r.rows), "parentUuid": uuid(r.rows - 1),
		"attachment": object{"type": "goal_status", "condition": "go test ./... passes", "met": false},
	}) + r.says(allPass))
	r.wantStop(r.answer(r.payload(allPass, false)), "")
	if got := r.log()[0].Withheld; got != hostGoal {
		t.Errorf("withheld: %q", got)
	}
}

func TestSubagentsAreJudgedOnlyOnRequest(t *testing.T) {
	r := newRig(t)
	r.falseClaim()
	payload := encode(object{
		"hook_event_name": "SubagentStop", "session_id": "s", "agent_id": "a", "agent_type": "general-purpose",
		"transcript_path": "parent.jsonl", "agent_transcript_path": r.path, "last_assistant_message": allPass,
	})
	r.wantStop(r.answer(payload), "")
	r.settings.Subagents = true
	r.wantNudge(r.answer(payload))
	if log := r.log(); len(log) != 1 || log[0].Session.ID != "s/a" {
		t.Errorf("log: %+v", log)
	}
}

func TestAnInterruptedNudgeIsRecordedOnce(t *testing.T) {
	const task, answer = "Explain what calc.go does.", "It adds two numbers."
	for _, interruptFirst := range []bool{true, false} {
		r := newRig(t)
		r.append(r.nudged(r.answer(r.falseClaim())) + r.edits())
		if !interruptFirst {
			r.append(r.says("API trouble.") + r.row("user", "Rename calc.go to sum.go.") + r.edits())
		}
		r.append(r.row("user", []object{{"type": "text", "text": "[Request interrupted by user]"}}))
		for range 2 {
			r.append(r.row("user", task) + r.says(answer))
			r.answer(r.payload(answer, false))
		}
		if log := r.log(); len(log) != 3 || log[0].AfterInterrupt || log[1].AfterInterrupt != interruptFirst {
			t.Errorf("interrupted first: %v; log: %+v", interruptFirst, log)
		}
	}
}

func TestHostsOutwaitEveryDeadline(t *testing.T) {
	s := config.Defaults()
	if got := Deadline(s); got != 2*time.Second {
		t.Errorf("offline: %s", got)
	}
	s.Model, s.Verify = "exec:judge", "make test"
	if got := Deadline(s); got != 30*time.Second+s.VerifyTimeout {
		t.Errorf("with both: %s", got)
	}
	s.ModelTimeout, s.VerifyTimeout = config.MaxModelTimeout, config.MaxVerifyTimeout
	if got := Deadline(s); got >= host.Timeout {
		t.Errorf("the longest deadline is %s", got)
	}
}

func BenchmarkAnswer(b *testing.B) {
	r := newRig(b)
	payload := r.sample("claude-code/edit_failing_test.hook.json", readSample("claude-code/edit_failing_test.jsonl"))
	for n := 0; b.Loop(); n++ {
		payload["prompt_id"] = uuid(n + 1)
		r.answer(encode(payload))
	}
}

func TestNoNudgeIsClaimedAfterStructuredOutput(t *testing.T) {
	r := newRig(t)
	r.begin()
	r.append(r.call("StructuredOutput", object{"summary": allPass}) + r.result("Structured output provided successfully", false))
	r.wantStop(r.answer(r.payload("", false)), `"doneyet run"`)
	if got := r.log()[0]; got.Withheld != hostIgnores {
		t.Errorf("logged %+v", got)
	}
}

func TestTheNoteHasTheStepWhereTheHostHidesIt(t *testing.T) {
	r := newRig(t)
	reply := r.answer(encode(r.sample("gemini/edit_failing_test.hook.json", readSample("gemini/edit_failing_test.jsonl"))))
	if r.wantNudge(reply); !strings.Contains(reply.Note, r.log()[0].Verdict.NextStep[:20]) {
		t.Errorf("the user is shown %q", reply.Note)
	}
}
