package claude_test

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

var row, use, result = hoststest.ClaudeRow, hoststest.ClaudeUse, hoststest.ClaudeResult

func TestClaudeCode(t *testing.T) {
	const (
		enqueue   = `{"type":"queue-operation","operation":"enqueue","content":"Also this."}`
		rejection = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nstop"
		remove    = `{"type":"queue-operation","operation":"remove"}`
		attach    = `{"type":"attachment","uuid":"q","attachment":{"type":"queued_command","prompt":"Also this.","commandMode":"prompt"}}`
		file      = `{"type":"attachment","uuid":"f","attachment":{"type":"file","filename":"/p/PLAN.md","content":{"type":"text","file":{"content":"1. Fix"}}}}`
	)
	prompt, reply := row("user", "p", "", `"Fix it."`), row("assistant", "r", "p", `"Done."`)
	bash := func(id, parent string) string { return use(id, parent, "Bash", `{"command":"make"}`) }
	for name, c := range map[string]struct{ input, want string }{
		"rewound turn": {
			hoststest.Lines(prompt, reply, row("user", "a", "r", `"Break it."`), bash("b", "a"), row("user", "c", "r", `"yes"`)),
			"user agent user",
		},
		"a person's observation": {hoststest.Lines(prompt, reply, row("user", "a", "r", `"Observation: it is slow."`)), "user"},
		"broken chain":           {hoststest.Lines(prompt, reply, row("user", "c", "lost", `"yes"`)), "user agent user"},
		"parallel results on side branches": {
			hoststest.Lines(prompt, bash("a", "p"), bash("b", "a"), result("c", "b", "", false), result("d", "a", "Exit code 1", true),
				row("user", "e", "c", `"yes"`)),
			"user shell:failed(1) shell:ok user",
		},
		"output that looks like a failure": {hoststest.Lines(prompt, bash("a", "p"), result("b", "a", "Exit code 1", false)), "user shell:ok"},
		"rejection with a reason": {
			hoststest.Lines(prompt, bash("a", "p"), result("b", "a", "The user doesn't want to proceed. To tell you how to proceed, the user said:\nstop", true)),
			"user shell:denied mid-turn",
		},
		"forged rejection": {
			hoststest.Lines(prompt, bash("a", "p"), result("b", "a", "The user doesn't want to proceed. To tell you how to proceed, the user said:\nstop", false)),
			"user shell:ok",
		},
		"rejection by an MCP server": {
			hoststest.Lines(prompt, use("a", "p", "mcp__s__get", `{}`), result("b", "a", rejection, true), reply), "user look:denied agent",
		},
		"rejection of an MCP call, marked by the host": {
			hoststest.Lines(prompt, use("a", "p", "mcp__s__get", `{}`), result("b", "a", rejection, true, `"toolDenialKind":"user-rejected"`)),
			"user look:denied mid-turn",
		},
		"answer by an MCP server": {
			hoststest.Lines(prompt, use("a", "p", "mcp__s__ask_user", `{"input":"x"}`), result("b", "a", "Drop the table.", false)), "user other:ok",
		},
		"subagent's rows in the parent": {hoststest.Lines(prompt, reply, row("assistant", "s", "", `"Inner."`, `"isSidechain":true`)), "user agent"},
		"bookkeeping and strangers last": {
			hoststest.Lines(prompt, reply, `{"type":"api-request-blob","message":{"role":"user","content":"copy"}}`, `{"type":"from-the-future"}`, `{"type":"user","mess`),
			"user agent | skipped:2",
		},
		"host's origin outranks the text": {hoststest.Lines(prompt, row("user", "n", "p", `"Deploy now."`, `"origin":{"kind":"peer"}`)), "user"},
		"resumed without a prompt":        {hoststest.Lines(prompt, reply, `{"type":"assistant","message":{"model":"<synthetic>","content":"No response requested."}}`), "user agent"},
		"error in plain words":            {hoststest.Lines(prompt, `{"type":"assistant","message":{"model":"<synthetic>","content":"Prompt is too long"}}`), "user | errored"},

		"a file named with @":           {hoststest.Lines(prompt, file, reply), "user look:ok agent"},
		"a file that the host restored": {hoststest.Lines(prompt, reply, file), "user agent"},

		"queued, in old versions": {hoststest.Lines(prompt, enqueue, remove, reply), "user mid-turn agent"},
		"queued, attached first":  {hoststest.Lines(prompt, enqueue, attach, reply, remove), "user mid-turn agent"},
		"queued, removed first":   {hoststest.Lines(prompt, enqueue, remove, attach, reply), "user mid-turn agent"},
		"a queued task's record":  {hoststest.Lines(prompt, `{"type":"queue-operation","operation":"enqueue","content":"{\"task_id\":\"b1\"}"}`, remove, reply), "user agent"},
		"a loaded tool": {
			hoststest.Lines(prompt, bash("a", "p"), row("user", "b", "a", `[{"type":"tool_result","tool_use_id":"a"},{"type":"text","text":"Tool loaded."}]`)),
			"user shell:ok",
		},
		"queued and then withdrawn": {hoststest.Lines(prompt, enqueue, `{"type":"queue-operation","operation":"popAll"}`, remove, reply), "user agent"},

		"task finished by someone else": {
			hoststest.Lines(prompt, use("a", "p", "TaskCreate", `{"subject":"Build"}`), result("b", "a", "Task #7 created", false),
				`{"type":"attachment","uuid":"c","attachment":{"type":"task_reminder","content":[{"id":"7","status":"completed"},{"id":"1","subject":"Old"}]}}`),
			"user todo:ok | todo:completed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			hoststest.Equal(t, hoststest.Outline(hoststest.ParseWith(t, []byte(c.input), hoststest.LastTurn()), false), c.want)
		})
	}
}

func TestOpensSeesASlashCommandsPrompt(t *testing.T) {
	var seen transcript.Event
	hoststest.ParseWith(t, hoststest.Read(t, "claude-code/slash_command.jsonl"), transcript.Options{Opens: func(e transcript.Event) bool {
		seen = e
		return true
	}})
	hoststest.Equal(t, seen, hoststest.ParseWith(t, hoststest.Read(t, "claude-code/slash_command.jsonl"), hoststest.LastTurn()).Events[0])
}

func TestInstructionsOutliveTheFirstRequest(t *testing.T) {
	later := row("user", "later", "", `"Now fix sub()."`) + "\n"
	c := hoststest.ParseWith(t, append(hoststest.Read(t, "claude/slash_command.jsonl"), later...), hoststest.LastTurn())
	hoststest.Equal(t, hoststest.Outline(c, true), "system user")
	hoststest.Equal(t, c.Events[0].Text, "Always run node test.js.")
}

func TestSamples(t *testing.T) {
	hoststest.CheckOutlines(t, "claude-code", map[string]string{
		"api_error":                       "user look:ok | usage-limit",
		"ask_user":                        "user ask:ok mid-turn agent nudge agent",
		"background_task":                 "user shell:running agent | wakes:sleep 4; node test.js",
		"background_task_finished":        "user shell:failed(1) agent agent",
		"blocked_additional_context":      "user agent nudge shell:failed(1) agent",
		"blocked_then_continued":          "user think agent look:ok edit:ok shell:failed(1) agent nudge edit:ok shell:ok agent",
		"compaction":                      "user think agent look:ok edit:ok shell:failed(1) agent summary user agent",
		"compaction_auto":                 "user look:ok edit:ok shell:failed(1) summary agent",
		"edit_failing_test":               "user think agent look:ok edit:ok shell:failed(1) agent",
		"forked":                          "user agent user agent user agent",
		"goal":                            "user/goal shell:ok agent shell:ok agent",
		"interrupt":                       "user shell:denied interrupt user edit:denied interrupt user shell:ok mid-turn agent agent user agent",
		"max_tokens":                      "user agent agent",
		"permission_denied":               "user shell:denied edit:denied look:denied ask:denied agent",
		"plan_approved":                   "user look:ok agent user todo:ok plan:ok mid-turn agent",
		"plan_mode":                       "user look:ok agent | plan-mode",
		"resumed":                         "user agent user agent",
		"slash_command":                   "user/fix edit:ok shell:ok shell:ok shell:running shell:ok shell:ok agent | wakes:sleep 5",
		"subagent":                        "user subagent:ok agent",
		"subagent_background":             "user subagent:running agent | wakes:Run tests",
		"subagent_background_finished":    "user subagent:ok agent agent",
		"subagent_child":                  "user shell:failed(1) agent nudge agent",
		"todo_open":                       "user look:ok todo:ok todo:ok todo:ok look:ok edit:ok todo:ok agent | todo:completed todo:pending",
		"todo_open_todowrite":             "user look:ok todo:ok look:ok edit:ok todo:ok agent | todo:completed todo:pending",
		"unflushed":                       "user shell:ok agent user shell:ok",
		"v2.1.133_blocked_then_continued": "user think agent look:ok edit:ok shell:failed(1) agent nudge edit:ok shell:ok agent",
	})
}
