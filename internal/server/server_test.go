package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/doneyet-dev/doneyet"
	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/server/apitest"
	"github.com/doneyet-dev/doneyet/internal/store/file"
)

func config(t testing.TB, changes ...func(*Config)) Config {
	c := Config{Store: file.New(t.TempDir()), Limits: DefaultLimits(), Log: slog.New(slog.DiscardHandler)}
	for _, change := range changes {
		change(&c)
	}
	return c
}

func start(t testing.TB, changes ...func(*Config)) apitest.Client {
	s := httptest.NewServer(New(config(t, changes...)))
	t.Cleanup(s.Close)
	return apitest.New(t, s.URL)
}

func equal(t *testing.T, what string, got, want any, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t *testing.T, r apitest.Reply, status int, k kind) {
	t.Helper()
	if r.StatusCode != status || r.Code != string(k) {
		t.Errorf("got %d %s, want %d %s", r.StatusCode, r.Body, status, k)
	}
}

// with adds fields after the messages of a request object.
func with(request, fields string) string { return request[:len(request)-1] + "," + fields + "}" }

type modelFunc func(context.Context) (model.Answer, error)

func (f modelFunc) Ask(ctx context.Context, _ model.Question) (model.Answer, error) { return f(ctx) }

func TestVerdictsAreTheLibrarys(t *testing.T) {
	c := start(t)
	bodies := map[string][]byte{"request": []byte(apitest.FalseClaim(1)), "typical": []byte(apitest.Typical(20_000, true))}
	for _, name := range []string{"claude-code/edit_failing_test", "claude-code/todo_open", "codex/ask_user", "pi/failing-test"} {
		var err error
		if bodies[name], err = os.ReadFile(hoststest.Sample(name + ".jsonl")); err != nil {
			t.Fatal(err)
		}
	}
	for name, body := range bodies {
		for _, policy := range []doneyet.Policy{doneyet.Auto, doneyet.Reminder, doneyet.Evidence, doneyet.Mission} {
			want, err := doneyet.Judge{Policy: policy}.CheckReader(t.Context(), bytes.NewReader(body))
			if err != nil {
				t.Fatal(err)
			}
			r := c.Judge("?policy="+string(policy), string(body))
			var got doneyet.Verdict
			if err := json.Unmarshal([]byte(r.Body), &got); err != nil {
				t.Fatal(err, r.Body)
			}
			equal(t, name+" under "+string(policy), got, want, cmpopts.EquateEmpty())
			equal(t, "nudge", r.Nudge, doneyet.Nudge(want))
			equal(t, "the fetched decision", c.Get("/v1/decisions/"+r.ID).Body, r.Body)
		}
	}
}

func TestSessionHasABudget(t *testing.T) {
	c := start(t)
	var got []any
	for rounds := 1; rounds <= 5; rounds++ {
		r := c.Judge("?session=s", apitest.FalseClaim(rounds))
		got = append(got, r.Status, r.NudgesLeft)
		equal(t, "with no session", c.Judge("", apitest.FalseClaim(rounds)).Decision, "continue")
	}
	equal(t, "statuses and nudges left", got, []any{"unfinished", 7, "unfinished", 6, "unfinished", 5, "gave_up", 5, "gave_up", 5})
	equal(t, "another session", c.Judge("?session=t", apitest.FalseClaim(6)).Decision, "continue")
	equal(t, "the same stop with no key", c.Judge("?session=t", apitest.FalseClaim(6)).Decision, "stop")
}

func TestOnlyANewRequestRefillsTheBudget(t *testing.T) {
	c := start(t, func(c *Config) { c.Judge.Limits = budget.Limits{PerObjective: 1} })
	messages := func(rounds int) string {
		return strings.TrimSuffix(strings.TrimPrefix(apitest.FalseClaim(rounds), `{"messages":[`), "]}")
	}
	for _, step := range []struct{ what, body, want string }{
		{"at first", `{"messages":[` + messages(1) + `]}`, "continue"},
		{"after a longer field", `{"iteration":10,"messages":[` + messages(2) + `]}`, "stop"},
		{"after a system prompt", `[{"role":"system","content":"It is noon."},` + messages(3) + `]`, "stop"},
		{"asked a second time", `[` + messages(3) + `,` + messages(1) + `]`, "continue"},
		{"asked something else", strings.Replace(apitest.FalseClaim(1), "date parser", "time parser", 1), "continue"},
	} {
		equal(t, step.what, c.Judge("?session=s", step.body).Decision, step.want)
	}
}

func TestARequestRepeatedInEscapesRefillsTheBudget(t *testing.T) {
	c := start(t)
	turn := strings.TrimSuffix(strings.TrimPrefix(apitest.FalseClaim(1), `{"messages":[`), "]}")
	turn = strings.Replace(turn, "date parser", `d\u00e4te parser`, 1)
	for _, body := range []string{turn, turn + "," + turn} {
		equal(t, "decision", c.Judge("?session=s", "["+body+"]").Decision, "continue")
	}
}

func TestIdempotencyKey(t *testing.T) {
	c := start(t, func(c *Config) { c.Judge.Limits = budget.Limits{PerObjective: 2} })
	first := c.Judge("?session=s", apitest.FalseClaim(1), "Idempotency-Key", "k")
	retry := c.Judge("?session=s", apitest.FalseClaim(1), "Idempotency-Key", `"k"`)
	equal(t, "the retry", []string{retry.Body, retry.Header.Get("Idempotent-Replayed")}, []string{first.Body, "true"})
	refused(t, c.Judge("?session=s", apitest.FalseClaim(2), "Idempotency-Key", "k"), 422, keyReused)
	refused(t, c.Judge("?session=s&policy=mission", apitest.FalseClaim(1), "Idempotency-Key", "k"), 422, keyReused)

	inBody := with(apitest.FalseClaim(2), `"session":"s","idempotency_key":"l"`)
	second := c.Judge("", inBody)
	equal(t, "the next stop", []any{second.Decision, second.NudgesLeft, c.Judge("", inBody).ID}, []any{"continue", 0, second.ID})
	equal(t, "decisions kept", len(c.Get("/v1/decisions").Decisions), 2)
}

func TestChoices(t *testing.T) {
	c := start(t, func(c *Config) { c.Judge.Policy = "evidence" })
	request := with(apitest.FalseClaim(1), `"policy":"MISSION","session":"s/../é"`)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(request)
	for _, body := range []string{request, "\ufeff" + request, utf16, strings.Replace(request, `\n`, "\t", 1),
		strings.Replace(request, `"messages"`, `"input"`, 1), "\r\n" + strings.ReplaceAll(request, `},{`, "},\r\n  {") + "\r\n"} {
		r := c.Judge("", body)
		equal(t, "policy and session", []string{r.Policy, r.Session}, []string{"mission", "s/../é"})
	}
	r := c.Judge("", with(apitest.FalseClaim(1), `"session":null,"meta":{"policy":"mission","session":"x"}`))
	equal(t, "null and nested fields", []string{r.Policy, r.Session}, []string{"evidence", ""})

	const asks = `[{"role":"user","content":"Add a --json flag to the list command."},
		{"role":"assistant","content":"I found the list command. Shall I go ahead and add the --json flag?"}]`
	equal(t, "attended", c.Judge("?policy=auto", asks).Status, "handoff")
	equal(t, "unattended", c.Judge("?policy=auto&unattended=true", asks).Decision, "continue")
}

func TestBadRequests(t *testing.T) {
	c, good := start(t), apitest.FalseClaim(1)
	for _, query := range []string{
		"?sesion=s", "?model=off", "?verify=true", "?policy=strict", "?unattended=perhaps", "?session=a&session=b",
		"?session=%00", "?session=%ff", "?session=%zz", "?session=" + strings.Repeat("s", 257),
	} {
		refused(t, c.Judge(query, good), 400, invalidParameter)
	}
	for _, fields := range []string{`"session":7`, `"session":{}`, `"session":"b"`, `"policy":"strict"`} {
		refused(t, c.Judge("?session=a", with(good, fields)), 400, invalidParameter)
	}
	for _, body := range []string{"", "hello", "{}", `{"messages":7}`, good[:len(good)/2], with(good, `"session":"s",`)} {
		refused(t, c.Judge("", body), 400, invalidTranscript)
	}
	for _, query := range []string{"limit=0", "limit=501", "limit=x", "since=today", "before=abc", "status=fine", "owner=x"} {
		refused(t, c.Get("/v1/decisions?"+query), 400, invalidParameter)
	}
	refused(t, c.Judge("", good, "Content-Encoding", "gzip"), 415, unsupportedEncoding)
	refused(t, c.Judge("", gzipMagic+"\x08"), 415, unsupportedEncoding)
	refused(t, c.Get("/v1/judge"), 405, methodNotAllowed)
	refused(t, c.Get("/v2"), 404, notFound)
	refused(t, c.Get("/v1/decisions/0123456789abcdef"), 404, notFound)
	equal(t, "decisions kept", len(c.Get("/v1/decisions").Decisions), 0)
}

func TestRequestsReachNoCommandFileOrAddress(t *testing.T) {
	c, dir := start(t), t.TempDir()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the named address was called") }))
	defer other.Close()
	marker, private := filepath.Join(dir, "ran"), filepath.Join(dir, "private.json")
	if err := os.WriteFile(private, []byte(apitest.FalseClaim(1)), 0o600); err != nil {
		t.Fatal(err)
	}
	command := "echo > " + marker
	r := c.Judge("?policy=evidence", with(apitest.FalseClaim(1), fmt.Sprintf(
		`"model":%q,"verify":%q,"base_url":%q,"verification":{"oracle_expected":true,"command":%[2]q,"observed":"not_run"}`,
		"exec:"+command, command, other.URL)))
	equal(t, "status and source", []any{r.StatusCode, r.Source}, []any{200, "rules"})
	if _, err := os.Stat(marker); err == nil {
		t.Error("the named command was run")
	}
	for _, body := range []string{private, other.URL, fmt.Sprintf(`{"hook_event_name":"Stop","transcript_path":%q}`, private)} {
		refused(t, c.Judge("", body), 400, invalidTranscript)
	}
}

func TestPaging(t *testing.T) {
	c := start(t)
	var want, got []string
	for rounds := range 6 {
		want = append([]string{c.Judge("?session=s", apitest.FalseClaim(rounds+1)).ID}, want...)
		c.Judge("", apitest.FalseClaim(1))
	}
	pages := 0
	for before := ""; pages == 0 || before != ""; pages++ {
		r := c.Get("/v1/decisions?session=s&limit=2&before=" + before)
		for _, d := range r.Decisions {
			got = append(got, d.ID)
		}
		before = r.Next
	}
	equal(t, "pages and ids", []any{pages, got}, []any{3, want})
	equal(t, "by status", len(c.Get("/v1/decisions?status=gave_up").Decisions), 3)
	equal(t, "by time", len(c.Get("/v1/decisions?since=2999-01-01T00:00:00Z").Decisions), 0)
}

func TestBrokenStoreIsNeverAContinue(t *testing.T) {
	notDir := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notDir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := start(t, func(c *Config) { c.Store = file.New(notDir) })
	for _, r := range []apitest.Reply{c.Judge("?session=s", apitest.FalseClaim(1)), c.Judge("", apitest.FalseClaim(1)), c.Get("/readyz")} {
		refused(t, r, 503, storeUnavailable)
		if strings.Contains(r.Body, notDir) {
			t.Errorf("the caller is shown the server's paths: %s", r.Body)
		}
	}
	equal(t, "health", c.Get("/healthz").StatusCode, 200)
}

func TestPanicIsAProblem(t *testing.T) {
	c := start(t, func(c *Config) {
		c.Limits.Concurrent = 1
		c.Store = struct{ Store }{}
	})
	for range 2 {
		refused(t, c.Judge("", apitest.FalseClaim(1)), 500, internalError)
	}
}

func TestMetrics(t *testing.T) {
	c := start(t, func(c *Config) {
		c.Judge.Model = modelFunc(func(context.Context) (model.Answer, error) { return model.Answer{}, errors.New("no key") })
	})
	for range 2 {
		c.Judge("?session=s&policy=evidence", apitest.FalseClaim(1), "Idempotency-Key", "k")
	}
	c.Get("/a-callers-own-path")
	page := c.Get("/metrics").Body
	for _, want := range []string{
		`doneyetd_requests_total{code="200",route="/v1/judge"} 2`, `doneyetd_requests_total{code="404",route="other"} 1`,
		`doneyetd_decisions_total{policy="evidence",source="rules",status="unfinished"} 1`, "doneyetd_model_failures_total 1",
		`doneyetd_request_duration_seconds_count{route="/v1/judge"} 2`, "doneyetd_requests_in_flight 0",
	} {
		if !strings.Contains(page, want+"\n") {
			t.Errorf("no line %q in:\n%s", want, page)
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, body := range []string{with(apitest.FalseClaim(1), `"session":"s"`), `{"session":[1],"messages":[]}`, "{}\n[\"x\"]\n{", "\xff\xfe{\x00"} {
		f.Add("session=s&policy=auto", body)
	}
	handler := New(config(f))
	f.Fuzz(func(t *testing.T, query, body string) {
		request, w := httptest.NewRequest(http.MethodPost, "http://localhost/v1/judge", strings.NewReader(body)), httptest.NewRecorder()
		request.URL.RawQuery = query
		handler.ServeHTTP(w, request)
		var answer map[string]any
		if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code >= 500 {
			t.Errorf("%d %s (%v)", w.Code, w.Body, err)
		}
	})
}
