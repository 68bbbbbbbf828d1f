package hook

import (
	"context"
	"sync"
	"time"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
)

// offlineDeadline is how long a stop may take with no model, verifier or rule.
const offlineDeadline = 2 * time.Second

// The end of the deadline is set aside: judging ends timeToRecord before it, so
// that a model which hangs still leaves the checks' own verdict, and all work
// ends timeToReport before it, so that the failure can be logged.
const (
	timeToRecord = 500 * time.Millisecond
	timeToReport = 200 * time.Millisecond
)

// Deadline is the longest that a stop may take under s.
func Deadline(s config.Settings) time.Duration {
	return deadline(offlineDeadline, s, s.Model != config.Off && s.Model != "", s.Verify != "", len(s.Rules) > 0)
}

func deadline(d time.Duration, s config.Settings, withModel, withVerifier, withRules bool) time.Duration {
	if withModel {
		d = max(d, s.ModelTimeout)
	}
	if withVerifier {
		d += s.VerifyTimeout
	}
	if withRules {
		d += s.VerifyTimeout
	}
	// The hook must answer before its host gives up on it.
	return min(d, host.Timeout-time.Minute)
}

// allowFor moves the deadline to suit j, and returns when judging must end.
func (a *attempt) allowFor(j *pipeline.Judge, s config.Settings) time.Time {
	d := deadline(a.offlineDeadline, s, j.Model != nil, j.Verifier != nil, len(j.Rules.List) > 0)
	a.learn(func(p *progress) { p.deadline = d })
	end := a.began.Add(d)
	a.overdue.Reset(time.Until(end) - timeToReport)
	if j.Model != nil {
		j.Model = timedModel{j.Model, sync.OnceValue(func() time.Time { return time.Now().Add(s.ModelTimeout) })}
	}
	return end.Add(-timeToRecord)
}

// timeToLogFailure is what is left of the deadline, but no less than half of
// what was set aside, in case the machine itself has stalled.
func (a *attempt) timeToLogFailure() time.Duration {
	left := min(a.offlineDeadline, time.Until(a.began.Add(a.progress().deadline)))
	return max(left-timeToReport/4, timeToReport/2)
}

// A timedModel keeps a model from using the time that was allowed for a verifier.
type timedModel struct {
	model.Model
	end func() time.Time
}

func (m timedModel) Ask(ctx context.Context, q model.Question) (model.Answer, error) {
	ctx, cancel := context.WithDeadline(ctx, m.end())
	defer cancel()
	return m.Model.Ask(ctx, q)
}
