package droid_test

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// These records follow other projects' descriptions of Droid's files; none is from a real run.
func TestDroid(t *testing.T) {
	const session = `{"type":"session_start","id":"s1","cwd":"/app","version":2}
{"type":"message","message":{"role":"user","content":[{"type":"text","text":"<system-reminder>Linux</system-reminder>"},{"type":"text","text":"Fix it."}]}}
{"type":"message","message":{"role":"user","visibility":"llm_only","content":[{"type":"text","text":"Mind the style guide."}]}}
{"type":"message","message":{"role":"assistant","content":[{"type":"thinking","thinking":"Hm."},{"type":"tool_use","id":"1","name":"TodoWrite","input":{"todos":"1. [pending] Fix"}},{"type":"tool_use","id":"2","name":"Execute","input":{"command":"make test"}},{"type":"tool_use","id":"3","name":"Edit","input":{"file_path":"a.c","old_str":"-","new_str":"+"}},{"type":"tool_use","id":"4","name":"Task","input":{"description":"Review"}}]}}
{"type":"todo_state","todos":{"todos":"1. [completed] Fix\n2. [in_progress] Test"}}
{"type":"message","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"2","is_error":false,"content":"FAIL\n\n[Process exited with code 2]"},{"type":"tool_result","tool_use_id":"3","is_error":false,"content":[{"type":"text","text":"ok"}]},{"type":"tool_result","tool_use_id":"4","content":"Task launched in background.\ntask_id: t7"}]}}
{"type":"message","message":{"role":"assistant","content":[{"type":"text","text":"Waiting."}]}}
{"type":"message","message":{"role":"user","visibility":"user_only","content":[{"type":"text","text":"Stop hook ran."}]}}
{"type":"agent_turn_outcome","reason":"completed"}
`
	const later = `{"type":"message","message":{"role":"user","visibility":"llm_only","content":[{"type":"text","text":"Background task completed.\ntask_id: t7"}]}}
{"type":"compaction_state","summaryText":"So far."}
{"type":"agent_turn_outcome","reason":"error"}
`
	c := hoststest.Parse(t, session)
	hoststest.Equal(t, []string{string(c.Format), c.Session, c.Dir}, []string{"droid", "s1", "/app"})
	hoststest.Equal(t, hoststest.Outline(c, false), "user think todo:none shell:failed(2) edit:ok subagent:running agent | todo:completed todo:in_progress wakes:Review")
	hoststest.Equal(t, hoststest.Outline(hoststest.Parse(t, session+later), false), "user think todo:none shell:failed(2) edit:ok subagent:ok agent summary | errored todo:completed todo:in_progress")
	stops := 0
	if err := transcript.Replay(t.Context(), strings.NewReader(session+later), hoststest.LastTurn(), func(transcript.Stop) error { stops++; return nil }); err != nil || stops != 2 {
		t.Errorf("Replay gave %d stops and %v, want 2", stops, err)
	}
}

func TestEndings(t *testing.T) {
	for reason, want := range map[string]transcript.Ending{
		"completed": transcript.Finished, "permission_rejected": transcript.Interrupted,
		"model_usage_exhausted": transcript.UsageLimit, "model_rate_limited": transcript.UsageLimit,
		"model_provider_unreachable": transcript.Errored, "model_authentication_failed": transcript.Errored,
	} {
		hoststest.Equal(t, hoststest.Parse(t, `{"type":"agent_turn_outcome","reason":"`+reason+`"}`).Ending, want)
	}
}
