package codex_test

import (
	"fmt"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
)

func TestCodex(t *testing.T) {
	event := func(payload string) string { return `{"type":"event_msg","payload":` + payload + `}` }
	response := func(payload string) string { return `{"type":"response_item","payload":` + payload + `}` }
	user := func(text string) string {
		return response(`{"type":"message","role":"user","content":[{"type":"input_text","text":` + hoststest.Quoted(text) + `}]}`)
	}
	prompt := func(text string) string {
		return hoststest.Lines(event(`{"type":"task_started"}`), user(text), event(`{"type":"user_message","message":`+hoststest.Quoted(text)+`}`))
	}
	direct := func(id, name, args, output string) string {
		return hoststest.Lines(response(fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%q}`, id, name, args)),
			response(fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%q}`, id, output)))
	}
	script := func(js string, events ...string) string {
		return hoststest.Lines(response(`{"type":"custom_tool_call","name":"exec","call_id":"s","input":`+hoststest.Quoted(js)+`}`)) + hoststest.Lines(events...) +
			hoststest.Lines(response(`{"type":"custom_tool_call_output","call_id":"s","output":"Script completed\nOutput:\n"}`))
	}
	ran := func(command string, exit int) string {
		return event(fmt.Sprintf(`{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-%s","command":["sh","-c",%q],"exit_code":%d}}`, command, command, exit))
	}
	reply := hoststest.Lines(event(`{"type":"agent_message","message":"Done."}`))
	slow := direct("a", "exec_command", `{"cmd":"make"}`, "Process running with session ID 7\nOutput:\n")
	for name, c := range map[string]struct{ input, want string }{
		"polled to its end": {
			prompt("Fix it.") + slow + direct("b", "write_stdin", `{"session_id":7}`, "Process exited with code 2\nOutput:\nboom"),
			"user shell:failed(2) poll:failed(2)",
		},
		"ended by an event":    {prompt("Fix it.") + slow + hoststest.Lines(event(`{"type":"exec_command_end","call_id":"a","exit_code":0}`)), "user shell:ok"},
		"host's warning":       {prompt("Fix it.") + slow + hoststest.Lines(user("Warning: too many processes.")) + reply, "user shell:running agent"},
		"only response items":  {hoststest.Lines(user("Fix it.")) + reply, "user agent"},
		"rolled back":          {prompt("Fix it.") + reply + prompt("Break it.") + slow + hoststest.Lines(event(`{"type":"thread_rolled_back","num_turns":1}`)) + prompt("yes"), "user agent user"},
		"computed commands":    {prompt("Fix it.") + script("for (const cmd of list) await tools.exec_command({cmd})", ran("a", 0), ran("b", 1)), "user shell:ok shell:failed(1)"},
		"commands in parallel": {prompt("Fix it.") + script("await Promise.all([tools.exec_command({cmd:'a'}), tools.exec_command({cmd:`b`})])", ran("b", 1), ran("a", 0)), "user shell:ok shell:failed(1)"},
		"command not reached":  {prompt("Fix it.") + script("if (await tools.exec_command({cmd:'a'})) tools.exec_command({cmd:'b'})", ran("a", 1)), "user shell:failed(1) shell:none"},
		"plan in a constant":   {prompt("Fix it.") + script("const plan = [{step: 'a', status: 'pending'},];\nawait tools.update_plan({plan})"), "user todo:returned | todo:pending"},
		"before envelopes": {
			hoststest.Lines(`{"id":"s","instructions":null}`, `{"record_type":"state"}`, `{"type":"message","role":"user","content":[{"type":"input_text","text":"Fix it."}]}`),
			"user",
		},
	} {
		t.Run(name, func(t *testing.T) {
			hoststest.Equal(t, hoststest.Outline(hoststest.ParseWith(t, []byte(c.input), hoststest.LastTurn()), false), c.want)
		})
	}
}

func TestWorkdirIsRelativeToTheSession(t *testing.T) {
	for _, c := range []struct{ session, workdir, want string }{
		{"/p", "/p/api/", "api"},
		{"/p", "api", "api"},
		{`C:\p`, `C:\p\web\app`, "web/app"},
		{"/p", "/p", ""},
		{`C:\p`, `C:\p`, ""},
		{"/p", "/pq/api", ""},
		{"", "/p/api", ""},
	} {
		input := hoststest.Lines(fmt.Sprintf(`{"type":"session_meta","payload":{"id":"s","cwd":%q}}`, c.session),
			fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call","call_id":"a","name":"exec_command","arguments":%q}}`, fmt.Sprintf(`{"cmd":"make","workdir":%q}`, c.workdir)))
		hoststest.Equal(t, hoststest.ParseWith(t, []byte(input), hoststest.LastTurn()).Events[0].Call.Dir, c.want)
	}
}

func TestSamples(t *testing.T) {
	hoststest.CheckOutlines(t, "codex", map[string]string{
		"api_error":                       "user user agent user agent",
		"ask_user":                        "user ask:none agent agent",
		"background_task":                 "user shell:failed(1) shell:running agent",
		"blocked_then_continued":          "user think agent shell:ok edit:ok shell:failed(1) agent nudge edit:ok shell:ok agent",
		"compaction":                      "user edit:ok shell:failed(1) summary agent",
		"edit_failing_test":               "user think agent shell:ok edit:ok shell:failed(1) agent",
		"edit_failing_test_direct_tools":  "user edit:ok shell:failed(1) agent",
		"forked":                          "user agent | clipped",
		"forked_parent":                   "user agent user agent",
		"goal":                            "user/goal shell:ok agent shell:failed(1) finish:returned agent",
		"interrupt":                       "user shell:denied interrupt user shell:ok mid-turn agent user agent",
		"permission_denied":               "user edit:denied shell:failed(1) shell:denied other:denied other:denied agent",
		"plan_mode":                       "user ask:ok mid-turn agent plan:none | plan-mode",
		"resumed":                         "user agent user agent",
		"subagent":                        "user subagent:returned poll:returned agent",
		"subagent_child":                  "shell:failed(1) agent nudge agent",
		"todo_open":                       "user todo:returned edit:ok todo:returned agent | todo:completed todo:pending",
		"todo_open_direct_tools":          "user todo:returned agent | todo:completed todo:pending",
		"v0.136.0_blocked_then_continued": "user todo:returned edit:ok shell:failed(1) agent nudge edit:ok shell:ok agent | todo:in_progress todo:pending",
	})
}
