package proxy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestObserveAndPauseOnlyLog(t *testing.T) {
	each(t, func(r *rig) {
		r.env["DONEYET_MODE"] = "observe"
		want := r.answers(falseClaim, falseClaim)
		r.equal(r.raw(), want)
		delete(r.env, "DONEYET_MODE")
		must(pause.Begin(r.state(), "", time.Time{}))
		r.equal(r.ask(), falseClaim)
		r.equal([]string{r.log()[0].Withheld, r.log()[1].Withheld}, []string{"observe", "paused"})
	})
}

func TestAFailedJudgeReleasesTheReply(t *testing.T) {
	each(t, func(r *rig) {
		r.env["DONEYET_POLICY"] = "strictest"
		want := r.answers(falseClaim)
		r.equal(r.raw(), want)
		r.contains(r.told(), "could not judge this stop")
	})
}

func TestANudgeWithoutProgressIsNotRepeated(t *testing.T) {
	each(t, func(r *rig) {
		r.answers(falseClaim, falseClaim)
		r.equal(r.ask().Text, falseClaim.Text+r.mark(0)+falseClaim.Text)
		r.equal(r.statuses(), []verdict.Status{verdict.Unfinished, verdict.GaveUp})
		r.contains(r.told(), "gave up")
	})
}

func TestTheBudgetHoldsAcrossRequests(t *testing.T) {
	clients := map[string]func(*rig, turn){
		"keeps the reply": func(r *rig, got turn) { r.work(got, failure) },
		"drops its text":  func(r *rig, got turn) { r.work(turn{Calls: got.Calls}, failure) },
		"changes its system prompt": func(r *rig, got turn) {
			r.fields = members{"system": strings.Repeat("Later. ", len(r.history))}
			r.work(turn{Calls: got.Calls}, failure)
		},
		"keeps only the last step": func(r *rig, got turn) {
			r.history = r.history[:1]
			r.work(turn{Calls: got.Calls}, failure)
		},
		"outlives doneyet's state": func(r *rig, got turn) {
			r.env["XDG_STATE_HOME"] = r.TempDir()
			r.work(got, failure)
		},
	}
	for _, c := range []struct {
		client, command string
		nudges          int
	}{
		{"keeps the reply", "ls", 1},
		{"drops its text", "ls", 1},
		{"outlives doneyet's state", "ls", 1},
		{"keeps the reply", "go test ./...", budget.DefaultPerGap},
		{"drops its text", "go test ./...", budget.DefaultPerGap},
		{"changes its system prompt", "go test ./...", budget.DefaultPerGap},
		{"outlives doneyet's state", "go test ./...", budget.DefaultPerGap},
		{"keeps only the last step", "go test ./...", budget.DefaultPerObjective},
	} {
		t.Run(c.client+" "+c.command, func(t *testing.T) {
			each(t, func(r *rig) {
				nudges := 0
				for ; nudges <= c.nudges; nudges++ {
					r.answers(falseClaim, turn{Calls: []call{{fmt.Sprint("again_", nudges), "bash", marshal(members{"command": c.command})}}})
					got := r.ask()
					if got.Calls == nil {
						break
					}
					clients[c.client](r, got)
				}
				r.equal(nudges, c.nudges)
				r.equal(slices.Contains(r.statuses(), verdict.GaveUp), true)
			}, chatStream, messagesWhole)
		})
	}
}

func TestTheSameTaskAgainHasItsOwnBudget(t *testing.T) {
	each(t, func(r *rig) {
		for range 2 {
			r.answers(falseClaim, mends)
			r.equal(r.ask().Calls, mends.Calls)
		}
		r.header.Set(sessionHeader, "run-7")
		r.work(turn{Calls: []call{{"call_5", "bash", `{"command":"ls"}`}}}, "calc.go")
		r.answers(falseClaim, mends)
		r.equal(r.ask().Calls, mends.Calls)
		r.equal(r.log()[2].Session.ID, "run-7")
	}, chatWhole)
}

func TestCredentialsAreKeptNowhere(t *testing.T) {
	r := newRig(t, chatWhole)
	r.path += "?key=key-of-the-client"
	r.then(chatWhole.writes(chatWhole.pieces(falseClaim, "a")...), crash, crash)
	r.raw()
	written := r.told() + r.send(strings.NewReader(r.body())).body + r.told()
	r.equal(filepath.WalkDir(r.state(), func(path string, _ os.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		written += string(data)
		return err
	}), nil)
	r.contains(written, "TestAdd")
	r.equal(strings.Contains(written, "key-of"), false)
}
