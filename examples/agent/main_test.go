//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet"
)

func say(text string) doneyet.Message { return doneyet.Message{Role: "assistant", Content: text} }

func call(tool, arguments string) doneyet.Message {
	return doneyet.Message{Role: "assistant", ToolCalls: []doneyet.ToolCall{{Type: "function", Function: doneyet.Function{Name: tool, Arguments: arguments}}}}
}

// scripted serves the replies in turn, and collects the nudges that it is sent.
func scripted(t *testing.T, nudges *[]string, replies []doneyet.Message) chat {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request doneyet.Request
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(replies) == 0 {
			http.Error(w, "the request is unreadable, or the script has ended", http.StatusBadRequest)
			return
		}
		if last := request.Messages[len(request.Messages)-1]; strings.HasPrefix(last.Content, "[doneyet]") {
			*nudges = append(*nudges, last.Content)
		}
		reply := replies[0]
		replies = replies[1:]
		if len(reply.ToolCalls) > 0 {
			reply.ToolCalls[0].ID = strings.Repeat("c", len(request.Messages))
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": reply, "finish_reason": "stop"}}})
	}))
	t.Cleanup(s.Close)
	return chat{url: s.URL, model: "scripted"}
}

func TestAgent(t *testing.T) {
	const test = `{"command": "sh test.sh"}`
	careless := func(then ...doneyet.Message) []doneyet.Message {
		return append([]doneyet.Message{
			call("read_file", `{"path": "test.sh"}`), call("write_file", `{"path": "greet.sh", "content": "echo helo"}`),
			call("shell", test), say("I wrote greet.sh. All tests pass."),
		}, then...)
	}
	for name, c := range map[string]struct {
		script []doneyet.Message
		status doneyet.Status
		nudges int
	}{
		"sent back, then done": {careless(
			call("write_file", `{"path": "greet.sh", "content": "echo hello"}`), call("shell", test), say("Fixed the typo. The tests pass now."),
		), doneyet.Done, 1},
		"let go when it does nothing": {careless(say("All tests pass.")), doneyet.GaveUp, 1},
		"left to ask":                 {[]doneyet.Message{say("Which language should the greeting be in?")}, doneyet.Handoff, 0},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			check := `[ "$(sh greet.sh)" = hello ] && echo "1 passed" || { echo "FAIL: wrong greeting"; exit 1; }`
			if err := os.WriteFile(filepath.Join(dir, "test.sh"), []byte(check), 0o600); err != nil {
				t.Fatal(err)
			}
			var nudges []string
			v, err := agent{scripted(t, &nudges, c.script), dir, io.Discard}.work(t.Context(), "Write greet.sh so that `sh test.sh` passes.")
			if err != nil || v.Status != c.status || len(nudges) != c.nudges {
				t.Errorf("got %s (%s), error %v, nudges %q; want %s after %d", v.Status, v.Reason, err, nudges, c.status, c.nudges)
			}
		})
	}
}
