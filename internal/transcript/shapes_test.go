package transcript_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Each file is the same conversation, written or validated by the SDK that it is named for.
func TestEverySDKReadsTheSame(t *testing.T) {
	files, _ := filepath.Glob("testdata/sdk/*.json")
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			c := parse(t, string(data))
			if shape := outline(c, false); shape != "user think shell:returned agent" || c.Unread != nil {
				t.Fatalf("reads as %q, without %q", shape, c.Unread)
			}
			call := calls(c)[0]
			got := []string{texts(c, transcript.User)[0], texts(c, transcript.Thinking)[0], call.Command, call.Output, texts(c, transcript.Agent)[0]}
			equal(t, got, []string{"Fix it.", "Hm.", "pytest", "1 failed", "Done."})
		})
	}
}

func TestOutcomesInEachSpelling(t *testing.T) {
	const vercel = `{"role":"assistant","parts":[{"type":"tool-runCommand","toolCallId":"1","input":{"command":"ls"},`
	const pydantic = `{"kind":"response","parts":[{"part_kind":"tool-call","tool_name":"bash","args":{"command":"ls"},"tool_call_id":"1"}]},`
	const approval = `{"type":"mcp_approval_request","id":"a","name":"drop"}`
	for messages, want := range map[string]string{
		vercel + `"state":"output-error","errorText":"no"}]}`: "shell:failed",
		vercel + `"state":"output-denied"}]}`:                 "shell:denied",
		vercel + `"state":"input-available"}]}`:               "shell:none",
		vercel + `"state":"approval-requested"}]}`:            "ask:none",
		pydantic + `{"kind":"request","parts":[{"part_kind":"retry-prompt","tool_name":"bash","tool_call_id":"1"}]}`:      "shell:failed",
		pydantic + `{"kind":"request","parts":[{"part_kind":"tool-return","outcome":"denied","tool_call_id":"1"}]}`:       "shell:denied",
		approval + `,{"type":"mcp_approval_response","approval_request_id":"a","approve":true}`:                           "ask:ok",
		exchange("bash", `{"command":"ls"}`, `{"result":{"stdout":"","exit_code":2}}`):                                    "shell:failed(2)",
		exchange("refund", `{}`, `{"content":[{"type":"text","text":"no"}],"isError":true}`):                              "other:failed",
		`{"role":"model","parts":[{"executableCode":{"code":"x"}},{"codeExecutionResult":{"outcome":"OUTCOME_FAILED"}}]}`: "other:failed",
		`{"role":"model","parts":[{"text":"","functionCall":{"name":"refund"}}]}`:                                         "other:none",
		`{"type":"ai","content":"Ok.","invalid_tool_calls":[{"name":"bash"}]}`:                                            "agent | malformed",

		`{"type":"shell_call","call_id":"1","action":{"commands":["a","b","c"]}},{"type":"shell_call_output","call_id":"1","output":[` +
			`{"stdout":"","outcome":{"exit_code":1}},{"stdout":"","outcome":{"exit_code":0}},{"stdout":"","outcome":{"type":"timeout"}}]}`: "shell:failed(1) shell:ok shell:failed(124)",
	} {
		if got := outline(parse(t, list(message("user", "Go."), messages)), false); got != "user "+want {
			t.Errorf("%s reads as %q, want %q", messages, got, want)
		}
	}
}

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	ask, reply := message("user", "Go."), message("assistant", "Done.")
	const prompt, answer = `{"type":"user","uuid":"1","sessionId":"s","message":{"role":"user","content":"Go."}}` + "\n",
		`{"type":"assistant","uuid":"2","sessionId":"s","message":{"role":"assistant","content":"Done."}}` + "\n"
	for text, want := range map[string][]string{
		list(ask, `{"role":"assistant","content":[{"type":"robot_move"},{"robotStop":{}},{"type":"image"}]}`, reply):            {"robot_move", "robotstop"},
		list(ask, `{"role":"assistant","content":"","used_tools":[{}]}`, reply):                                                 {"used_tools"},
		list(ask, `{"role":"assistant","content":[{"type":"robot_says","text":"Done."}]}`):                                      {"robot_says"},
		list(ask, `{"type":"function_call","name":"a"},{"type":"function_call_output","output":[{"type":"robot_log"}]}`, reply): {"robot_log"},
		list(ask, `{"type":"robot_call"}`, reply):                                                                               {"robot_call"},
		list(ask, `{"role":"tool","tool_call_id":"1","content":"1 failed"}`, reply):                                             {"a tool's result with no call"},
		list(ask, `{"type":"robot_call"}`, reply, ask, reply):                                                                   nil, // in an earlier objective
		prompt + `{"type":"user","mess` + "\n" + answer:                                                                         {"a broken line"},
		prompt + "warning: low on disk\n" + `{"type":"new-bookkeeping"}` + "\n" + answer:                                        nil,
		prompt + `{"type":"remote_tool_call"}` + "\n" + answer:                                                                  {"remote_tool_call"},
	} {
		equal(t, parseWith(t, []byte(text), lastTurn).Unread, want)
	}
}

func TestToolRoles(t *testing.T) {
	request := `{"messages":` + list(message("user", "Go.")) + `,"tool_roles":`
	equal(t, parse(t, request+`{"gate":"Check"}}`).ToolRoles, transcript.Roles{"gate": transcript.Checks})
	for _, bad := range []string{`{"gate":"verify"}}`, `{"gate":1}}`, `["gate"]}`} {
		if _, err := transcript.Parse(t.Context(), []byte(request+bad), transcript.Options{}); err == nil {
			t.Errorf("accepted %s", bad)
		}
	}
}
