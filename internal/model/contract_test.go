package model

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"
)

// A provider is how one kind of model says each thing. Every answer reports 30
// tokens in and 7 out, where the provider counts them.
type provider struct {
	spec string
	// program is the one that is run, or empty for an HTTP API.
	program string
	says    func(text string) string
	// calls, refuses and cutOff are unset where the provider has no such reply.
	calls           func(arguments string) string
	refuses, cutOff string
	fails           func(message string) string
}

func errorObject(message string) string { return `{"error":{"message":` + quoted(message) + `}}` }

func anthropicReply(block, stop string) string {
	return `{"content":[{"type":"thinking","thinking":"{\"ok\":false}"},` + block + `],"stop_reason":"` + stop +
		`","usage":{"input_tokens":10,"cache_read_input_tokens":15,"cache_creation_input_tokens":5,"output_tokens":7}}`
}

func openAIReply(message, finish string) string {
	return `{"choices":[{"message":` + message + `,"finish_reason":"` + finish + `"}],"usage":{"prompt_tokens":30,"completion_tokens":7},"error":null}`
}

func geminiReply(part, finish string) string {
	return `{"candidates":[{"content":{"parts":[` + part + `,{"thought":true,"text":"{\"ok\":false}"}]},"finishReason":"` + finish +
		`"}],"usageMetadata":{"promptTokenCount":30,"candidatesTokenCount":4,"thoughtsTokenCount":3}}`
}

func ollamaReply(text, reason string) string {
	return `{"message":{"content":` + quoted(text) + `},"done_reason":"` + reason + `","prompt_eval_count":30,"eval_count":7}`
}

var (
	anthropicAPI = provider{
		spec:    "anthropic:claude-haiku-4-5",
		says:    func(s string) string { return anthropicReply(`{"type":"text","text":`+quoted(s)+`}`, "end_turn") },
		calls:   func(s string) string { return anthropicReply(`{"type":"tool_use","input":`+s+`}`, "tool_use") },
		refuses: anthropicReply(`{"type":"text","text":"{\"ok\":true}"}`, "refusal"),
		cutOff:  anthropicReply(`{"type":"text","text":"{\"ok\":true}"}`, "max_tokens"),
		fails:   errorObject,
	}
	openAIAPI = provider{
		spec: "openai:some-model",
		says: func(s string) string { return openAIReply(`{"content":`+quoted(s)+`,"refusal":null}`, "stop") },
		calls: func(s string) string {
			return openAIReply(`{"content":null,"tool_calls":[{"function":{"arguments":`+quoted(s)+`}}]}`, "tool_calls")
		},
		refuses: openAIReply(`{"content":null,"refusal":"No."}`, "stop"),
		cutOff:  openAIReply(`{"content":"{\"ok\":true}"}`, "length"),
		fails:   errorObject,
	}
	geminiAPI = provider{
		spec:    "gemini:gemini-3.5-flash-lite",
		says:    func(s string) string { return geminiReply(`{"text":`+quoted(s)+`}`, "STOP") },
		calls:   func(s string) string { return geminiReply(`{"functionCall":{"args":`+s+`}}`, "STOP") },
		refuses: `{"promptFeedback":{"blockReason":"SAFETY"}}`,
		cutOff:  geminiReply(`{"text":"{\"ok\":true}"}`, "MAX_TOKENS"),
		fails:   errorObject,
	}
	ollamaAPI = provider{
		spec:   "ollama:qwen3:4b",
		says:   func(s string) string { return ollamaReply(s, "stop") },
		cutOff: ollamaReply(`{"ok":true}`, "length"),
		fails:  func(s string) string { return `{"error":` + quoted(s) + `}` },
	}
	claudeCLI = provider{
		spec: "cli:claude", program: "claude",
		says: func(s string) string {
			return `{"is_error":false,"result":` + quoted(s) + `,"usage":{"input_tokens":30,"output_tokens":7}}`
		},
		calls: func(s string) string { return `{"result":"Recorded.","structured_output":` + s + `}` },
		fails: func(s string) string { return `{"is_error":true,"result":` + quoted(s) + `}` },
	}
	codexCLI = provider{
		spec: "cli:codex", program: "codex",
		says: func(s string) string {
			return `{"type":"turn.started"}` + "\nnoise\n" + `{"type":"item.completed","item":{"type":"agent_message","text":` + quoted(s) + "}}\n" +
				`{"type":"turn.completed","usage":{"input_tokens":30,"output_tokens":7}}`
		},
		fails: func(s string) string { return `{"type":"turn.failed","error":{"message":` + quoted(s) + `}}` },
	}
	geminiCLI = provider{
		spec: "cli:gemini", program: "gemini",
		says: func(s string) string {
			return `{"session_id":"s-1","response":` + quoted(s) + `,"stats":{"models":{"m":{"tokens":{"prompt":30,"candidates":7}}}}}`
		},
		fails: errorObject,
	}
	execCommand = provider{spec: "exec:judge --fast", program: "judge", says: func(s string) string { return s }}

	apis      = []provider{anthropicAPI, openAIAPI, geminiAPI, ollamaAPI}
	programs  = []provider{claudeCLI, codexCLI, geminiCLI, execCommand}
	providers = append(apis[:len(apis):len(apis)], programs...)
)

// start returns the provider's model, scripted to give r, and a way to see what it was sent.
func (p provider) start(t *testing.T, r response) (Model, func() string) {
	if p.program == "" {
		s := serve(t, r)
		return s.open(t, p.spec), func() string { return s.seen()[0].body }
	}
	script := prints(r.body)
	switch {
	case r.hang:
		script = "sleep 600"
	case len(r.body) > maxReplyBytes:
		script = "yes"
	case r.status != 0 && p.fails == nil:
		script += " >&2; exit 3"
	case r.status != 0:
		script += "; exit 1"
	}
	log := fakeProgram(t, p.program, script)
	return mustOpen(t, p.spec, nil), func() string { return read(t, log) }
}

func (p provider) ask(t *testing.T, r response) (Answer, error) {
	m, _ := p.start(t, r)
	return m.Ask(t.Context(), testQuestion)
}

func each(t *testing.T, list []provider, test func(*testing.T, provider)) {
	for _, p := range list {
		t.Run(p.spec, func(t *testing.T) { test(t, p) })
	}
}

func TestContractAnswers(t *testing.T) {
	each(t, providers, func(t *testing.T, p provider) {
		m, sent := p.start(t, response{body: p.says(testAnswer)})
		want := Answer{testAnswer, 30, 7}
		if p.program == "judge" {
			want = Answer{JSON: testAnswer}
		}
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() {
				if got, err := m.Ask(t.Context(), testQuestion); got != want || err != nil {
					t.Errorf("got %+v, %v", got, err)
				}
			})
		}
		wg.Wait()
		wantAll(t, sent(), "THE-RUBRIC", "THE-EVIDENCE", testSchema, "!"+testKey)
	})
}

func TestContractReadsDecoratedAnswers(t *testing.T) {
	each(t, providers, func(t *testing.T, p provider) {
		got, err := p.ask(t, response{body: p.says("<think>{\"ok\":false}</think>Here:\n```json\n" + testAnswer + "\n```\nAnything else?")})
		if got.JSON != testAnswer || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestContractAnswersForATool(t *testing.T) {
	each(t, providers, func(t *testing.T, p provider) {
		say := p.calls
		if say == nil {
			say = p.says
		}
		m, sent := p.start(t, response{body: say(testAnswer)})
		q := testQuestion
		q.Tool = "submit"
		if got, err := m.Ask(t.Context(), q); got.JSON != testAnswer || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
		if wantAll(t, sent(), testSchema); p.calls != nil && p.program == "" {
			wantAll(t, sent(), `"tools"`, `"name":"submit"`)
		}
	})
}

func TestContractNoVerdictIsAnError(t *testing.T) {
	each(t, providers, func(t *testing.T, p provider) {
		cases := map[string]string{
			"empty":          p.says(" "),
			"no JSON object": p.says("I think that it is done."),
			"larger than":    strings.Repeat("x", 2*maxReplyBytes),
			"refused":        p.refuses,
			"cut off":        p.cutOff,
		}
		for cause, body := range cases {
			if body == "" {
				continue
			}
			got, err := p.ask(t, response{body: body})
			if wantError(t, err, cause); got.JSON != "" {
				t.Errorf("%s: got the answer %s", cause, got.JSON)
			}
		}
		if got, err := p.ask(t, response{body: "<html>Sign in</html>"}); err == nil {
			t.Errorf("a web page was read as %+v", got)
		}
	})
}

func TestContractFailureNamesItsCauseAndNoKey(t *testing.T) {
	each(t, providers, func(t *testing.T, p provider) {
		token := "sk-" + strings.Repeat("aB3", 12)
		body := "login \x1b[31mexpired for " + token
		if p.fails != nil {
			body = p.fails(body)
		}
		_, err := p.ask(t, response{status: 401, body: body})
		provider, _, _ := strings.Cut(p.spec, ":")
		wantError(t, err, provider+":", "login expired", "!"+token)
	})
}

func TestContractKeepsTheDeadline(t *testing.T) {
	each(t, providers, func(t *testing.T, p provider) {
		m, _ := p.start(t, response{hang: true})
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := m.Ask(ctx, testQuestion)
		if wantError(t, err, "timed out"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%v does not wrap the context's error", err)
		}
	})
}
