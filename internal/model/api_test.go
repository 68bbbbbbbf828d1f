package model

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestRequests(t *testing.T) {
	for _, c := range []struct {
		p                  provider
		spec, tool         string
		path, header, auth string
		body               []string
	}{
		{anthropicAPI, "anthropic:claude-haiku-5-5", "submit", "/v1/messages", "X-Api-Key", testKey,
			[]string{`"output_config":{"effort":"low","format":{"schema":`, `"cache_control"`, `"max_tokens":4096`, "!tool", "!temperature", "!thinking"}},
		{anthropicAPI, "anthropic:claude-haiku-4-5", "submit", "/v1/messages", "Anthropic-Version", "2023-06-01",
			[]string{`"tool_choice":{"disable_parallel_tool_use":true,"name":"submit","type":"tool"}`, "!output_config"}},
		{openAIAPI, "openai:gpt-6-luna", "submit", "/v1/chat/completions", "Authorization", "Bearer " + testKey,
			[]string{`"response_format"`, `"strict":true`, `"max_completion_tokens":4096`, `"reasoning_effort":"low"`, "!tool", "!temperature", "!max_tokens"}},
		{openAIAPI, "openai:gpt-oss-20b", "submit", "/v1/chat/completions", "Content-Type", "application/json",
			[]string{`"tool_choice":"required"`, `"temperature":0`, `"max_tokens"`, `"reasoning_effort":"none"`, "!response_format"}},
		{geminiAPI, "gemini:models/gemini-3.8-flash", "", "/v1/models/gemini-3.8-flash:generateContent", "X-Goog-Api-Key", testKey,
			[]string{`"responseJsonSchema"`, `"responseMimeType":"application/json"`, "!tool", "!temperature"}},
		{geminiAPI, "gemini:gemini-flash-latest", "submit", "/v1beta/models/gemini-flash-latest:generateContent", "Authorization", "",
			[]string{`"allowedFunctionNames":["submit"],"mode":"ANY"`, "!responseMimeType"}},
		{ollamaAPI, "Ollama:qwen3:4b", "submit", "/api/chat", "Authorization", "",
			[]string{`"model":"qwen3:4b"`, `"truncate":false`, `"stream":false`, `"think":false`, `"num_ctx":16384`, `"temperature":0`, "!tool"}},
	} {
		t.Run(c.spec, func(t *testing.T) {
			s := serve(t, response{body: c.p.says(testAnswer)})
			q := testQuestion
			q.Tool = c.tool
			if _, err := s.open(t, c.spec).Ask(t.Context(), q); err != nil {
				t.Fatal(err)
			}
			got := s.seen()[0]
			if got.path != c.path || got.header.Get(c.header) != c.auth {
				t.Errorf("sent to %s with %v", got.path, got.header)
			}
			wantAll(t, got.body, c.body...)
		})
	}
}

func TestAnthropicSendsOneCredential(t *testing.T) {
	s := serve(t, response{body: anthropicAPI.says(testAnswer)})
	for _, key := range []string{testKey, ""} {
		m := s.open(t, anthropicAPI.spec, "ANTHROPIC_API_KEY", key, "ANTHROPIC_AUTH_TOKEN", "tok", "ANTHROPIC_CUSTOM_HEADERS", "X-Team: blue\r\nX-Tier: 2")
		if err := Probe(t.Context(), m); err != nil {
			t.Fatal(err)
		}
	}
	withKey, withToken := s.seen()[0].header, s.seen()[1].header
	if withKey.Get("Authorization") != "" || withToken.Get("Authorization") != "Bearer tok" || withToken.Get("X-Api-Key") != "" || withKey.Get("X-Team") != "blue" {
		t.Errorf("sent %v, then %v", withKey, withToken)
	}
}

func TestRetries(t *testing.T) {
	each(t, apis, func(t *testing.T, p provider) {
		for name, c := range map[string]struct {
			failure  response
			requests int
		}{
			"overloaded":        {response{status: 529}, 3},
			"timeout":           {response{status: 408}, 3},
			"conflict":          {response{status: 409}, 3},
			"rate limit":        {response{status: 429, header: map[string]string{"Retry-After-Ms": "2", "Retry-After": "50"}}, 3},
			"date past":         {response{status: 503, header: map[string]string{"Retry-After": "Mon, 02 Jan 2006 15:04:05 GMT"}}, 3},
			"told to":           {response{status: 400, header: map[string]string{"X-Should-Retry": "true"}}, 3},
			"inside a success":  {response{body: `{"error":{"code":502,"message":"no backend"}}`}, 3},
			"broken body":       {response{header: map[string]string{"Content-Length": "99"}, body: "{"}, 3},
			"told not to":       {response{status: 500, header: map[string]string{"X-Should-Retry": "false"}}, 1},
			"bad request":       {response{status: 400}, 1},
			"bad key":           {response{status: 401}, 1},
			"no quota":          {response{status: 429, body: `{"error":{"type":"insufficient_quota"}}`}, 1},
			"spend limit":       {response{status: 429, body: `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`}, 1},
			"daily quota":       {response{status: 429, body: `{"error":{"details":[{"quotaId":"RequestsPerDay"}]}}`}, 1},
			"past the deadline": {response{status: 429, header: map[string]string{"Retry-After": "50"}}, 1},
			"likewise, in body": {response{status: 429, body: `{"error":{"details":[{"retryDelay": "50s"}]}}`}, 1},
		} {
			s := serve(t, c.failure)
			ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
			_, err := s.open(t, p.spec).Ask(ctx, testQuestion)
			if err == nil || len(s.seen()) != c.requests || ctx.Err() != nil {
				t.Errorf("%s: %d requests, want %d; error %v", name, len(s.seen()), c.requests, err)
			}
			cancel()
		}
		s := serve(t, response{status: 500}, response{status: 429}, response{body: p.says(testAnswer)})
		if _, err := s.open(t, p.spec).Ask(t.Context(), testQuestion); err != nil {
			t.Errorf("after two passing faults: %v", err)
		}
	})
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, r := range map[string]response{
		"check GEMINI_API_KEY":    {status: 400, body: `{"error":{"message":"bad ` + testKey + `","details":[{"reason":"API_KEY_INVALID"}]}}`},
		"no such model":           {status: 404},
		"too long for this model": {status: 400, body: errorObject("The input token count exceeds the maximum")},
		"credit or quota":         {status: 402},
		"<h1>Bad gateway</h1>":    {status: 502, body: "<h1>Bad gateway</h1>"},
		"MALFORMED_RESPONSE":      {body: geminiReply(`{"text":"{\"ok\":true}"}`, "MALFORMED_RESPONSE")},
	} {
		_, err := geminiAPI.ask(t, r)
		wantError(t, err, want, "!"+testKey)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	each(t, apis, func(t *testing.T, p provider) {
		elsewhere := serve(t, response{body: p.says(testAnswer)})
		_, err := p.ask(t, response{status: http.StatusTemporaryRedirect, header: map[string]string{"Location": elsewhere.URL}})
		if wantError(t, err, "redirect"); len(elsewhere.seen()) > 0 {
			t.Error("the request went to the other server")
		}
	})
}

func TestConnectionErrorHidesTheAddressSecrets(t *testing.T) {
	s := serve(t, response{header: map[string]string{"Content-Length": "99"}})
	address := strings.Replace(s.URL, "://", "://me:hunter2@", 1) + "/tenant-secret"
	_, err := s.open(t, openAIAPI.spec, "OPENAI_BASE_URL", address).Ask(t.Context(), testQuestion)
	wantError(t, err, "cannot reach 127.0.0.1", "!hunter2", "!tenant-secret")
}

func TestRefusedFeatureIsDroppedAndRemembered(t *testing.T) {
	for _, c := range []struct {
		p                    provider
		spec, tool, refusal  string
		dropped, replacement string
	}{
		{anthropicAPI, "anthropic:custom", "submit", "tool_choice: type tool is not supported", "tool_choice", "json_schema"},
		{anthropicAPI, "anthropic:claude-haiku-5-5", "", "This model does not support the effort parameter", "effort", "json_schema"},
		{openAIAPI, "openai:m", "submit", "Function tools with reasoning_effort are not supported", "tool_choice", "json_schema"},
		{openAIAPI, "openai:m", "", "Unsupported value: temperature", "temperature", "json_schema"},
		{openAIAPI, "openai:m", "", "This response_format type is unavailable", "response_format", "messages"},
		{openAIAPI, "openai:gpt-6-luna", "", "Unknown field max_completion_tokens", "max_completion_tokens", "max_tokens"},
		{openAIAPI, "openai:o3", "", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", "max_tokens", "max_completion_tokens"},
		{ollamaAPI, "ollama:m", "", "m cannot turn thinking off", `"think"`, "format"},
	} {
		s := serve(t, response{status: 400, body: c.p.fails(c.refusal)}, response{body: c.p.says(testAnswer)})
		m, q := s.open(t, c.spec), testQuestion
		q.Tool = c.tool
		for range 2 {
			if _, err := m.Ask(t.Context(), q); err != nil {
				t.Fatal(err)
			}
		}
		wantAll(t, s.seen()[0].body, c.dropped)
		wantAll(t, s.seen()[1].body+s.seen()[2].body, "!"+c.dropped, c.replacement)
	}
}

func TestProseInPlaceOfAForcedCallRecordsNothing(t *testing.T) {
	s := serve(t, response{body: openAIAPI.says(`I would submit {"ok":false}.`)}, response{body: openAIAPI.says(testAnswer)})
	q := testQuestion
	q.Tool = "submit"
	got, err := s.open(t, openAIAPI.spec).Ask(t.Context(), q)
	if got != (Answer{testAnswer, 60, 14}) || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	wantAll(t, s.seen()[1].body, "response_format", "!tools")
}

func TestModelThatThinksAnywayGetsMoreRoom(t *testing.T) {
	for _, c := range []struct {
		p      provider
		cutOff string
	}{
		{ollamaAPI, `{"message":{"content":"","thinking":"Hm"},"done_reason":"length"}`},
		{openAIAPI, `{"choices":[{"message":{"content":null,"reasoning_content":"Hm"},"finish_reason":"length"}]}`},
	} {
		s := serve(t, response{body: c.cutOff}, response{body: c.p.says(testAnswer)})
		if _, err := s.open(t, c.p.spec).Ask(t.Context(), testQuestion); err != nil {
			t.Fatal(err)
		}
		wantAll(t, s.seen()[0].body, ":1024")
		wantAll(t, s.seen()[1].body, ":4096", "!think", "!effort")
	}
}

func TestCompatibleServersReplies(t *testing.T) {
	parts := `[{"type":"thinking","thinking":[{"type":"text","text":"{\"ok\":false}"}]},{"type":"text","text":` + quoted(testAnswer) + `}]`
	got, err := openAIAPI.ask(t, response{body: `{"choices":[{"message":{"content":` + parts + `},"finish_reason":"eos"}]}`})
	if got.JSON != testAnswer || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnswerOffTheSchemaIsDiscarded(t *testing.T) {
	_, err := anthropicAPI.ask(t, response{body: `{"content":[{"type":"text","text":"{\"ok\":1}"}],"stop_reason":"schema_enforcement_failed"}`})
	wantError(t, err, "did not match the schema")
}

func TestVariablesMeanWhatTheyDoToTheMakersSDKs(t *testing.T) {
	s := serve(t, response{body: geminiAPI.says(testAnswer)}, response{body: ollamaAPI.says(testAnswer)})
	for _, spec := range []string{geminiAPI.spec, ollamaAPI.spec} {
		if _, err := s.open(t, spec, "GOOGLE_GENAI_API_VERSION", "beta", "OLLAMA_API_KEY", "k").Ask(t.Context(), testQuestion); err != nil {
			t.Fatal(err)
		}
	}
	wantAll(t, s.seen()[0].path, "/v1beta/")
	wantAll(t, s.seen()[1].header.Get("Authorization"), "Bearer k")
}
