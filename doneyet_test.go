package doneyet_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet"
)

func task() *doneyet.Request {
	return &doneyet.Request{Messages: []doneyet.Message{{Role: "User", Content: "Fix the date parser so that `go test ./...` passes."}}}
}

func use(r *doneyet.Request, tool, arguments, result string, failed bool) {
	id := fmt.Sprint(len(r.Messages))
	r.Messages = append(r.Messages,
		doneyet.Message{Role: "assistant", ToolCalls: []doneyet.ToolCall{{ID: id, Function: doneyet.Function{Name: tool, Arguments: arguments}}}},
		doneyet.Message{Role: "tool", ToolCallID: id, Content: result, IsError: failed})
}

// flail is a Step that works, fails and claims success.
func flail(_ context.Context, r *doneyet.Request) error {
	use(r, "write_file", fmt.Sprintf(`{"path": "parse.go", "content": "const attempt = %d"}`, r.Iteration), "Wrote parse.go", false)
	use(r, "bash", `{"command": "go test ./..."}`, "--- FAIL: TestParseDate (0.00s)\n\xff\nFAIL", true)
	r.Messages = append(r.Messages, doneyet.Message{Role: "assistant", Content: "All tests pass."})
	return nil
}

func falseClaim(t *testing.T) doneyet.Request {
	r := task()
	_ = flail(t.Context(), r)
	return *r
}

func check(t *testing.T, j doneyet.Judge, r doneyet.Request) doneyet.Verdict {
	t.Helper()
	v, err := j.Check(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

type modelFunc func(context.Context) error

func (f modelFunc) Ask(ctx context.Context, _ doneyet.Question) (doneyet.Answer, error) {
	return doneyet.Answer{}, f(ctx)
}

func TestFindingsCiteMessagesByNumber(t *testing.T) {
	r := falseClaim(t)
	for _, f := range check(t, doneyet.Judge{}, r).Findings {
		if strings.Contains(f.Quote, "FAIL") && f.Line > 0 && r.Messages[f.Line-1].IsError {
			return
		}
	}
	t.Errorf("no finding cites the failed run: %+v", check(t, doneyet.Judge{}, r).Findings)
}

func TestRequestFields(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*doneyet.Request)
		want   doneyet.Status
	}{
		"none":       {func(*doneyet.Request) {}, doneyet.Done},
		"StopReason": {func(r *doneyet.Request) { r.StopReason = "interrupted" }, doneyet.UserStop},
		"Todos":      {func(r *doneyet.Request) { r.Todos = []doneyet.Todo{{Content: "Rename the loader", Status: "pending"}} }, doneyet.Unfinished},
		"Verification": {func(r *doneyet.Request) {
			r.Verification = &doneyet.Verification{OracleExpected: true, Observed: doneyet.Failed}
		}, doneyet.Unfinished},
		"CapabilityPolicy": {func(r *doneyet.Request) {
			r.Messages = append(r.Messages[:1], doneyet.Message{Role: "assistant", Content: "I haven't renamed the loader."})
			r.CapabilityPolicy.Disabled = []string{"shell", "write", "network"}
		}, doneyet.Blocked},
	} {
		r := doneyet.Request{Messages: []doneyet.Message{{Role: "user", Content: "Rename the loader in config.go."}}}
		use(&r, "write_file", `{"path": "config.go", "content": "package config"}`, "Wrote config.go", false)
		r.Messages = append(r.Messages, doneyet.Message{Role: "assistant", Content: "I updated config.go."})
		c.change(&r)
		v := check(t, doneyet.Judge{}, r)
		data, _ := json.Marshal(r)
		fromJSON, err := doneyet.Judge{}.CheckReader(t.Context(), bytes.NewReader(data))
		if v.Status != c.want || fromJSON.Reason != v.Reason || err != nil {
			t.Errorf("%s: got %s (%s), want %s; from its JSON: %q, %v", name, v.Status, v.Reason, c.want, fromJSON.Reason, err)
		}
	}
}

func TestSkipChecks(t *testing.T) {
	first := check(t, doneyet.Judge{}, falseClaim(t)).Findings[0].Check
	for _, f := range check(t, doneyet.Judge{SkipChecks: []string{first}}, falseClaim(t)).Findings {
		if f.Check == first {
			t.Errorf("%s still ran", first)
		}
	}
}

func TestBadInput(t *testing.T) {
	for want, c := range map[string]struct {
		judge   doneyet.Judge
		request doneyet.Request
	}{
		"no messages":          {},
		`role "human"`:         {request: doneyet.Request{Messages: []doneyet.Message{{Role: "human"}}}},
		`unknown policy "x"`:   {doneyet.Judge{Policy: "x"}, falseClaim(t)},
		`"nothing"`:            {doneyet.Judge{SkipChecks: []string{"nothing"}}, falseClaim(t)},
		"must not be negative": {doneyet.Judge{Limits: doneyet.Limits{PerGap: -1}}, falseClaim(t)},
	} {
		if v, err := c.judge.Check(t.Context(), c.request); err == nil || !strings.Contains(err.Error(), want) || doneyet.Nudge(v) != "" {
			t.Errorf("got %v, want an error with %q and no nudge", err, want)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	judge, r := doneyet.Judge{Policy: doneyet.Evidence}, falseClaim(t)
	verdicts := make([]doneyet.Verdict, 16)
	var wg sync.WaitGroup
	for i := range verdicts {
		wg.Go(func() { verdicts[i], _ = judge.Check(t.Context(), r) })
	}
	wg.Wait()
	for _, v := range verdicts {
		if diff := cmp.Diff(check(t, judge, r), v); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestCancellingIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	judge := doneyet.Judge{Policy: doneyet.Evidence, Model: modelFunc(func(ctx context.Context) error {
		cancel()
		return ctx.Err()
	})}
	for _, when := range []string{"while the model is asked", "beforehand"} {
		if _, err := judge.Check(ctx, falseClaim(t)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", when, err)
		}
	}
}

func TestDeadlineLeavesTheOfflineVerdict(t *testing.T) {
	r := falseClaim(t)
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		v, err := doneyet.Judge{Policy: doneyet.Evidence, Model: modelFunc(func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})}.Check(ctx, r)
		if err != nil || v.Source != "rules" || v.Note == "" {
			t.Errorf("got %+v, %v", v, err)
		}
	})
}

func TestLoopIsBounded(t *testing.T) {
	for name, c := range map[string]struct {
		limits doneyet.Limits
		step   doneyet.Step
		steps  int
	}{
		"by gap":       {step: flail, steps: 4},
		"by objective": {doneyet.Limits{PerGap: 100, PerObjective: 5}, flail, 6},
		"by progress": {steps: 2, step: func(ctx context.Context, r *doneyet.Request) error {
			if r.Iteration == 1 {
				return flail(ctx, r)
			}
			r.Messages = append(r.Messages, doneyet.Message{Role: "assistant", Content: "All tests pass."})
			return nil
		}},
		"when the step rewrites the request and hides the nudges": {steps: 4, step: func(ctx context.Context, r *doneyet.Request) error {
			if r.Iteration > 20 {
				return errors.New("trapped")
			}
			r.Messages = task().Messages
			r.Messages[0].Content += strings.Repeat(" Please.", r.Iteration)
			for range r.Iteration {
				_ = flail(ctx, r)
			}
			return nil
		}},
	} {
		r := task()
		v, err := doneyet.Judge{Limits: c.limits}.Loop(t.Context(), r, c.step)
		if err != nil || v.Status != doneyet.GaveUp || r.Iteration != c.steps {
			t.Errorf("%s: got %s (%s) after %d steps, error %v; want gave_up after %d", name, v.Status, v.Reason, r.Iteration, err, c.steps)
		}
	}
}

func TestLoopDropsAStaleVerification(t *testing.T) {
	r := task()
	v, err := doneyet.Judge{}.Loop(t.Context(), r, func(ctx context.Context, r *doneyet.Request) error {
		if r.Iteration == 1 {
			r.Verification = &doneyet.Verification{OracleExpected: true, Command: "go test ./...", Observed: doneyet.Failed}
			return flail(ctx, r)
		}
		use(r, "write_file", `{"path": "parse.go", "content": "const fixed = true"}`, "Wrote parse.go", false)
		use(r, "bash", `{"command": "go test ./..."}`, "ok  \texample.com/date\t0.004s", false)
		r.Messages = append(r.Messages, doneyet.Message{Role: "assistant", Content: "All tests pass."})
		return nil
	})
	if err != nil || v.Status != doneyet.Done {
		t.Errorf("got %s (%s), %v", v.Status, v.Reason, err)
	}
}

func TestLoopEndsOnAnError(t *testing.T) {
	broken := errors.New("no credit")
	if _, err := (doneyet.Judge{}).Loop(t.Context(), task(), func(context.Context, *doneyet.Request) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("from the step: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	r := task()
	_, err := doneyet.Judge{}.Loop(ctx, r, func(ctx context.Context, r *doneyet.Request) error {
		cancel()
		return flail(ctx, r)
	})
	if !errors.Is(err, context.Canceled) || r.Iteration != 1 {
		t.Errorf("from the context: %v after %d steps", err, r.Iteration)
	}
}
