package hook

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/host/claude"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// asking is a model that does something when it is asked, and then fails, which
// leaves the checks' verdict.
type asking func(context.Context)

func (do asking) Ask(ctx context.Context, _ model.Question) (model.Answer, error) {
	do(ctx)
	return model.Answer{}, errors.New("no answer")
}

// newBackgroundRig has a person at Claude Code, both entries, and an open stop that is unfinished.
func newBackgroundRig(t *testing.T, whenAsked asking) (r *rig, payload string) {
	if runtime.GOOS == "windows" {
		t.Skip("has no background entry")
	}
	r = newRig(t)
	r.env["CLAUDE_CODE_SESSION_ATTENDED"], r.env["CLAUDE_CODE_ENTRYPOINT"] = "1", "cli"
	r.Program, r.judge.Model, r.judge.Policy = "/bin/doneyet", whenAsked, verdict.Evidence
	check(t, must(claude.Host().Install(r.Machine, host.Options{Program: r.Program, Background: true}))[0].Apply(""))
	return r, r.falseClaim()
}

func (r *rig) inBackground(payload string) host.Reply {
	return host.Reply{Nudge: r.AnswerInBackground(context.Background(), strings.NewReader(payload))}
}

func TestOnlyTheBackgroundAsksTheModel(t *testing.T) {
	asked := 0
	r, payload := newBackgroundRig(t, func(context.Context) { asked++ })
	if r.wantStop(r.answer(payload), ""); asked > 0 || len(r.log()) > 0 {
		t.Fatal("the prompt waited for the model")
	}
	reply := r.inBackground(payload)
	if r.wantNudge(reply); asked == 0 || !r.log()[0].Background {
		t.Errorf("asked %d times, and logged %+v", asked, r.log())
	}

	// The next stop shows what the host did not, and the budget holds.
	r.append(r.nudged(reply) + r.says(allPass))
	payload = r.payload(allPass, true)
	r.wantStop(r.answer(payload), "at the previous stop: sent the agent back")
	r.wantStop(r.inBackground(payload), "")
	if log := r.log(); len(log) != 2 || log[0].Verdict.Status != verdict.GaveUp {
		t.Errorf("logged %+v", log)
	}
}

func TestWithoutAPersonOrAnEntryTheHostWaits(t *testing.T) {
	for name, change := range map[string]func(*rig){
		"headless": func(r *rig) { r.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0" },
		"no entry": func(r *rig) { check(r.t, os.Remove(r.env["HOME"]+"/.claude/settings.json")) },
		"no model": func(r *rig) { r.judge.Model = nil },
	} {
		t.Run(name, func(t *testing.T) {
			r, payload := newBackgroundRig(t, func(context.Context) {})
			change(r)
			r.wantStop(r.inBackground(payload), "")
			r.wantNudge(r.answer(payload))
		})
	}
}

func TestAnOvertakenVerdictIsDropped(t *testing.T) {
	for name, meanwhile := range map[string]func(*rig){
		"a new prompt":     func(r *rig) { r.append(r.row("user", "Never mind.")) },
		"another wakes it": func(r *rig) { r.append(r.row("user", "<task-notification>x</task-notification>") + r.says("Noted.")) },
		"/clear": func(r *rig) {
			typed := encode(object{"display": "/clear", "sessionId": "s", "timestamp": time.Now().UnixMilli() + 1})
			check(r.t, os.WriteFile(r.env["HOME"]+"/.claude/history.jsonl", []byte(typed), 0o600))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var r *rig
			r, payload := newBackgroundRig(t, func(ctx context.Context) {
				meanwhile(r)
				<-ctx.Done()
			})
			r.wantStop(r.inBackground(payload), "")
			if got := r.log()[0]; !strings.Contains(got.Verdict.Reason, "moved on") || got.NudgesLeft != budget.DefaultPerObjective {
				t.Errorf("logged %+v", got)
			}
		})
	}
}
