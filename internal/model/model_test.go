package model

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func TestOpen(t *testing.T) {
	for _, spec := range []string{"", "off", " OFF "} {
		if m := mustOpen(t, spec, nil); m != nil {
			t.Errorf("%q opened %v", spec, m)
		}
	}
	for _, spec := range []string{"gpt-6", "openai:", "exec: ", "cli:cursor", "bedrock:x", "off:x"} {
		_, err := Open(spec, func(string) string { return "" })
		wantError(t, err, "unknown model", "cli:claude")
	}
	_, err := Open("openai:m", func(string) string { return "me:hunter2@gateway" })
	wantError(t, err, "OPENAI_BASE_URL", "!hunter2")
}

// Nothing is asked here: the addresses are only read.
func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		spec, variable, value, want string
		needsKey                    bool
	}{
		{"anthropic:m", "", "", "https://api.anthropic.com/v1/messages", true},
		{"anthropic:m", "ANTHROPIC_BASE_URL", "https://gw.example/a/v1/", "https://gw.example/a/v1/messages", false},
		{"openai:m", "", "", "https://api.openai.com/v1/chat/completions", true},
		{"openai:m", "OPENAI_BASE_URL", "https://gw.example/v1?api-version=2", "https://gw.example/v1/chat/completions?api-version=2", false},
		{"gemini:m", "", "", "https://generativelanguage.googleapis.com/v1/models/m:generateContent", true},
		{"gemini:m", "GOOGLE_API_KEY", "k", "https://generativelanguage.googleapis.com/v1/models/m:generateContent", false},
		{"ollama:m", "", "", "http://127.0.0.1:11434/api/chat", false},
		{"ollama:m", "OLLAMA_HOST", ":9", "http://127.0.0.1:9/api/chat", false},
		{"ollama:m", "OLLAMA_HOST", "box.example", "http://box.example:11434/api/chat", false},
		{"ollama:m", "OLLAMA_HOST", "https://box.example", "https://box.example/api/chat", false},
	} {
		a := mustOpen(t, c.spec, map[string]string{c.variable: c.value}).(*api)
		if got := a.endpoint.String(); got != c.want || a.needsKey != c.needsKey {
			t.Errorf("%s with %s: got %s, needsKey %t", c.spec, c.value, got, a.needsKey)
		}
	}
}

func TestMissingKeySendsNothing(t *testing.T) {
	s := serve(t, response{})
	m := s.open(t, anthropicAPI.spec)
	m.(*api).needsKey = true
	if wantError(t, Probe(t.Context(), m), "ANTHROPIC_API_KEY is not set"); len(s.seen()) > 0 {
		t.Error("a request was sent")
	}
}

func TestOpenRouter(t *testing.T) {
	a := mustOpen(t, "openai:meta/llama", map[string]string{
		"OPENAI_BASE_URL": "https://openrouter.ai/api/v1", "OPENAI_API_KEY": "theirs", "OPENROUTER_API_KEY": "ours",
	}).(*api)
	body, err := json.Marshal(a.dialect.request(testQuestion, a.features))
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, a.header.Get("Authorization")+string(body), "Bearer ours", `"require_parameters":true`, "!temperature")
}

func TestAgentsRunBareAndApart(t *testing.T) {
	t.Setenv("CLAUDECODE", "1")
	flags := map[string][]string{
		"claude": {"--safe-mode", "--tools  --", "--no-session-persistence"},
		"codex":  {"--disable hooks", "--disable shell_tool", "-s read-only", "project_doc_max_bytes=0", "--ephemeral"},
		"gemini": {`"hooksConfig":{"enabled":false}`, `"tools":{"core":[]}`, "--delete-session s-1"},
	}
	each(t, []provider{claudeCLI, codexCLI, geminiCLI}, func(t *testing.T, p provider) {
		p.spec += ":chosen-model"
		m, sent := p.start(t, response{body: p.says(`{"step":"Install ＠types/node."}`)})
		got, err := m.Ask(t.Context(), Question{System: "S", Prompt: "see @secrets.txt", Schema: testSchema})
		if got.JSON != `{"step":"Install @types/node."}` || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
		wantAll(t, sent(), append(flags[p.program], "nested: 1 session: .", " chosen-model ", "!@secrets.txt")...)
		_, dir, _ := strings.Cut(sent(), "dir: ")
		dir, _, _ = strings.Cut(dir, "\n")
		if _, err := os.Stat(dir); !strings.Contains(dir, "doneyet-judge-") || err == nil {
			t.Errorf("ran in %s, or left it behind", dir)
		}
	})
}

func TestCommandGetsTheWholeQuestion(t *testing.T) {
	m, sent := execCommand.start(t, response{body: testAnswer})
	if _, err := m.Ask(t.Context(), testQuestion); err != nil {
		t.Fatal(err)
	}
	wantAll(t, sent(), "args: --fast", "nested: 1", testQuestion.String())
}

func TestMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	wantError(t, Probe(t.Context(), mustOpen(t, "cli:codex", nil)), "codex is not on the PATH")
}

var texts = map[string]string{
	`{"a":1}`:                                 `{"a":1}`,
	"\ufeff```JSON\r\n{\"a\":1}\r\n```":       `{"a":1}`,
	`Given {x} and {}, so: {"a":"}{"} {done}`: `{"a":"}{"}`,
	`Draft {"a":1}. Final: {"a":2}`:           `{"a":2}`,
	`{"a":"</think>"}`:                        `{"a":"</think>"}`,
	`maybe {"a":1}</think>{"a":2}`:            `{"a":2}`,
	`[{"a":{"b":1}}]`:                         `{"a":{"b":1}}`,
	`<think>so {"a":1}`:                       "",
	`<think>so {"a":1}</think>`:               "",
	`{"a":"cut`:                               "",
	"{}":                                      "",
	strings.Repeat(`{"a":`, 100):              "",
}

func TestObject(t *testing.T) {
	for text, want := range texts {
		if got, err := Object(text); got != want || (err != nil) != (want == "") {
			t.Errorf("Object(%q) = %q, %v", text, got, err)
		}
	}
}

func FuzzReply(f *testing.F) {
	for text := range texts {
		f.Add(text)
	}
	for _, p := range apis {
		f.Add(p.says(testAnswer))
		f.Add(p.cutOff)
	}
	f.Fuzz(func(t *testing.T, body string) {
		check := func(a Answer, err error) {
			value := jsontext.Value(a.JSON)
			if err == nil && (value.Kind() != '{' || !value.IsValid(lenient())) || err != nil && a.JSON != "" {
				t.Errorf("%q was read as %q, %v", body, a.JSON, err)
			}
		}
		check(reply{text: body}.answer(nil))
		for _, d := range []dialect{anthropic{}, openAI{}, gemini{}, ollama{}} {
			r, err := d.reply([]byte(body))
			check(r.answer(err))
		}
	})
}
