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
	equal(t, outline(read("claude-code/compaction"), false), "user think agent look:ok edit:ok shell:failed(1) agent summary user agent")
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
