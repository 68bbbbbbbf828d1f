package transcript_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A hostSample is the outline of a whole file, and how many stops it holds.
type hostSample struct {
	outline string
	stops   int
}

// checkHostSamples reads every transcript in a host's folder, forwards and backwards.
func checkHostSamples(t *testing.T, host string, want map[string]hostSample) {
	t.Helper()
	paths := hoststest.Samples(host + "/*")
	paths = slices.DeleteFunc(paths, func(p string) bool {
		return !strings.HasSuffix(p, ".jsonl") && !strings.HasSuffix(p, ".messages.json") && !strings.HasSuffix(p, ".export.json")
	})
	if len(paths) != len(want) {
		t.Errorf("%d samples, but %d outlines", len(paths), len(want))
	}
	for _, p := range paths {
		name := filepath.Base(p)
		t.Run(name, func(t *testing.T) {
			data := sample(t, host+"/"+name)
			c := parseWith(t, data, transcript.Options{})
			equal(t, string(c.Format), host)
			equal(t, outline(c, false), want[name].outline)
			stops := 0
			err := transcript.Replay(t.Context(), bytes.NewReader(data), lastTurn, func(s transcript.Stop) error {
				if stops++; strings.HasSuffix(name, ".jsonl") {
					equal(t, s.Conversation, parseWith(t, data[:s.End.Offset], lastTurn))
				}
				return nil
			})
			if err != nil || stops != want[name].stops {
				t.Errorf("Replay gave %d stops and %v, want %d", stops, err, want[name].stops)
			}
		})
	}
}

func TestGeminiSamples(t *testing.T) {
	const failing = "user think agent look:ok edit:ok shell:failed(1) agent"
	checkHostSamples(t, "gemini-cli", map[string]hostSample{
		"api_error.jsonl":              {"user look:ok", 0},
		"ask_user.jsonl":               {"user ask:ok mid-turn agent nudge agent", 2},
		"background_task.jsonl":        {"user shell:running look:ok agent", 1},
		"blocked_then_continued.jsonl": {failing + " nudge edit:ok shell:ok agent", 2},
		"compaction.jsonl":             {"user look:ok edit:ok shell:failed(1) agent user look:ok summary agent", 2},
		"edit_failing_test.jsonl":      {failing, 1},
		"interrupt.jsonl":              {"interrupt user edit:denied interrupt user agent", 1},
		"long_session.jsonl":           {"user " + strings.Repeat("look:ok ", 30) + "agent", 1},
		"max_tokens.jsonl":             {"user agent", 1},
		"next_speaker.jsonl":           {"user look:ok agent agent", 1},
		"permission_denied.jsonl":      {"user shell:denied edit:denied ask:denied agent", 1},
		"plan_mode.jsonl":              {"user look:ok edit:ok plan:ok mid-turn agent", 1},
		"resumed.jsonl":                {"user agent user agent", 2},
		"slash_command.jsonl":          {"user/fix edit:ok agent", 1},
		"subagent.jsonl":               {"user subagent:ok agent", 1},
		"subagent_child.jsonl":         {"user shell:failed(1) other:ok", 0},
		"todo_open.jsonl":              {"user todo:ok edit:ok todo:ok agent | todo:completed todo:pending", 1},
	})
}

func TestGeminiRecords(t *testing.T) {
	const (
		prompt = `{"id":"u","timestamp":"t","type":"user","content":[{"text":"Fix it."}]}` + "\n"
		reply  = `{"id":"g","type":"gemini","content":"Done."}` + "\n"
	)
	called := func(name, output string) string {
		return `{"id":"c","type":"gemini","content":"","toolCalls":[{"id":"1","name":"` + name + `","args":{"command":"x"},"status":"success",` +
			`"result":[{"functionResponse":{"response":{"output":` + quoted(output) + `}}}]}]}` + "\n"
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
		equal(t, outline(parse(t, text), true), want)
	}
	c := parseWith(t, sample(t, "gemini-cli/slash_command.jsonl"), lastTurn)
	if i := slices.IndexFunc(c.Events, func(e transcript.Event) bool { return e.Text == "add" }); i < 0 || !strings.HasPrefix(c.Events[i].Expansion, "Fix the function") {
		t.Errorf("no expanded command in %+v", c.Events)
	}
	equal(t, calls(parseWith(t, sample(t, "gemini-cli/edit_failing_test.jsonl"), lastTurn))[2].Output, "FAIL add(2,3) = 6")
}

func TestQwenSamples(t *testing.T) {
	const failing = "user look:ok think agent edit:ok shell:failed(1) agent"
	checkHostSamples(t, "qwen-code", map[string]hostSample{
		"api-error.jsonl":           {"user | errored", 1},
		"background-subagent.jsonl": {`user shell:running subagent:ok agent | wakes:sh -c "sleep 5; exit 3"`, 1},
		"failing-test.jsonl":        {failing, 1},
		"interactive.jsonl": {"user agent agent user ask:ok mid-turn agent user shell:failed(3) agent agent " +
			"user agent shell:denied interrupt summary | interrupted", 5},
		"sent-back.jsonl":           {failing + " edit:ok shell:ok agent", 2},
		"sent-back.unflushed.jsonl": {"user look:ok think agent edit:ok", 0},
		"todo-open.jsonl":           {"user todo:ok edit:ok agent | todo:completed todo:in_progress todo:pending", 1},
		"v0.15-sent-back.jsonl":     {failing + " edit:ok shell:ok agent", 2},
	})
}

func TestQwenRecords(t *testing.T) {
	record := func(id, parent, kind, text string) string {
		return `{"uuid":"` + id + `","parentUuid":"` + parent + `","type":"` + kind + `","message":{"parts":[{"text":"` + text + `"}]}}` + "\n"
	}
	first := record("1", "", "user", "First.") + record("2", "1", "assistant", "Done.")
	equal(t, outline(parse(t, first+record("3", "2", "assistant", "Done.")), true), "user agent notice agent")
	rewound := first + record("3", "2", "user", "Wrong.") + record("4", "3", "assistant", "Done.") +
		`{"uuid":"5","parentUuid":"2","type":"system","subtype":"rewind"}` + "\n" + record("6", "5", "user", "Right.")
	equal(t, texts(parse(t, rewound), transcript.User), []string{"First.", "Right."})
}

func TestCopilotSamples(t *testing.T) {
	const failing = "user think agent edit:ok shell:failed(1) agent"
	checkHostSamples(t, "copilot-cli", map[string]hostSample{
		"api-error.jsonl":           {"user | errored", 1},
		"autopilot.jsonl":           {"user agent finish:ok agent", 2},
		"background-subagent.jsonl": {"user edit:failed shell:failed(3) subagent:ok agent poll:failed(3) agent", 2},
		"failing-test.jsonl":        {failing, 1},
		"interactive.jsonl":         {"user agent nudge agent user ask:ok mid-turn agent user agent shell:none interrupt summary | interrupted", 3},
		"sent-back.jsonl":           {failing + " nudge edit:ok shell:ok agent", 2},
		"sent-back.unflushed.jsonl": {failing + " nudge edit:ok shell:none", 1},
		"todo-open.jsonl":           {"user todo:ok todo:ok edit:ok agent | todo:completed todo:pending todo:pending", 1},
	})
}

func TestCopilotRecords(t *testing.T) {
	record := func(kind, data string) string { return `{"type":"` + kind + `","data":` + data + "}\n" }
	prompt := record("user.message", `{"content":"Fix it.","delivery":"idle"}`)
	blocked := record("hook.end", `{"hookType":"agentStop","output":{"decision":"block","reason":"Lint it."}}`)
	bash := record("tool.execution_start", `{"toolCallId":"1","toolName":"bash","arguments":{"command":"make"}}`)
	for text, want := range map[string]string{
		blocked + record("user.message", `{"content":"Lint it.","delivery":"queued"}`):                           "user notice",
		blocked + record("user.message", `{"content":"No, stop.","delivery":"queued"}`):                          "user mid-turn",
		record("session.mode_changed", `{"newMode":"plan"}`):                                                     "user | plan-mode",
		record("session.mode_changed", `{"newMode":"autopilot"}`):                                                "user | goal",
		record("session.error", `{"message":"Slow down","statusCode":429}`):                                      "user | usage-limit",
		bash + record("tool.execution_complete", `{"toolCallId":"1","success":false,"error":{"code":"denied"}}`): "user shell:denied",
		bash + record("tool.execution_complete", `{"toolCallId":"1","success":true,"result":`+
			`{"content":"<command started in background with shellId: 0>"}}`): "user shell:running | wakes:make",
	} {
		equal(t, outline(parse(t, prompt+text), true), want)
	}
}

func copilotTodos(t testing.TB, queries ...string) string {
	var text string
	for _, query := range queries {
		text += `{"type":"tool.execution_start","data":{"toolName":"sql","arguments":{"query":` + quoted(query) + "}}}\n"
	}
	var items []string
	for _, todo := range parse(t, text).Todos {
		items = append(items, todo.Content+":"+todo.Status)
	}
	return strings.Join(items, ", ")
}

const insertTodos = "insert into todos (id, title) values ('a', 'It''s; (a)'),\n('b', 'B'); INSERT INTO todo_deps VALUES ('b', 'a')"

func TestCopilotTodos(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT * FROM todos": "It's; (a):pending, B:pending",
		"UPDATE todos SET status = 'done', updated_at = datetime('now') WHERE id IN ('a', 'b')": "It's; (a):completed, B:completed",
		"DELETE FROM todos WHERE id = 'a'; UPDATE todos SET status='blocked' WHERE id='b';":     "B:cancelled",
		"UPDATE todos SET status = 'done' WHERE status = 'pending'":                             "",
		"UPDATE todos SET status = CASE id WHEN 'a' THEN 'done' END WHERE id = 'a'":             "",
	} {
		equal(t, copilotTodos(t, insertTodos, query), want)
	}
}

func FuzzCopilotTodos(f *testing.F) {
	f.Add(insertTodos)
	f.Add("UPDATE todos SET status='done' WHERE id IN ('a','b'); DELETE FROM todos WHERE id='")
	f.Fuzz(func(t *testing.T, query string) {
		if got := copilotTodos(t, query, "DELETE FROM todos"); got != "" {
			t.Errorf("%q outlived the table's rows", got)
		}
	})
}

func TestOpenCodeSamples(t *testing.T) {
	const failing = "user think agent edit:ok shell:failed(1) agent"
	checkHostSamples(t, "opencode", map[string]hostSample{
		"failing-test.messages.json":    {failing, 1},
		"failing-test.run-stdout.jsonl": {"agent edit:ok shell:failed(1) agent", 1},
		"mixed.messages.json": {"user edit:failed shell:returned other:denied subagent:ok ask:ok mid-turn agent user " +
			"user agent shell:returned interrupt user agent interrupt summary user shell:ok summary agent", 4},
		"sent-back-resumed.export.json": {failing + " nudge agent nudge edit:ok shell:ok agent user agent", 4},
		"sent-back.messages.json":       {failing + " nudge edit:ok shell:ok agent", 2},
		"todo-open.messages.json":       {"user todo:ok edit:ok agent | todo:completed todo:in_progress todo:pending", 1},
	})
}

func TestOpenCodeRecords(t *testing.T) {
	const prompt = `[{"info":{"role":"user","agent":"build"},"parts":[{"type":"text","text":"\"Say \\\"hi\\\" now\"\n"}]},`
	failed := func(problem string) string {
		return `{"info":{"role":"assistant","finish":"tool-calls"},"parts":[{"type":"tool","tool":"bash","callID":"1",` +
			`"state":{"status":"error","input":{"command":"x"},"error":"` + problem + `"}}]}`
	}
	for message, want := range map[string]string{
		`{"info":{"role":"user","agent":"plan"},"parts":[{"type":"text","text":"Plan it."}]}`:             "user user | plan-mode",
		`{"info":{"role":"user"},"parts":[{"type":"text","text":"Go.","metadata":{"doneyet":true}}]}`:     "user nudge",
		`{"info":{"role":"assistant","finish":"length"},"parts":[{"type":"text","text":"So"}]}`:           "user agent | cut-off",
		`{"info":{"role":"assistant","error":{"name":"APIError","data":{"statusCode":429}}},"parts":[]}`:  "user | usage-limit",
		failed("The user rejected permission to use this specific tool call."):                            "user shell:denied | interrupted",
		failed("The user rejected permission to use this tool call with the following feedback: use npm"): "user shell:denied mid-turn",
	} {
		c := parse(t, prompt+message+"]")
		equal(t, outline(c, true), want)
		equal(t, c.Events[0].Text, `Say "hi" now`)
	}
}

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
	c := parse(t, session)
	equal(t, []string{string(c.Format), c.Session, c.Dir}, []string{"droid", "s1", "/app"})
	equal(t, outline(c, false), "user think todo:none shell:failed(2) edit:ok subagent:running agent | todo:completed todo:in_progress wakes:Review")
	equal(t, outline(parse(t, session+later), false), "user think todo:none shell:failed(2) edit:ok subagent:ok agent summary | errored todo:completed todo:in_progress")
	stops := 0
	if err := transcript.Replay(t.Context(), strings.NewReader(session+later), lastTurn, func(transcript.Stop) error { stops++; return nil }); err != nil || stops != 2 {
		t.Errorf("Replay gave %d stops and %v, want 2", stops, err)
	}
}
