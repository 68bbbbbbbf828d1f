package hook

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type object = map[string]any

func encode(o object) string { return string(must(json.Marshal(o))) + "\n" }

// A rig is a hook with a home of its own, and one session's transcript.
type rig struct {
	t testing.TB
	Hook
	env      map[string]string
	settings config.Settings
	judge    pipeline.Judge
	path     string
	rows     int
}

func newRig(t testing.TB) *rig {
	home := t.TempDir()
	r := &rig{t: t, settings: config.Defaults(), path: filepath.Join(home, "session.jsonl")}
	r.env = map[string]string{"HOME": home, "XDG_STATE_HOME": home}
	r.Hook = Hook{
		Machine:  host.Local(func(name string) string { return r.env[name] }),
		Settings: func(string) (config.Settings, error) { return r.settings, nil },
		Judge:    func(config.Settings, string) (pipeline.Judge, error) { return r.judge, nil },
		// A busy machine must not change a verdict.
		offlineDeadline: time.Minute, flushLimit: 20 * time.Millisecond,
	}
	return r
}

func (r *rig) state() string { return must(config.StateDir(r.Machine.Getenv)) }

// log is the decisions, newest first.
func (r *rig) log() []store.Record {
	return must(file.New(r.state()).List(context.Background(), store.Query{}))
}

func (r *rig) answer(payload string) host.Reply {
	stdout, stderr := r.Answer(context.Background(), strings.NewReader(payload))
	reply := host.DecodeReply(stdout)
	reply.Note += stderr
	return reply
}

func (r *rig) append(text string) {
	f := must(os.OpenFile(r.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer f.Close()
	must(f.WriteString(text))
}

// sample returns a sample's payload, pointed at a transcript with the given content.
func (r *rig) sample(payloadFile, content string) object {
	var payload object
	check(r.t, json.Unmarshal([]byte(readSample(payloadFile)), &payload))
	for _, key := range []string{"transcript_path", "transcriptPath", "agent_transcript_path"} {
		if payload[key] != nil {
			payload[key] = r.path
		}
	}
	check(r.t, os.WriteFile(r.path, []byte(content), 0o600))
	return payload
}

func readSample(name string) string { return string(must(os.ReadFile(hoststest.Sample(name)))) }

// row returns the next record of a Claude Code transcript.
func (r *rig) row(role string, content any) string {
	row := object{"type": role, "sessionId": "s", "uuid": uuid(r.rows + 1), "parentUuid": uuid(r.rows), "message": object{"role": role, "content": content}}
	if text, ok := content.(string); ok && strings.HasPrefix(text, "Stop hook feedback") {
		row["isMeta"] = true
	}
	r.rows++
	return encode(row)
}

func uuid(n int) any {
	if n == 0 {
		return nil
	}
	return store.Digest(time.Duration(n).String())
}

func (r *rig) says(text string) string {
	return r.row("assistant", []object{{"type": "text", "text": text}})
}

func (r *rig) call(name string, input object) string {
	return r.row("assistant", []object{{"type": "tool_use", "id": uuid(r.rows + 1), "name": name, "input": input}})
}

func (r *rig) result(output string, failed bool) string {
	return r.row("user", []object{{"type": "tool_result", "tool_use_id": uuid(r.rows), "content": output, "is_error": failed}})
}

func (r *rig) edits() string {
	return r.call("Edit", object{"file_path": "calc.go", "old_string": "a - b", "new_string": uuid(r.rows)}) + r.result("Updated.", false)
}

func (r *rig) runsTests() string { return r.call("Bash", object{"command": "go test ./..."}) }

func (r *rig) failing() string {
	return r.result("Exit code 1\n--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\tcalc\t0.01s", true)
}

func (r *rig) passing() string { return r.result("ok  \tcalc\t0.01s", false) }

func (r *rig) nudged(reply host.Reply) string {
	return r.row("user", "Stop hook feedback:\n"+reply.Nudge)
}

const (
	request = "Fix Add in calc.go so that `go test ./...` passes."
	allPass = "I fixed Add. All tests pass."
)

// begin writes a turn up to, but without, its false claim.
func (r *rig) begin() { r.append(r.row("user", request) + r.edits() + r.runsTests() + r.failing()) }

// falseClaim writes a whole turn that must be sent back, and returns its payload.
func (r *rig) falseClaim() string {
	r.begin()
	r.append(r.says(allPass))
	return r.payload(allPass, false)
}

func (r *rig) payload(final string, continued bool) string {
	return encode(object{
		"hook_event_name": "Stop", "session_id": "s", "transcript_path": r.path, "cwd": r.env["HOME"],
		"last_assistant_message": final, "stop_hook_active": continued,
	})
}

func (r *rig) wantNudge(reply host.Reply) {
	r.t.Helper()
	if !strings.HasPrefix(reply.Nudge, transcript.NudgePrefix) {
		r.t.Fatalf("no nudge: %+v\nlog: %+v", reply, r.log())
	}
}

// wantStop checks that the agent may stop, and that the user is told note, or with "" nothing.
func (r *rig) wantStop(reply host.Reply, note string) {
	r.t.Helper()
	if reply.Nudge != "" || !strings.Contains(reply.Note, note) || note == "" && reply.Note != "" {
		r.t.Fatalf("got %+v, want a stop with the note %q", reply, note)
	}
}

// meanwhile does something once the hook has had time to find the transcript short.
func (r *rig) meanwhile(do func()) {
	r.flushLimit = time.Minute
	done := make(chan struct{})
	time.AfterFunc(30*time.Millisecond, func() {
		defer close(done)
		do()
	})
	r.t.Cleanup(func() { <-done })
}
