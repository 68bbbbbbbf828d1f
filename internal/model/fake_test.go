package model

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	testKey    = "key-of-no-known-shape"
	testSchema = `{"type":"object","properties":{"why":{"type":"string"},"ok":{"type":"boolean"}},"required":["why","ok"],"additionalProperties":false}`
	testAnswer = `{"why":"naïve \"case\"","ok":true}`
)

var testQuestion = Question{System: "THE-RUBRIC", Prompt: "THE-EVIDENCE", Schema: testSchema}

// A response is one scripted HTTP response.
type response struct {
	status int
	header map[string]string
	body   string
	hang   bool
}

// A fakeServer plays its responses in turn, and the last one for ever.
type fakeServer struct {
	*httptest.Server
	mu       sync.Mutex
	requests []received
}

type received struct {
	path, body string
	header     http.Header
}

func serve(t *testing.T, responses ...response) *fakeServer {
	s := &fakeServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		next := responses[min(len(s.requests), len(responses)-1)]
		s.requests = append(s.requests, received{r.URL.RequestURI(), string(body), r.Header})
		s.mu.Unlock()
		if next.hang {
			<-r.Context().Done()
			return
		}
		for name, value := range next.header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(max(next.status, http.StatusOK))
		_, _ = io.WriteString(w, next.body)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *fakeServer) seen() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// open points every provider at the server; extra holds further names and values.
func (s *fakeServer) open(t *testing.T, spec string, extra ...string) Model {
	env := map[string]string{
		"ANTHROPIC_BASE_URL": s.URL, "OPENAI_BASE_URL": s.URL + "/v1/", "GOOGLE_GEMINI_BASE_URL": s.URL, "OLLAMA_HOST": s.URL,
		"ANTHROPIC_API_KEY": testKey, "OPENAI_API_KEY": testKey, "GEMINI_API_KEY": testKey,
	}
	for pair := range slices.Chunk(extra, 2) {
		env[pair[0]] = pair[1]
	}
	m := mustOpen(t, spec, env)
	m.(*api).backoff = time.Millisecond
	return m
}

func mustOpen(t *testing.T, spec string, env map[string]string) Model {
	t.Helper()
	m, err := Open(spec, func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func quoted(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

// fakeProgram puts a script alone on the PATH, which notes how it was run in the
// returned file and then runs body.
func fakeProgram(t *testing.T, name, body string) (log string) {
	if _, err := os.Stat("/bin/sh"); err != nil {
		t.Skip("the stand-in programs are shell scripts")
	}
	dir := t.TempDir()
	log = filepath.Join(dir, "log")
	script := fmt.Sprintf(`#!/bin/sh
PATH=/usr/bin:/bin
{ echo "args: $*"; echo "dir: $PWD"; echo "nested: $DONEYET_NESTED session: $CLAUDECODE."
  cat instructions.txt schema.json .gemini/settings.json -; echo; } >>'%s' 2>/dev/null
%s
`, log, body)
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("/bin/sh", filepath.Join(dir, "sh")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return log
}

func prints(s string) string {
	return "printf '%s\\n' '" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		absent, negated := strings.CutPrefix(part, "!")
		if strings.Contains(got, absent) == negated {
			t.Errorf("want %s in: %s", part, got)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	wantAll(t, err.Error(), parts...)
}
