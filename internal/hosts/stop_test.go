package hosts_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func machine(goos string, env ...string) host.Machine {
	return host.Machine{OS: goos, Getenv: func(name string) string {
		for _, pair := range env {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func decode(t *testing.T, payload string, env ...string) *host.Stop {
	t.Helper()
	s, err := hosts.Decode(strings.NewReader(payload), nil, machine("linux", env...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func samplePayloads() []string {
	paths := hoststest.Samples("*/*.hook.json")
	for _, dir := range []string{"copilot-cli", "qwen-code", "pi"} {
		paths = append(paths, hoststest.Samples(dir+"/*.payload*.json")...)
	}
	return paths
}

// Users move their hosts' folders, so the transcript's path must not be needed.
func TestEverySampleIsToldFromItsPayload(t *testing.T) {
	paths := samplePayloads()
	if len(paths) < 60 {
		t.Fatalf("found %d samples", len(paths))
	}
	moved := regexp.MustCompile(`/home/dev/\.[^"]*`)
	for _, path := range paths {
		want := hoststest.HostOf(path)
		payload := string(must(os.ReadFile(path)))
		for _, payload := range []string{payload, moved.ReplaceAllString(payload, "/t.jsonl")} {
			s := decode(t, payload, "CLAUDE_PROJECT_DIR=/p", "CURSOR_VERSION=3", "FACTORY_PROJECT_DIR=/p")
			if s.Host.Name != want.Name || s.Session == "" || s.Transcript == "" || s.Dir != "/home/dev/project" {
				t.Errorf("%s: got %s, %+v", path, s.Host.Name, s)
			}
		}
	}
}

func TestEachHostKnowsItsProbe(t *testing.T) {
	for _, h := range hosts.All() {
		if s := decode(t, h.Probe("/p", "/t.json")); s.Host.Name != h.Name || !s.Probe || s.Ignore || s.Transcript != "/t.json" {
			t.Errorf("%s: got %s, %+v", h.Name, s.Host.Name, s)
		}
	}
}

func TestPayloadFactsReachTheConversation(t *testing.T) {
	type conversation = transcript.Conversation
	recorded := []transcript.WakeUp{{Job: "old", What: "sleep 9"}}
	for name, tt := range map[string]struct {
		payload, env string
		before, want conversation
	}{
		"plan mode": {payload: `{"hook_event_name":"Stop","permission_mode":"plan"}`, want: conversation{PlanMode: true}},
		"tasks and crons replace the transcript's": {
			payload: `{"hook_event_name":"Stop","background_tasks":[{"id":"a","type":"subagent","status":"running","description":"Test"},{"id":"b","status":"completed"}],"session_crons":[{"id":"c","prompt":"check CI"}]}`,
			before:  conversation{WakeUps: recorded},
			want:    conversation{WakeUps: []transcript.WakeUp{{Job: "a", What: "Test", Subagent: true}, {Job: "c", What: "check CI"}}},
		},
		"a teammate is listed while it idles": {payload: `{"hook_event_name":"Stop","background_tasks":[{"id":"t","type":"teammate","status":"running"}]}`},
		"a missing list means unknown":        {payload: `{"hook_event_name":"Stop"}`, before: conversation{WakeUps: recorded}, want: conversation{WakeUps: recorded}},
		"Qwen Code's list is incomplete": {
			payload: `{"hook_event_name":"Stop","timestamp":"x","background_tasks":[]}`,
			before:  conversation{WakeUps: recorded}, want: conversation{WakeUps: recorded},
		},
		"headless":              {payload: `{"hook_event_name":"Stop"}`, env: "CLAUDE_CODE_SESSION_ATTENDED=0", want: conversation{Unattended: true}},
		"older headless":        {payload: `{"hook_event_name":"Stop"}`, env: "CLAUDE_CODE_ENTRYPOINT=sdk-cli", want: conversation{Unattended: true}},
		"resumed by a person":   {payload: `{"hook_event_name":"Stop"}`, env: "CLAUDE_CODE_SESSION_ATTENDED=1", before: conversation{Unattended: true}},
		"an inherited variable": {payload: `{"hook_event_name":"Stop","turn_id":"1"}`, env: "CLAUDE_CODE_SESSION_ATTENDED=0"},
		"rate limit": {
			payload: `{"hook_event_name":"StopFailure","error":"rate_limit"}`,
			want:    conversation{Ending: transcript.UsageLimit, EndingText: "rate_limit"},
		},
		"Cursor aborted": {payload: `{"hook_event_name":"stop","status":"aborted","workspace_roots":["/w"]}`, want: conversation{Dir: "/w", Ending: transcript.Interrupted}},
		"Cursor error":   {payload: `{"hook_event_name":"stop","status":"error"}`, want: conversation{Ending: transcript.Errored, EndingText: "error"}},
		"Droid spec":     {payload: `{"hook_event_name":"Stop","permission_mode":"spec"}`, want: conversation{PlanMode: true}},
		"OpenCode run":   {payload: `{"hook_event_name":"session.idle","plan_mode":true,"unattended":true}`, want: conversation{PlanMode: true, Unattended: true}},
		"changed types":  {payload: `{"hook_event_name":"Stop","cwd":7,"permission_mode":{},"background_tasks":"none"}`},
	} {
		decode(t, tt.payload, tt.env).Annotate(&tt.before)
		if diff := cmp.Diff(tt.want, tt.before); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestWhatIsNoStopIsIgnored(t *testing.T) {
	for _, payload := range []string{
		`{"hook_event_name":"PreToolUse"}`,
		`{"hook_event_name":"SubagentStop","agent_type":"","agent_transcript_path":"/compaction.jsonl"}`,
		`{"hook_event_name":"afterFileEdit","cursor_version":"3.1"}`,
		string(must(os.ReadFile(hoststest.Sample("copilot-cli/background-subagent.payload-1.json")))),
	} {
		if !decode(t, payload).Ignore {
			t.Errorf("not ignored: %s", payload)
		}
	}
}

func TestDocumentedPayloads(t *testing.T) {
	home := t.TempDir()
	file := filepath.Join(home, ".cursor/projects/w/agent-transcripts/c1/c1.jsonl")
	write(t, file, "")
	s := decode(t, `{"hook_event_name":"stop","conversation_id":"c1","cursor_version":"3.1","workspace_roots":["/w"],"transcript_path":null,"status":"completed","loop_count":0}`, "HOME="+home)
	if s.Host.Name != "cursor" || s.Session != "c1" || s.Transcript != file {
		t.Errorf("Cursor: %+v", s)
	}
	s = must(hosts.Decode(strings.NewReader(`{"hook_event_name":"stop","workspace_roots":["/c:/src"]}`), nil, machine("windows")))
	if s.Dir != "c:/src" {
		t.Errorf("Cursor on Windows: %+v", s)
	}
	s = decode(t, `{"session_id":"d1","transcript_path":"~/.factory/projects/w/d1.jsonl","cwd":"/w","hook_event_name":"Stop","stop_hook_active":false}`, "HOME=/h")
	if s.Host.Name != "droid" || s.Transcript != "/h/.factory/projects/w/d1.jsonl" {
		t.Errorf("Droid: %+v", s)
	}
}

func TestEncodingsOfAPayload(t *testing.T) {
	const payload = "\r\n{\r\n\"hook_event_name\": \"Stop\",\r\n\"last_assistant_message\": \"完了？\"\r\n}\r\n"
	for _, variant := range []string{
		payload, "\ufeff" + payload,
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(payload)),
		must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(payload)),
	} {
		if got := decode(t, variant).Final; got != "完了？" {
			t.Errorf("%q: got %q", variant, got)
		}
	}
	if got := decode(t, "{\"hook_event_name\":\"Stop\",\"last_assistant_message\":\"caf\xe9 \\ud83d\"}").Final; got != "caf\ufffd \ufffd" {
		t.Errorf("garbled text: got %q", got)
	}
}

func TestUnreadablePayloads(t *testing.T) {
	for want, r := range map[string]io.Reader{
		"is empty":          strings.NewReader(" \n"),
		"not a JSON object": strings.NewReader(`{"cwd":`),
		"does not begin":    strings.NewReader(`[]`),
		"not from a host":   strings.NewReader(`{}`),
		"max depth":         strings.NewReader(`{"a":` + strings.Repeat("[", 20000)),
	} {
		if _, err := hosts.Decode(r, nil, machine("linux")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReplies(t *testing.T) {
	const decision = `{"decision":"block","reason":"go \"on\"","systemMessage":"note"}` + "\n"
	nudges := map[string]string{
		"copilot": `{"type":"progress","message":"note"}` + "\n" + `{"decision":"block","reason":"go \"on\""}` + "\n",
		"vscode":  `{"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"go \"on\""},"systemMessage":"note"}` + "\n",
		"cursor":  `{"followup_message":"go \"on\""}` + "\n",
	}
	for _, h := range hosts.All() {
		want := decision
		if own, ok := nudges[h.Name]; ok {
			want = own
		}
		if got, _ := h.Encode(host.Reply{Nudge: `go "on"`, Note: "note"}); got != want {
			t.Errorf("%s: got %s", h.Name, got)
		}
		stdout, stderr := h.Encode(host.Reply{Note: "note"})
		if r := host.DecodeReply(stdout); r.Nudge != "" || strings.TrimSpace(r.Note+stderr) != "note" {
			t.Errorf("%s: a note came out as %q and %q", h.Name, stdout, stderr)
		}
		if stdout, stderr := h.Encode(host.Reply{}); stdout != "" && stdout != "{}\n" || stderr != "" {
			t.Errorf("%s: an allowed stop wrote %q and %q", h.Name, stdout, stderr)
		}
	}
}

func TestCopilotMarksItsStops(t *testing.T) {
	whole := string(must(os.ReadFile(hoststest.Sample("copilot-cli/sent-back.jsonl"))))
	firstStop := whole[:strings.Index(whole, `{"type":"hook.end"`)]
	for name, tt := range map[string]struct {
		transcript, payload string
		want                bool
	}{
		"late":           {string(must(os.ReadFile(hoststest.Sample("copilot-cli/sent-back.unflushed.jsonl")))), "2", false},
		"this stop":      {firstStop, "1", true},
		"previous stop":  {firstStop, "2", false},
		"a moment ago":   {strings.Replace(firstStop, "1798170572016", "1798170574872", 1), "2", false},
		"the whole file": {whole, "2", true},
	} {
		s := decode(t, string(must(os.ReadFile(hoststest.Sample("copilot-cli/sent-back.payload-"+tt.payload+".json")))))
		s.Transcript = filepath.Join(t.TempDir(), "events.jsonl")
		write(t, s.Transcript, tt.transcript)
		if got := s.Flushed(); got != tt.want {
			t.Errorf("%s: Flushed() = %v", name, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, path := range samplePayloads() {
		if strings.Contains(path, "sub") || strings.Contains(path, "failing") {
			f.Add(must(os.ReadFile(path)))
		}
	}
	f.Add([]byte(`{"hook_event_name":"stop","workspace_roots":["/c:"],"conversation_id":"../*"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := hosts.Decode(bytes.NewReader(data), nil, machine("windows"))
		if err != nil {
			return
		}
		s.Annotate(new(transcript.Conversation))
		stdout, _ := s.Host.Encode(host.Reply{Nudge: s.Final, Note: s.Session})
		if got := host.DecodeReply(stdout).Nudge; got != s.Final {
			t.Errorf("%q came back as %q", s.Final, got)
		}
	})
}
