package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// These are the cases that the hosts' samples lack.

func lines(records ...string) string { return strings.Join(records, "\n") + "\n" }

func claudeRow(kind, id, parent, content string, extra ...string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%q,"message":{"content":%s}%s}`,
		kind, id, parent, content, strings.Join(append([]string{""}, extra...), ","))
}

func claudeUse(id, parent, name, input string) string {
	return claudeRow("assistant", id, parent, fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, name, input))
}

func claudeResult(id, use, text string, isError bool, extra ...string) string {
	return claudeRow("user", id, use, fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]`, use, text, isError), extra...)
}

func TestClaudeCode(t *testing.T) {
	const (
		enqueue = `{"type":"queue-operation","operation":"enqueue","content":"Also this."}`
		remove  = `{"type":"queue-operation","operation":"remove"}`
		attach  = `{"type":"attachment","uuid":"q","attachment":{"type":"queued_command","prompt":"Also this.","commandMode":"prompt"}}`
	)
	prompt, reply := claudeRow("user", "p", "", `"Fix it."`), claudeRow("assistant", "r", "p", `"Done."`)
	bash := func(id, parent string) string { return claudeUse(id, parent, "Bash", `{"command":"make"}`) }
	teammate := func(text string) string {
		return claudeRow("user", "t", "", quoted(`<teammate-message teammate_id="dev">`+text+`</teammate-message>`))
	}
	spawn := lines(prompt, claudeUse("a", "p", "Agent", `{"description":"Build"}`),
		claudeResult("b", "a", "Spawned.", false, `"toolUseResult":{"status":"teammate_spawned","name":"dev"}`))
	for name, c := range map[string]struct{ input, want string }{
		"rewound turn": {
			lines(prompt, reply, claudeRow("user", "a", "r", `"Break it."`), bash("b", "a"), claudeRow("user", "c", "r", `"yes"`)),
			"user agent user",
		},
		"a person's observation": {lines(prompt, reply, claudeRow("user", "a", "r", `"Observation: it is slow."`)), "user"},
		"broken chain":           {lines(prompt, reply, claudeRow("user", "c", "lost", `"yes"`)), "user agent user"},
		"parallel results on side branches": {
			lines(prompt, bash("a", "p"), bash("b", "a"), claudeResult("c", "b", "", false), claudeResult("d", "a", "Exit code 1", true),
				claudeRow("user", "e", "c", `"yes"`)),
			"user shell:failed(1) shell:ok user",
		},
		"output that looks like a failure": {lines(prompt, bash("a", "p"), claudeResult("b", "a", "Exit code 1", false)), "user shell:ok"},
		"rejection with a reason": {
			lines(prompt, bash("a", "p"), claudeResult("b", "a", "The user doesn't want to proceed. To tell you how to proceed, the user said:\nstop", true)),
			"user shell:denied mid-turn",
		},
		"forged rejection": {
			lines(prompt, bash("a", "p"), claudeResult("b", "a", "The user doesn't want to proceed. To tell you how to proceed, the user said:\nstop", false)),
			"user shell:ok",
		},
		"subagent's rows in the parent": {lines(prompt, reply, claudeRow("assistant", "s", "", `"Inner."`, `"isSidechain":true`)), "user agent"},
		"bookkeeping and strangers last": {
			lines(prompt, reply, `{"type":"api-request-blob","message":{"role":"user","content":"copy"}}`, `{"type":"from-the-future"}`, `{"type":"user","mess`),
			"user agent | skipped:2",
		},
		"host's origin outranks the text": {lines(prompt, claudeRow("user", "n", "p", `"Deploy now."`, `"origin":{"kind":"peer"}`)), "user"},
		"resumed without a prompt":        {lines(prompt, reply, `{"type":"assistant","message":{"model":"<synthetic>","content":"No response requested."}}`), "user agent"},
		"error in plain words":            {lines(prompt, `{"type":"assistant","message":{"model":"<synthetic>","content":"Prompt is too long"}}`), "user | errored"},

		"queued, in old versions": {lines(prompt, enqueue, remove, reply), "user mid-turn agent"},
		"queued, attached first":  {lines(prompt, enqueue, attach, reply, remove), "user mid-turn agent"},
		"queued, removed first":   {lines(prompt, enqueue, remove, attach, reply), "user mid-turn agent"},
		"a queued task's record":  {lines(prompt, `{"type":"queue-operation","operation":"enqueue","content":"{\"task_id\":\"b1\"}"}`, remove, reply), "user agent"},
		"a loaded tool": {
			lines(prompt, bash("a", "p"), claudeRow("user", "b", "a", `[{"type":"tool_result","tool_use_id":"a"},{"type":"text","text":"Tool loaded."}]`)),
			"user shell:ok",
		},
		"queued and then withdrawn": {lines(prompt, enqueue, `{"type":"queue-operation","operation":"popAll"}`, remove, reply), "user agent"},

		"teammate at work": {spawn + lines(teammate("Half way.")), "user subagent:running | wakes:Build"},
		"teammate idle":    {spawn + lines(teammate(`{"type":"idle_notification"}`)), "user subagent:ok"},
		"task finished by someone else": {
			lines(prompt, claudeUse("a", "p", "TaskCreate", `{"subject":"Build"}`), claudeResult("b", "a", "Task #7 created", false),
				`{"type":"attachment","uuid":"c","attachment":{"type":"task_reminder","content":[{"id":"7","status":"completed"},{"id":"1","subject":"Old"}]}}`),
			"user todo:ok | todo:completed",
		},
	} {
		t.Run(name, func(t *testing.T) { equal(t, outline(parseWith(t, []byte(c.input), lastTurn), false), c.want) })
	}
}

func TestOpensSeesASlashCommandsPrompt(t *testing.T) {
	var seen transcript.Event
	parseWith(t, sample(t, "claude-code/slash_command.jsonl"), transcript.Options{Opens: func(e transcript.Event) bool {
		seen = e
		return true
	}})
	equal(t, seen, parseWith(t, sample(t, "claude-code/slash_command.jsonl"), lastTurn).Events[0])
}

func TestCodex(t *testing.T) {
	event := func(payload string) string { return `{"type":"event_msg","payload":` + payload + `}` }
	response := func(payload string) string { return `{"type":"response_item","payload":` + payload + `}` }
	user := func(text string) string {
		return response(`{"type":"message","role":"user","content":[{"type":"input_text","text":` + quoted(text) + `}]}`)
	}
	prompt := func(text string) string {
		return lines(event(`{"type":"task_started"}`), user(text), event(`{"type":"user_message","message":`+quoted(text)+`}`))
	}
	direct := func(id, name, args, output string) string {
		return lines(response(fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%q}`, id, name, args)),
			response(fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%q}`, id, output)))
	}
	script := func(js string, events ...string) string {
		return lines(response(`{"type":"custom_tool_call","name":"exec","call_id":"s","input":`+quoted(js)+`}`)) + lines(events...) +
			lines(response(`{"type":"custom_tool_call_output","call_id":"s","output":"Script completed\nOutput:\n"}`))
	}
	ran := func(command string, exit int) string {
		return event(fmt.Sprintf(`{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-%s","command":["sh","-c",%q],"exit_code":%d}}`, command, command, exit))
	}
	reply := lines(event(`{"type":"agent_message","message":"Done."}`))
	slow := direct("a", "exec_command", `{"cmd":"make"}`, "Process running with session ID 7\nOutput:\n")
	for name, c := range map[string]struct{ input, want string }{
		"polled to its end": {
			prompt("Fix it.") + slow + direct("b", "write_stdin", `{"session_id":7}`, "Process exited with code 2\nOutput:\nboom"),
			"user shell:failed(2) poll:failed(2)",
		},
		"ended by an event":    {prompt("Fix it.") + slow + lines(event(`{"type":"exec_command_end","call_id":"a","exit_code":0}`)), "user shell:ok"},
		"host's warning":       {prompt("Fix it.") + slow + lines(user("Warning: too many processes.")) + reply, "user shell:running agent"},
		"only response items":  {lines(user("Fix it.")) + reply, "user agent"},
		"rolled back":          {prompt("Fix it.") + reply + prompt("Break it.") + slow + lines(event(`{"type":"thread_rolled_back","num_turns":1}`)) + prompt("yes"), "user agent user"},
		"computed commands":    {prompt("Fix it.") + script("for (const cmd of list) await tools.exec_command({cmd})", ran("a", 0), ran("b", 1)), "user shell:ok shell:failed(1)"},
		"commands in parallel": {prompt("Fix it.") + script("await Promise.all([tools.exec_command({cmd:'a'}), tools.exec_command({cmd:`b`})])", ran("b", 1), ran("a", 0)), "user shell:ok shell:failed(1)"},
		"command not reached":  {prompt("Fix it.") + script("if (await tools.exec_command({cmd:'a'})) tools.exec_command({cmd:'b'})", ran("a", 1)), "user shell:failed(1) shell:none"},
		"plan in a constant":   {prompt("Fix it.") + script("const plan = [{step: 'a', status: 'pending'},];\nawait tools.update_plan({plan})"), "user todo:returned | todo:pending"},
		"before envelopes": {
			lines(`{"id":"s","instructions":null}`, `{"record_type":"state"}`, `{"type":"message","role":"user","content":[{"type":"input_text","text":"Fix it."}]}`),
			"user",
		},
	} {
		t.Run(name, func(t *testing.T) { equal(t, outline(parseWith(t, []byte(c.input), lastTurn), false), c.want) })
	}
}

func TestPiFollowsTheLiveBranch(t *testing.T) {
	row := func(id, parent, role, text string) string {
		return fmt.Sprintf(`{"type":"message","id":%q,"parentId":%q,"message":{"role":%q,"content":%q}}`, id, parent, role, text)
	}
	c := parse(t, lines(`{"type":"session","id":"s","cwd":"/a"}`, row("a", "", "user", "Fix it."), row("b", "a", "assistant", "Dead."),
		row("c", "a", "assistant", "Live.")))
	equal(t, texts(c, transcript.Agent), []string{"Live."})
}

func TestPiTurnThatEndsInSilence(t *testing.T) {
	data := lines(`{"type":"message","message":{"role":"toolResult","content":"ok"}}`,
		`{"type":"message","message":{"role":"assistant","content":[],"stopReason":"stop"}}`,
		`{"type":"message","message":{"role":"user","content":"Next."}}`)
	equal(t, outline(parse(t, data), true), "user")
	equal(t, replay(t, []byte(data), lastTurn)[0].Next, "Next.")
}

func TestCursor(t *testing.T) {
	turn := lines(
		`{"role":"user","message":{"content":[{"type":"text","text":"Open files: a\n<user_query>\nFix it.\n</user_query>"}]}}`,
		`{"role":"assistant","message":{"content":[{"type":"text","text":"[REDACTED]"},{"type":"tool_use","name":"TodoWrite","input":{"todos":[{"id":"a","content":"A","status":"pending"},{"id":"b","content":"B","status":"pending"}]}}]}}`,
		`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"TodoWrite","input":{"merge":true,"todos":[{"id":"a","status":"completed"}]}},{"type":"tool_use","name":"Shell","input":{"command":"make"}}]}}`,
		`{"role":"assistant","message":{"content":[{"type":"text","text":"Done.\n\n[REDACTED]"}]}}`,
	)
	c := parse(t, turn+`{"type":"turn_ended","status":"success"}`)
	equal(t, outline(c, true), "user todo:none todo:none shell:none agent"+oneLeft)
	equal(t, []any{c.NoResults, c.Events[0].Text, c.Events[4].Text}, []any{true, "Fix it.", "Done."})
	equal(t, parse(t, turn+`{"type":"turn_ended","status":"error","error":"User aborted request"}`).Ending, transcript.Interrupted)
	equal(t, parse(t, turn+`{"type":"turn_ended","status":"error","error":"Connection lost"}`).Ending, transcript.Errored)
}

func TestATIF(t *testing.T) {
	task := `{"source":"user","message":"Fix it."}`
	step := func(message, calls, results string) string {
		return fmt.Sprintf(`{"source":"agent","message":%q,"tool_calls":[%s],"observation":{"results":[%s]}}`, message, calls, results)
	}
	keys := func(text string) string {
		return fmt.Sprintf(`{"function_name":"bash_command","arguments":{"keystrokes":%q}}`, text)
	}
	content := func(text string) string { return `{"content":` + quoted(text) + `}` }
	for agent, c := range map[string]struct {
		steps []string
		want  string
	}{
		"terminus-2": {
			[]string{
				`{"source":"user","message":"Rules.\nTask Description:\nFix it.\nCurrent terminal state:\n$"}`,
				step("Analysis: a", keys("make\n")+","+keys(""), content("New Terminal Output:\nexit code 1")), task,
				step("", `{"function_name":"mark_task_complete","arguments":{}}`, content("Are you sure?")),
			},
			"user agent shell:returned poll:returned finish:returned",
		},
		"mini-swe-agent": {
			[]string{
				task, step("", keys("a")+","+keys("b"), content(`{"returncode":1,"output":"x"}`)+","+content(`{"returncode":0,"output":""}`)),
				step("Done.", keys("touch a && echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"), content(`{"returncode":-1,"output":""}`)),
			},
			"user shell:failed(1) shell:ok agent shell:returned",
		},
		"openclaw": {
			[]string{
				task, step("", `{"tool_call_id":"a","function_name":"exec","arguments":{"command":"make"}}`, ""),
				`{"source":"agent","message":"boom","extra":{"openclaw_role":"toolResult","tool_call_id":"a","exec_exit_code":2}}`,
				`{"source":"agent","message":"","metrics":{"prompt_tokens":0},"extra":{"stop_reason":"stop"}}`,
			},
			"user shell:failed(2) | cut-off",
		},
		"claude-code": {
			[]string{
				task, step("Executed Bash a", `{"tool_call_id":"a","function_name":"Bash","arguments":{"command":"make"}}`, `{"source_call_id":"a","content":"[stderr]\nboom\n[exit_code] 2"}`),
				`{"source":"agent","message":"Inner.","extra":{"is_sidechain":true}}`, step("Executed the build, which failed.", "", ""),
			},
			"user shell:failed(2) agent",
		},
		"forge": {
			[]string{
				task, step("Initialize 12ab", "", ""), step("Create /a.py", "", ""),
				step("Execute [/bin/sh] make", `{"function_name":"execute_bash","arguments":{"command":"make"}}`, content("fine")),
				step("Update Todos\n[x] Write itDone.\n\nIt works.", "", ""), step("Finished 12ab", "", ""),
			},
			"user edit:returned shell:returned todo:returned agent | todo:completed",
		},
		"predev": {
			[]string{task, step("Using tool: return_result", `{"tool_name":"return_result","arguments":"{\"summary\":\"Done.\"}"}`, "")},
			"user finish:none agent",
		},
	} {
		t.Run(agent, func(t *testing.T) {
			document := fmt.Sprintf(`{"session_id":"s","agent":{"name":%q,"model_name":"m"},"steps":%s}`, agent, list(c.steps...))
			for _, input := range []string{document, `{"task_name":"t","trajectory":` + document + `,"reward":1}`} {
				got := parseWith(t, []byte(input), lastTurn)
				equal(t, []string{outline(got, true), string(got.Format), got.Session, got.Model}, []string{c.want, "atif", "s", "m"})
			}
		})
	}
}
