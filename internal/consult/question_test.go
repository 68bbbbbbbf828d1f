package consult

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestSchemaPromptAndReaderAgree(t *testing.T) {
	eachPolicy(t, func(t *testing.T, p verdict.Policy) {
		q := Question(stop(), ruling(p, verdict.Done), 0)
		var schema jsonschema.Schema
		if err := schema.UnmarshalJSON([]byte(q.Schema)); err != nil {
			t.Fatal(err)
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, answer := range []string{letGo[p], goOn(p, modelStep)} {
			var value any
			if err := errors.Join(json.Unmarshal([]byte(answer), &value), resolved.Validate(value)); err != nil {
				t.Errorf("%s: %v", answer, err)
			}
		}
		// A grammar limits a local model's output, but only the prompt explains it.
		for name, property := range schema.Properties {
			if !slices.Contains(schema.Required, name) {
				t.Errorf("%s is not required", name)
			}
			for _, word := range append(property.Enum, name) {
				if !strings.Contains(q.System, word.(string)) {
					t.Errorf("the prompt does not explain %s", word)
				}
			}
		}
		if strings.Contains(q.System, "{{") || (q.Tool != "") != (p == verdict.Reminder) {
			t.Errorf("got %+v", q)
		}
	})
}

func TestMissionHasATodoPartOnlyWithAList(t *testing.T) {
	r := ruling(verdict.Mission, verdict.Done)
	if q := Question(stop(), r, 0); strings.Contains(strings.ToLower(q.String()), "todo") {
		t.Errorf("without a list:\n%s", q)
	}
	q := Question(stop(func(c *transcript.Conversation) {
		c.Todos = []transcript.Todo{{Content: "Write backup.sh", Status: transcript.Completed, Event: -1}}
	}), r, 0)
	if !strings.Contains(q.System, "TODO LIST") || !strings.Contains(q.Prompt, "(completed) Write backup.sh") {
		t.Errorf("with a list:\n%s", q)
	}
}

func TestOnlyAutoIsToldTheFindings(t *testing.T) {
	eachPolicy(t, func(t *testing.T, p verdict.Policy) {
		r := ruling(p, verdict.Done)
		r.Verdict.Findings = []verdict.Finding{{Check: "files", Detail: "A-LEAD", Advisory: true}}
		_, m := review(stop(), r, letGo[p])
		if q := m.asked[0]; q != Question(stop(), r, 0) || strings.Contains(q.Prompt, "A-LEAD") != (p == verdict.Auto) {
			t.Errorf("asked:\n%s", q)
		}
	})
}

func TestRequestOnTheWireIsBounded(t *testing.T) {
	var size atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		size.Store(int64(len(dump)))
	}))
	defer server.Close()
	getenv := func(name string) string {
		switch {
		case strings.HasSuffix(name, "_BASE_URL"), name == "OLLAMA_HOST":
			return server.URL
		case strings.HasSuffix(name, "_API_KEY"):
			return strings.Repeat("k", 200)
		}
		return ""
	}
	pieces := rapid.SampledFrom([]string{"word ", "\n", `"`, `\`, "\t", "\x01", "\xff", "語", "<&>", "\u2028"})
	rapid.Check(t, func(rt *rapid.T) {
		s := strings.Repeat(strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(rt, "pieces"), ""), rapid.IntRange(1, 2000).Draw(rt, "times"))
		f := stop(verified(verdict.Failed, s), func(c *transcript.Conversation) {
			c.Events[0].Text += s
			for range rapid.IntRange(0, 100).Draw(rt, "calls") {
				call := &transcript.Call{Name: "deploy", Input: s, Output: s}
				c.Events = append(c.Events, transcript.Event{Kind: transcript.Action, Call: call})
			}
			c.Events = append(c.Events, transcript.Event{Kind: transcript.Agent, Text: s})
		})
		r := ruling(rapid.SampledFrom([]verdict.Policy{verdict.Auto, verdict.Evidence}).Draw(rt, "policy"), verdict.Done)
		r.Verdict.Findings = []verdict.Finding{{Quote: s}}
		m, err := model.Open(rapid.SampledFrom([]string{"anthropic:claude-haiku-5-5", "openai:m", "gemini:m", "ollama:m"}).Draw(rt, "model"), getenv)
		if err != nil {
			rt.Fatal(err)
		}
		size.Store(0)
		// The server's reply is empty, and of no interest.
		_, _ = m.Ask(t.Context(), Question(f, r, 0))
		if n := size.Load(); n == 0 || n > 24_000 {
			rt.Fatalf("the request had %d bytes", n)
		}
	})
}
