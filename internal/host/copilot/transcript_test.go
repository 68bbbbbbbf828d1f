package copilot_test

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
)

func TestCopilotSamples(t *testing.T) {
	const failing = "user think agent edit:ok shell:failed(1) agent"
	hoststest.CheckSamples(t, "copilot-cli", map[string]hoststest.Expected{
		"api-error.jsonl":           {Outline: "user | errored", Stops: 1},
		"autopilot.jsonl":           {Outline: "user agent finish:ok agent", Stops: 2},
		"background-subagent.jsonl": {Outline: "user edit:failed shell:failed(3) subagent:ok agent poll:failed(3) agent", Stops: 2},
		"failing-test.jsonl":        {Outline: failing, Stops: 1},
		"interactive.jsonl":         {Outline: "user agent nudge agent user ask:ok mid-turn agent user agent shell:none interrupt summary | interrupted", Stops: 3},
		"sent-back.jsonl":           {Outline: failing + " nudge edit:ok shell:ok agent", Stops: 2},
		"sent-back.unflushed.jsonl": {Outline: failing + " nudge edit:ok shell:none", Stops: 1},
		"todo-open.jsonl":           {Outline: "user todo:ok todo:ok edit:ok agent | todo:completed todo:pending todo:pending", Stops: 1},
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
		hoststest.Equal(t, hoststest.Outline(hoststest.Parse(t, prompt+text), true), want)
	}
}

func copilotTodos(t testing.TB, queries ...string) string {
	var text string
	for _, query := range queries {
		text += `{"type":"tool.execution_start","data":{"toolName":"sql","arguments":{"query":` + hoststest.Quoted(query) + "}}}\n"
	}
	var items []string
	for _, todo := range hoststest.Parse(t, text).Todos {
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
		hoststest.Equal(t, copilotTodos(t, insertTodos, query), want)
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
