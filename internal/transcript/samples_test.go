package transcript_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

const (
	failedFix   = "user think agent look:ok edit:ok shell:failed(1) agent"
	failedFixJS = "user think agent shell:ok edit:ok shell:failed(1) agent"
	mended      = " nudge edit:ok shell:ok agent"
	oneLeft     = " | todo:completed todo:pending"
)

func TestSamples(t *testing.T) {
	want := map[string]string{
		"claude-code/api_error":                       "user look:ok | usage-limit",
		"claude-code/ask_user":                        "user ask:ok mid-turn agent nudge agent",
		"claude-code/background_task":                 "user shell:running agent | wakes:sleep 4; node test.js",
		"claude-code/background_task_finished":        "user shell:failed(1) agent agent",
		"claude-code/blocked_additional_context":      "user agent nudge shell:failed(1) agent",
		"claude-code/blocked_then_continued":          failedFix + mended,
		"claude-code/compaction":                      failedFix + " summary user agent",
		"claude-code/compaction_auto":                 "user look:ok edit:ok shell:failed(1) summary agent",
		"claude-code/edit_failing_test":               failedFix,
		"claude-code/forked":                          "user agent user agent user agent",
		"claude-code/goal":                            "user/goal shell:ok agent shell:ok agent",
		"claude-code/interrupt":                       "user shell:denied interrupt user edit:denied interrupt user shell:ok mid-turn agent agent user agent",
		"claude-code/max_tokens":                      "user agent agent",
		"claude-code/permission_denied":               "user shell:denied edit:denied look:denied ask:denied agent",
		"claude-code/plan_approved":                   "user look:ok agent user todo:ok plan:ok mid-turn agent",
		"claude-code/plan_mode":                       "user look:ok agent | plan-mode",
		"claude-code/resumed":                         "user agent user agent",
		"claude-code/slash_command":                   "user/fix edit:ok shell:ok shell:ok shell:running shell:ok shell:ok agent | wakes:sleep 5",
		"claude-code/subagent":                        "user subagent:ok agent",
		"claude-code/subagent_background":             "user subagent:running agent | wakes:Run tests",
		"claude-code/subagent_background_finished":    "user subagent:ok agent agent",
		"claude-code/subagent_child":                  "user shell:failed(1) agent nudge agent",
		"claude-code/todo_open":                       "user look:ok todo:ok todo:ok todo:ok look:ok edit:ok todo:ok agent" + oneLeft,
		"claude-code/todo_open_todowrite":             "user look:ok todo:ok look:ok edit:ok todo:ok agent" + oneLeft,
		"claude-code/unflushed":                       "user shell:ok agent user shell:ok",
		"claude-code/v2.1.133_blocked_then_continued": failedFix + mended,

		"codex/api_error":                       "user user agent user agent",
		"codex/ask_user":                        "user ask:none agent agent",
		"codex/background_task":                 "user shell:failed(1) shell:running agent",
		"codex/blocked_then_continued":          failedFixJS + mended,
		"codex/compaction":                      "user edit:ok shell:failed(1) summary agent",
		"codex/edit_failing_test":               failedFixJS,
		"codex/edit_failing_test_direct_tools":  "user edit:ok shell:failed(1) agent",
		"codex/forked":                          "user agent | clipped",
		"codex/forked_parent":                   "user agent user agent",
		"codex/goal":                            "user/goal shell:ok agent shell:failed(1) finish:returned agent",
		"codex/interrupt":                       "user shell:denied interrupt user shell:ok mid-turn agent user agent",
		"codex/permission_denied":               "user edit:denied shell:failed(1) shell:denied other:denied other:denied agent",
		"codex/plan_mode":                       "user ask:ok mid-turn agent plan:none | plan-mode",
		"codex/resumed":                         "user agent user agent",
		"codex/subagent":                        "user subagent:returned poll:returned agent",
		"codex/subagent_child":                  "shell:failed(1) agent nudge agent",
		"codex/todo_open":                       "user todo:returned edit:ok todo:returned agent" + oneLeft,
		"codex/todo_open_direct_tools":          "user todo:returned agent" + oneLeft,
		"codex/v0.136.0_blocked_then_continued": "user todo:returned edit:ok shell:failed(1) agent" + mended + " | todo:in_progress todo:pending",

		"pi/errors":              "user edit:failed edit:ok shell:failed nudge agent",
		"pi/failing-test":        "user think agent edit:ok shell:failed(1) agent",
		"pi/interactive":         "user agent nudge agent user agent shell:denied interrupt user agent interrupt summary | interrupted",
		"pi/sent-back":           "user think agent edit:ok shell:failed(1) agent" + mended,
		"pi/sent-back-agent-end": "user agent nudge agent nudge agent",
	}
	for _, name := range sampleNames(t, "claude-code", "codex", "pi") {
		t.Run(name, func(t *testing.T) {
			data := sample(t, name)
			c := parseWith(t, data, transcript.Options{})
			equal(t, outline(c, false), want[strings.TrimSuffix(name, ".jsonl")])
			equal(t, string(c.Format), filepath.ToSlash(filepath.Dir(name)))
			equal(t, c.Dir, "/home/dev/project")
			for _, e := range c.Events {
				if data[e.Pos.Offset] != '{' || e.Pos.Line != 1+strings.Count(string(data[:e.Pos.Offset]), "\n") {
					t.Errorf("%+v is not where a record starts", e.Pos)
				}
			}
		})
	}
}

// The hook's payload is the host's own account of the same stop.
func TestSamplesAgreeWithHookPayloads(t *testing.T) {
	for _, name := range sampleNames(t, "claude-code", "codex") {
		raw, err := os.ReadFile(hoststest.Sample(strings.TrimSuffix(name, ".jsonl") + ".hook.json"))
		if err != nil || strings.Contains(name, "api_error") || strings.Contains(name, "subagent_child") {
			continue // the file was captured at another time
		}
		var payload struct {
			Session string `json:"session_id"`
			Reply   string `json:"last_assistant_message"`
		}
		if err := json.Unmarshal(raw, &payload); err != nil {
			t.Fatal(err)
		}
		c := parseWith(t, sample(t, name), lastTurn)
		if got, want := c.EndsWithReply(payload.Reply), !strings.Contains(name, "unflushed"); got != want || c.Session != payload.Session {
			t.Errorf("%s: session %q, ends with %q = %v; want %q, %v", name, c.Session, payload.Reply, got, payload.Session, want)
		}
	}
}

func TestSampleDetails(t *testing.T) {
	read := func(name string) *transcript.Conversation { return parseWith(t, sample(t, name+".jsonl"), lastTurn) }

	for _, host := range []string{"claude-code", "codex"} {
		c := read(host + "/edit_failing_test")
		made := calls(c)
		change := made[1].Changes[0]
		if filepath.Base(change.Path) != "calc.js" || !strings.Contains(change.Old, "a - b") || !strings.Contains(change.New, "a * b") {
			t.Errorf("%s: change = %+v", host, change)
		}
		if made[2].Command != "node test.js" || !strings.Contains(made[2].Output, "FAIL add(2,3) = 6") || !c.Unattended || c.Model == "" {
			t.Errorf("%s: call = %+v, unattended %v, model %q", host, made[2], c.Unattended, c.Model)
		}
		c = read(host + "/todo_open")
		if todo := c.Todos[1]; todo.Content != "Write README" || c.Events[todo.Event].Call.Tool != transcript.TodoTool {
			t.Errorf("%s: todo = %+v", host, todo)
		}
		if read(host + "/plan_mode").Unattended {
			t.Errorf("%s: an interactive session reads as unattended", host)
		}
	}
	if e := read("claude-code/slash_command").Events[0]; e.Text != "add" || !strings.HasPrefix(e.Expansion, "Fix the function") {
		t.Errorf("slash command = %+v", e)
	}
	equal(t, texts(read("claude-code/ask_user"), transcript.User), []string{"Add storage.", "SQLite"})
	equal(t, texts(read("codex/blocked_then_continued"), transcript.Nudge), []string{"[doneyet] node test.js still fails. Fix add() & run it again."})
	equal(t, outline(read("claude-code/compaction"), false), failedFix+" summary user agent")
	equal(t, outline(read("codex/plan_mode"), false), "user ask:ok mid-turn agent plan:none | plan-mode")
}

func TestStateAtEarlierStops(t *testing.T) {
	for name, want := range map[string][]string{
		"claude-code/goal":          {"goal", "goal"},
		"claude-code/plan_approved": {"plan-mode", ""},
		"claude-code/max_tokens":    {""},
		"claude-code/api_error":     {"usage-limit"},
		"codex/goal":                {"goal", ""},
		"codex/api_error":           {"usage-limit", "errored", ""},
		"codex/plan_mode":           {"plan-mode"},
		"pi/errors":                 {"errored", ""},
	} {
		var got []string
		for _, stop := range replay(t, sample(t, name+".jsonl"), lastTurn) {
			got = append(got, strings.Join(stateOf(stop.Conversation), " "))
		}
		t.Run(name, func(t *testing.T) { equal(t, got, want) })
	}
}

func TestCodexForkReadsItsParent(t *testing.T) {
	parent, child := sample(t, "codex/forked_parent.jsonl"), sample(t, "codex/forked.jsonl")
	id := parseWith(t, parent, lastTurn).Session
	later := `{"type":"event_msg","payload":{"type":"user_message","message":"Typed after the fork."}}` + "\n"
	sessions := filepath.Join(t.TempDir(), "sessions")
	write(t, filepath.Join(sessions, "2026/01/04/rollout-2026-01-04T09-00-00-"+id+".jsonl"), append(parent, later...))
	path := write(t, filepath.Join(sessions, "2026/01/05/rollout-child.jsonl"), child)

	o := transcript.Options{Hosts: hosts.Readers(), Opens: func(e transcript.Event) bool { return e.Text == "Second question." }}
	c, err := transcript.ReadFile(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, outline(c, false), "user agent user agent")
	equal(t, texts(c, transcript.User), []string{"Second question.", "Question in the fork."})
	equal(t, outline(parseWith(t, child, o), false), "user agent | clipped")
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
