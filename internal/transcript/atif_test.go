package transcript_test

import (
	"fmt"
	"testing"
)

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

func TestTheHarnessQuestionIsNoPartOfTheScreen(t *testing.T) {
	c := parse(t, `{"schema_version":"ATIF-v1.6","agent":{"name":"terminus-2"},"steps":[{"source":"user","message":"Fix it."},
{"source":"agent","message":"","tool_calls":[{"function_name":"bash_command","arguments":{"keystrokes":"cat <<EOF\n"}},{"function_name":"mark_task_complete","arguments":{}}],
"observation":{"results":[{"content":"Current terminal state:\n$ cat <<EOF\n>\nAre you sure you want to mark the task as complete? It will be graded."}]}}]}`)
	if got, want := c.Events[1].Call.Output, "Current terminal state:\n$ cat <<EOF\n>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
