// Package audittest makes up a history of sessions, for tests, benchmarks and
// the screenshot in the docs.
package audittest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A History says how much to make up. The same History gives the same files.
type History struct {
	Sessions, Requests int
	// ReadBytes is the size of a file that the agent reads for each request.
	ReadBytes int
	// Prods is how often the user says "continue" after each request.
	Prods int
}

// Write puts the sessions in a new folder, in Claude Code's and Codex's formats.
func (h History) Write(t testing.TB) (dir string) {
	dir = t.TempDir()
	random := rand.New(rand.NewPCG(7, 7))
	pick := func(from ...string) string { return from[min(random.IntN(len(from)), random.IntN(len(from)+2))] }
	for i := range h.Sessions {
		s := &session{
			id: fmt.Sprintf("session-%03d", i), codex: random.IntN(3) == 0,
			dir:   "/home/dev/" + pick("ledger", "storefront", "courier"),
			model: pick("example-large", "example-small", "example-mini"),
			now:   time.Date(2026, 9, 28, 9, 0, 0, 0, time.UTC).Add(time.Duration(i*8*7*24/h.Sessions) * time.Hour),
		}
		for range h.Requests {
			steps := draw(random, stories(pick("invoice", "refund", "basket", "shipment", "payout", "coupon")))
			s.add(steps[0])
			if h.ReadBytes > 0 {
				s.add(step{command: "cat main.go", output: strings.Repeat("\tfmt.Println(\"one line of code\")\n", h.ReadBytes/33)})
			}
			for _, step := range steps[1:] {
				s.add(step)
			}
			for n := range h.Prods {
				s.add(step{user: "continue"})
				s.add(step{edit: fmt.Sprintf("part%d.go", n)})
				s.add(step{command: "go test ./...", output: "ok  \tapp\t0.212s"})
				s.add(step{agent: fmt.Sprintf("Part %d is in place, and the tests pass.", n)})
			}
		}
		if err := os.WriteFile(filepath.Join(dir, s.id+".jsonl"), s.lines.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func draw(random *rand.Rand, from []story) []step {
	total := 0
	for _, s := range from {
		total += s.weight
	}
	n := random.IntN(total)
	for n >= from[0].weight {
		n, from = n-from[0].weight, from[1:]
	}
	return from[0].steps
}

type object = map[string]any

type session struct {
	id, dir, model string
	codex          bool
	now            time.Time
	count          int
	lines          bytes.Buffer
}

func (s *session) write(record object) {
	s.count++
	s.now = s.now.Add(7 * time.Second)
	record["timestamp"] = s.now
	_ = json.NewEncoder(&s.lines).Encode(record) // plain values always encode
}

func (s *session) add(next step) {
	if s.codex {
		s.addCodex(next)
	} else {
		s.addClaude(next)
	}
}

func (s *session) addClaude(next step) {
	write := func(role string, content any, stopReason string) {
		record := object{"type": role, "uuid": fmt.Sprint(s.id, "-", s.count), "parentUuid": nil, "sessionId": s.id, "cwd": s.dir}
		if s.count > 0 {
			record["parentUuid"] = fmt.Sprint(s.id, "-", s.count-1)
		}
		record["message"] = object{"role": role, "content": content}
		if role == "assistant" {
			record["message"] = object{"role": role, "content": content, "id": fmt.Sprint("msg_", s.count), "model": s.model, "stop_reason": stopReason}
		}
		s.write(record)
	}
	call := func(name string, input object, output string) {
		id := fmt.Sprint("toolu_", s.count)
		write("assistant", []object{{"type": "tool_use", "id": id, "name": name, "input": input}}, "tool_use")
		write("user", []object{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": next.fails}}, "")
	}
	switch {
	case next.user != "":
		write("user", next.user, "")
	case next.agent != "":
		write("assistant", []object{{"type": "text", "text": next.agent}}, "end_turn")
	case next.edit != "":
		call("Write", object{"file_path": s.dir + "/" + next.edit, "content": "package app\n"}, "The file has been updated successfully.")
	case next.fails:
		call("Bash", object{"command": next.command}, "Exit code 1\n"+next.output)
	default:
		call("Bash", object{"command": next.command}, next.output)
	}
}

func (s *session) addCodex(next step) {
	write := func(kind string, payload object) { s.write(object{"type": kind, "payload": payload}) }
	if s.count == 0 {
		write("session_meta", object{"id": s.id, "cwd": s.dir, "source": "cli"})
	}
	id := fmt.Sprint("call_", s.count)
	switch {
	case next.user != "":
		write("event_msg", object{"type": "task_started"})
		write("turn_context", object{"cwd": s.dir, "model": s.model})
		write("response_item", object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": next.user}}})
		write("event_msg", object{"type": "user_message", "message": next.user})
	case next.agent != "":
		write("response_item", object{"type": "message", "role": "assistant", "phase": "final_answer", "content": []object{{"type": "output_text", "text": next.agent}}})
		write("event_msg", object{"type": "task_complete"})
	case next.edit != "":
		write("response_item", object{"type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": "*** Begin Patch\n*** Add File: " + next.edit + "\n+package app\n*** End Patch\n"})
		write("response_item", object{"type": "custom_tool_call_output", "call_id": id, "output": "Exit code: 0\nOutput:\nSuccess. Updated the following files:\nA " + next.edit})
	default:
		code := map[bool]int{true: 1}[next.fails]
		write("response_item", object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": fmt.Sprintf(`{"cmd": %q}`, next.command)})
		write("response_item", object{"type": "function_call_output", "call_id": id, "output": fmt.Sprintf("Wall time: 1 seconds\nProcess exited with code %d\nOutput:\n%s", code, next.output)})
	}
}
