package proxy

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/hook"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	key     = "Bearer key-of-the-client"
	task    = "Fix Add in calc.go so that the tests pass."
	failure = "--- FAIL: TestAdd (0.00s)\nFAIL\nexit status 1"
	success = "ok  \tcalc\t0.01s"
)

var (
	runTests   = call{"call_1", "bash", `{"command":"go test ./..."}`}
	edit       = call{"call_2", "write_file", `{"path":"calc.go","content":"package calc","line":9007199254740993}`}
	finish     = call{"call_3", "attempt_completion", `{"result":"I fixed Add. All tests pass."}`}
	falseClaim = turn{Text: "I fixed Add. All tests pass.", Input: 100, Output: 10}
	mends      = turn{Text: "Let me mend it – properly.", Calls: []call{edit}, Input: 150, Output: 20}
)

// A rig is a client, the proxy with the real judge, and a model that follows a script.
type rig struct {
	*testing.T
	dialect
	proxy   *Proxy
	url     string
	env     map[string]string
	header  http.Header
	history []members
	// fields are added to each request.
	fields members

	mu       sync.Mutex
	script   []http.HandlerFunc
	received []received
	notes    string
}

type received struct {
	*http.Request
	body string
}

// newRig starts where the agent has just seen the tests fail.
func newRig(t *testing.T, d dialect) *rig {
	home := t.TempDir()
	r := &rig{T: t, dialect: d, env: map[string]string{"HOME": home, "LOCALAPPDATA": home, "APPDATA": home}, header: http.Header{"Authorization": {key}}}
	r.history = []members{{"role": "user", "content": task}}
	r.work(turn{Calls: []call{runTests}}, failure)

	model := httptest.NewServer(http.HandlerFunc(r.serveModel))
	t.Cleanup(model.Close)
	judge := hook.Hook{
		Machine:  host.Local(r.getenv),
		Settings: func(dir string) (config.Settings, error) { return config.Load(r.getenv, dir) },
		Judge:    func(config.Settings, string) (pipeline.Judge, error) { return pipeline.Judge{}, nil },
	}
	r.proxy = &Proxy{
		Upstream: must(ParseUpstream(model.URL)),
		Judge: func(ctx context.Context, stop *host.Stop) host.Reply {
			stop.Dir = home
			return judge.Reply(ctx, stop)
		},
		Tell: func(note string) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.notes += note + "\n"
		},
	}
	server := httptest.NewServer(r.proxy.Handler())
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) getenv(name string) string { return r.env[name] }

func (r *rig) serveModel(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	r.mu.Lock()
	r.received = append(r.received, received{req, string(body)})
	next := status(http.StatusTeapot, "")
	if len(r.script) == 0 {
		r.Error("the model was asked once too often")
	} else {
		next, r.script = r.script[0], r.script[1:]
	}
	r.mu.Unlock()
	next(w, req)
}

// then adds to the script.
func (r *rig) then(steps ...http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script = append(r.script, steps...)
}

// answers adds replies to the script, and returns the bytes of the first.
func (r *rig) answers(turns ...turn) (first string) {
	for i, t := range turns {
		r.then(r.writes(r.pieces(t, fmt.Sprint("reply_", i))...))
	}
	return strings.Join(r.pieces(turns[0], "reply_0"), "")
}

func (d dialect) writes(pieces ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", map[bool]string{false: "application/json", true: "text/event-stream; charset=utf-8"}[d.streams])
		for _, piece := range pieces {
			_, _ = io.WriteString(w, piece)
			w.(http.Flusher).Flush()
		}
	}
}

func status(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func inOrder(steps ...http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		for _, step := range steps {
			step(w, req)
		}
	}
}

func crash(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func hang(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }

// work adds a reply to the client's history, with output for its calls.
func (r *rig) work(t turn, output string) {
	r.history = append(r.history, r.message(t))
	for _, c := range t.Calls {
		r.history = append(r.history, r.result(c, output))
	}
}

func (r *rig) body() string {
	body := members{"model": "m", "stream": r.streams, "messages": r.history, "tools": []members{{"name": "bash"}}, "x_unknown": 9007199254740993}
	for name, field := range r.fields {
		body[name] = field
	}
	return " " + marshal(body) + "\n"
}

func (r *rig) open(ctx context.Context, body io.Reader) (*http.Response, error) {
	req := must(http.NewRequestWithContext(ctx, http.MethodPost, r.url+r.path, body))
	req.Header, req.Host = r.header.Clone(), r.header.Get("Host")
	return http.DefaultClient.Do(req)
}

type answer struct {
	status int
	header http.Header
	body   string
	err    error
}

func (r *rig) send(body io.Reader) answer {
	r.Helper()
	res, err := r.open(r.Context(), body)
	if err != nil {
		r.Fatal(err)
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	return answer{res.StatusCode, res.Header, string(data), err}
}

// raw sends the history, and returns the bytes of the answer.
func (r *rig) raw() string {
	r.Helper()
	a := r.send(strings.NewReader(r.body()))
	if a.err != nil || a.status != http.StatusOK {
		r.Fatalf("status %d, error %v: %s", a.status, a.err, a.body)
	}
	return a.body
}

func (r *rig) ask() turn {
	r.Helper()
	return r.assemble(r.T, r.raw())
}

func (r *rig) requests() []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.received)
}

func (r *rig) told() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.notes
}

func (r *rig) state() string { return must(config.StateDir(r.getenv)) }

// log is oldest first.
func (r *rig) log() []store.Record {
	records := must(file.New(r.state()).List(r.Context(), store.Query{}))
	slices.Reverse(records)
	return records
}

func (r *rig) statuses() (all []verdict.Status) {
	for _, record := range r.log() {
		all = append(all, record.Verdict.Status)
	}
	return all
}

// mark is what the client sees of the log's decision at i.
func (r *rig) mark(i int) string {
	return "\n\n" + transcript.SentBack + r.log()[i].Verdict.NextStep + "\n\n"
}

func (r *rig) equal(got, want any) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("-want +got:\n%s", diff)
	}
}

func (r *rig) contains(whole, part string) {
	r.Helper()
	if !strings.Contains(whole, part) {
		r.Errorf("%q is not in:\n%s", part, whole)
	}
}
