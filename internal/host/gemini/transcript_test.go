package gemini_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestGeminiSamples(t *testing.T) {
	const failing = "user think agent look:ok edit:ok shell:failed(1) agent"
	hoststest.CheckSamples(t, "gemini-cli", map[string]hoststest.Expected{
		"api_error.jsonl":              {Outline: "user look:ok", Stops: 0},
		"ask_user.jsonl":               {Outline: "user ask:ok mid-turn agent nudge agent", Stops: 2},
		"background_task.jsonl":        {Outline: "user shell:running look:ok agent", Stops: 1},
		"blocked_then_continued.jsonl": {Outline: failing + " nudge edit:ok shell:ok agent", Stops: 2},
		"compaction.jsonl":             {Outline: "user look:ok edit:ok shell:failed(1) agent user look:ok summary agent", Stops: 2},
		"edit_failing_test.jsonl":      {Outline: failing, Stops: 1},
		"interrupt.jsonl":              {Outline: "interrupt user edit:denied interrupt user agent", Stops: 1},
		"long_session.jsonl":           {Outline: "user " + strings.Repeat("look:ok ", 30) + "agent", Stops: 1},
		"max_tokens.jsonl":             {Outline: "user agent", Stops: 1},
		"next_speaker.jsonl":           {Outline: "user look:ok agent agent", Stops: 1},
		"permission_denied.jsonl":      {Outline: "user shell:denied edit:denied ask:denied agent", Stops: 1},
		"plan_mode.jsonl":              {Outline: "user look:ok edit:ok plan:ok mid-turn agent", Stops: 1},
		"resumed.jsonl":                {Outline: "user agent user agent", Stops: 2},
		"slash_command.jsonl":          {Outline: "user/fix edit:ok agent", Stops: 1},
		"subagent.jsonl":               {Outline: "user subagent:ok agent", Stops: 1},
		"subagent_child.jsonl":         {Outline: "user shell:failed(1) other:ok", Stops: 0},
		"todo_open.jsonl":              {Outline: "user todo:ok edit:ok todo:ok agent | todo:completed todo:pending", Stops: 1},
	})
}

func TestGeminiRecords(t *testing.T) {
	const (
		prompt = `{"id":"u","timestamp":"t","type":"user","content":[{"text":"Fix it."}]}` + "\n"
		reply  = `{"id":"g","type":"gemini","content":"Done."}` + "\n"
	)
	called := func(name, output string) string {
		return `{"id":"c","type":"gemini","content":"","toolCalls":[{"id":"1","name":"` + name + `","args":{"command":"x"},"status":"success",` +
			`"result":[{"functionResponse":{"response":{"output":` + hoststest.Quoted(output) + `}}}]}]}` + "\n"
	}
	for text, want := range map[string]string{
		prompt + called("run_shell_command", "Output: (empty)\nProcess Group PGID: 3"):                "user shell:ok",
		prompt + called("run_shell_command", "Output: x\nSignal: 15\nProcess Group PGID: 3"):          "user shell:returned",
		prompt + called("run_shell_command", "Command was automatically cancelled after its timeout"): "user shell:returned",
		prompt + called("read_file", "Output: x\nExit Code: 1"):                                       "user look:ok",
		prompt + called("ask_user", "User dismissed ask_user dialog without answering."):              "user ask:denied",
		prompt + called("enter_plan_mode", "Switching to Plan mode.") + reply:                         "user look:ok agent | plan-mode",
		prompt + `{"id":"e","type":"error","content":"Quota exceeded"}`:                               "user | usage-limit",
		prompt + reply + `{"id":"w","type":"warning","content":"Agent execution blocked: lint"}` + "\n" +
			`{"id":"h","type":"user","content":"Run the linter."}`: "user agent notice",
		`{"sessionId":"s","projectHash":"p","messages":[` + prompt + "," + reply + "]}": "user agent",
	} {
		hoststest.Equal(t, hoststest.Outline(hoststest.Parse(t, text), true), want)
	}
	c := hoststest.ParseWith(t, hoststest.Read(t, "gemini-cli/slash_command.jsonl"), hoststest.LastTurn())
	if i := slices.IndexFunc(c.Events, func(e transcript.Event) bool { return e.Text == "add" }); i < 0 || !strings.HasPrefix(c.Events[i].Expansion, "Fix the function") {
		t.Errorf("no expanded command in %+v", c.Events)
	}
	hoststest.Equal(t, hoststest.Calls(hoststest.ParseWith(t, hoststest.Read(t, "gemini-cli/edit_failing_test.jsonl"), hoststest.LastTurn()))[2].Output, "FAIL add(2,3) = 6")
}
