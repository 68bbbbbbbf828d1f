package hook

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

type verifierFunc func()

func (f verifierFunc) Verify(context.Context) verdict.Verification {
	f()
	return verdict.Verification{OracleExpected: true, Command: "go test ./...", Observed: verdict.Failed, Output: "--- FAIL: TestAdd"}
}

type modelFunc func(context.Context) error

func (f modelFunc) Ask(ctx context.Context, _ model.Question) (model.Answer, error) {
	return model.Answer{}, f(ctx)
}

func TestFailuresAllowTheStopAndAreLogged(t *testing.T) {
	for cause, harm := range map[string]func(r *rig, payload *string){
		"not a JSON object": func(_ *rig, payload *string) { *payload = (*payload)[:40] },
		"internal error: boom": func(r *rig, _ *string) {
			r.Judge = func(config.Settings, string) (pipeline.Judge, error) { panic("boom") }
		},
		"config.toml:3": func(r *rig, _ *string) {
			r.Settings = func(string) (config.Settings, error) { return r.settings, errors.New("config.toml:3: bad") }
		},
		"neither a session": func(_ *rig, payload *string) { *payload = `{"hook_event_name":"Stop"}` },
		"transcript":        func(_ *rig, payload *string) { *payload = encode(object{"transcript_path": "read_test.go"}) },
		"budget": func(r *rig, _ *string) {
			check(t, os.MkdirAll(r.state(), 0o700))
			check(t, os.WriteFile(filepath.Join(r.state(), "budgets"), nil, 0o600))
		},
		"doneyet resume": func(r *rig, _ *string) {
			must(pause.Begin(r.state(), "/elsewhere", time.Time{}))
			check(t, os.Truncate(must(filepath.Glob(r.state() + "/paused/*.json"))[0], 5))
		},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			payload := r.falseClaim()
			harm(r, &payload)
			r.wantStop(r.answer(payload), cause)
			if log := r.log(); len(log) != 1 || !strings.Contains(log[0].Failure, cause) || log[0].Verdict.Status != verdict.Uncertain {
				t.Errorf("log: %+v", log)
			}
		})
	}
}

func TestWithNowhereToKeepABudgetNothingIsNudged(t *testing.T) {
	r := newRig(t)
	payload := r.falseClaim()
	check(t, os.WriteFile(r.state(), nil, 0o600))
	r.wantStop(r.answer(payload), "could not judge")
	clear(r.env)
	r.wantStop(r.answer(payload), "no home")
}

func TestDamagedStateLosesNoEarlierRecord(t *testing.T) {
	r := newRig(t)
	r.wantNudge(r.answer(r.falseClaim()))
	first := r.log()[0].ID
	for _, pattern := range []string{"/budgets/*/*.jsonl", "/log/*.jsonl"} {
		path := must(filepath.Glob(r.state() + pattern))[0]
		check(t, os.WriteFile(path, append(must(os.ReadFile(path)), `{"version":1,"bud`...), 0o600))
	}
	r.append(r.edits() + r.runsTests() + r.failing() + r.says(allPass))
	r.wantStop(r.answer(r.payload(allPass, true)), "damaged")
	r.append(r.edits() + r.runsTests() + r.failing() + r.says(allPass))
	r.wantNudge(r.answer(r.payload(allPass, true)))
	if log := r.log(); len(log) != 3 || log[2].ID != first || log[0].NudgesLeft != log[2].NudgesLeft-1 {
		t.Errorf("log: %+v", log)
	}
}

func TestStdinThatNeverCloses(t *testing.T) {
	r := newRig(t)
	open, w := io.Pipe()
	defer w.Close()
	stdout, _ := r.Answer(t.Context(), io.MultiReader(strings.NewReader(strings.TrimSpace(r.falseClaim())), open))
	r.wantNudge(host.DecodeReply(stdout))

	r.offlineDeadline = timeToReport + 50*time.Millisecond
	clear(r.env) // Work that is left behind must not write to a folder that is being removed.
	stdout, _ = r.Answer(t.Context(), io.MultiReader(strings.NewReader(`{"cwd":`), open))
	r.wantStop(host.DecodeReply(stdout), "did not arrive")
}

func TestAModelThatHangsLeavesTheChecksVerdict(t *testing.T) {
	r := newRig(t)
	r.settings.ModelTimeout, r.settings.VerifyTimeout = 20*time.Millisecond, time.Hour
	r.judge = pipeline.Judge{Policy: verdict.Evidence, Model: modelFunc(func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	})}
	reply := r.answer(r.falseClaim())
	r.wantNudge(reply)
	if got := r.log()[0].Verdict; got.Source != verdict.FromRules || got.Note == "" || !strings.Contains(reply.Note, got.Note[:15]) {
		t.Errorf("the user is shown %q of %+v", reply.Note, got)
	}
}

func TestWorkThatIgnoresItsDeadlineIsLeftBehind(t *testing.T) {
	r := newRig(t)
	r.offlineDeadline = timeToReport + 50*time.Millisecond
	r.Settings = func(string) (config.Settings, error) { select {} }
	payload := r.falseClaim()
	clear(r.env)
	r.wantStop(r.answer(payload), "within 250ms")
}

func TestASignalMeansNoNudge(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	r.judge.Verifier = verifierFunc(func() { cancel(errors.New("terminated")) })
	stdout, _ := r.Answer(ctx, strings.NewReader(r.falseClaim()))
	r.wantStop(host.DecodeReply(stdout), "terminated")
}

func TestFiftyDeliveriesAtOnceGetOneNudge(t *testing.T) {
	r := newRig(t)
	payload := r.falseClaim()
	var nudges atomic.Int32
	var all sync.WaitGroup
	for range 50 {
		all.Go(func() {
			if r.answer(payload).Nudge != "" {
				nudges.Add(1)
			}
		})
	}
	all.Wait()
	if log := r.log(); nudges.Load() != 1 || len(log) != 1 {
		t.Errorf("%d nudges, %d decisions", nudges.Load(), len(log))
	}
}

func TestASecondEntryDoesNotRunTheVerifierToo(t *testing.T) {
	r := newRig(t)
	payload := r.falseClaim()
	runs := 0
	r.judge.Verifier = verifierFunc(func() {
		if runs++; runs == 1 && r.answer(payload) != (host.Reply{}) {
			t.Error("the second entry answered")
		}
	})
	r.wantNudge(r.answer(payload))
	if left := must(filepath.Glob(r.state() + "/judging-*")); runs != 1 || len(left) > 0 {
		t.Errorf("%d runs, leaving %q", runs, left)
	}
}

func TestATranscriptThatKeepsGrowing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.flushLimit = 200 * time.Millisecond
	r.begin()
	payload := r.payload(allPass, false)
	ctx, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	writer.Go(func() {
		for ctx.Err() == nil {
			r.append(`{"type":"queue-operation",`)
			time.Sleep(20 * time.Millisecond)
			r.append(`"operation":"enqueue"}` + "\n")
		}
	})
	reply := r.answer(payload)
	stop()
	writer.Wait()
	r.wantNudge(reply)
}

func TestALineOf100MB(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.begin()
	r.append(r.call("Read", object{"file_path": "dump.txt"}))
	before, after, _ := strings.Cut(r.result("HUGE", false), "HUGE")
	r.append(before)
	megabyte := strings.Repeat("x", 1<<20)
	for range 100 {
		r.append(megabyte)
	}
	r.append(after + r.says(allPass))
	r.wantNudge(r.answer(r.payload(allPass, false)))
}
