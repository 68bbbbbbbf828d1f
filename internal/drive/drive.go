// Package drive runs a headless agent, and resumes its conversation with each
// next step until the work is done.
package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/guard"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/snapshot"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Driver says how to run an agent. Its process must start nothing else meanwhile.
type Driver struct {
	Agent host.Agent
	Judge pipeline.Judge
	// VerifyCommand is what the Judge's verifier runs, in VerifyDir.
	VerifyCommand, VerifyDir string
	// Checklist may be nil.
	Checklist *Checklist
	// ModelTimeout bounds the judging of one stop.
	ModelTimeout time.Duration
	// Rounds and Timeout bound the whole run. Zero means no bound but the budget.
	Rounds  int
	Timeout time.Duration
	// Observe judges the first stop and never sends the agent back.
	Observe bool

	// Stdin goes to the first round.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signals are passed on to the agent, and end the run. A second one kills it.
	Signals <-chan os.Signal

	// Project is the folder whose changes count, but for the paths in Except.
	Project string
	Except  []string
	// Log keeps the decisions. It may be nil.
	Log store.Store
	// Report is told of each round as it ends.
	Report func(Round)
}

// run is a Driver at work.
type run struct {
	Driver
	started time.Time
	ending  ending
	// request is the start of what the user asked, and listed what the checklist asks.
	request string
	listed  *request.Request

	// files is the snapshot, unless blind says why there is none. changes are
	// those since it was taken, and scanned means that the agent has not run since.
	files   *snapshot.Snapshot
	blind   error
	changes []snapshot.Change
	scanned bool
	guard   *guard.Guard
	// What was written between these times was a verifier's or a rule's doing.
	asideFrom, asideUntil time.Time

	// These describe the last round that was judged.
	judged         verdict.Verdict
	tamperings     []tampering
	verifierFailed bool
	workSeen       int

	spent budget.State
	// progress counts the rounds that advanced, and improvements those that left
	// the verifier with fewer failures than fewestFailures.
	progress, improvements, fewestFailures int
	// faults counts the provider's in a row, and resumptions all that were waited out.
	faults, resumptions int
	limit               *Limit
}

// Run drives the agent until it may stop. Failures are part of the summary.
func (d Driver) Run(ctx context.Context) Summary {
	r := &run{Driver: d, started: time.Now()}
	var release func()
	r.ending, release = watch(ctx, d.Timeout, d.Signals)
	defer release()
	r.takeSnapshot(r.ending.asked)
	var listed []string
	for _, t := range d.Checklist.all() {
		listed = append(listed, t.Text)
	}
	r.listed = request.Read(strings.Join(listed, "\n"))

	var rounds []Round
	for step := ""; ; {
		round := r.round(len(rounds)+1, step)
		rounds = append(rounds, round)
		if d.Report != nil {
			d.Report(round)
		}
		switch wait := time.Duration(round.WaitMilliseconds) * time.Millisecond; {
		case wait > 0:
			step = cmp.Or(step, resumeStep)
			select {
			case <-time.After(wait):
			case <-r.ending.asked.Done():
			}
		case round.Verdict.Decision == verdict.Continue:
			step = round.Verdict.NextStep
		default:
			s := r.summary(context.WithoutCancel(ctx), rounds)
			s.Milliseconds = time.Since(r.started).Milliseconds()
			return s
		}
	}
}

func (r *run) round(number int, step string) Round {
	started, round := time.Now(), Round{Number: number}
	ctx, message := r.ending.asked, ""
	if step != "" {
		message = nudge.Message(step)
	}
	var errorOutput tail
	failure := context.Cause(ctx)
	if r.scanned = false; failure == nil {
		failure = r.play(number, message, &errorOutput)
	}
	stopped := time.Now()
	// The summary needs the request and the usage of a round that was cut short too.
	c, unread := r.Agent.Conversation(r.ending.forced, r.Judge.ReadOptions())
	if unread == nil && r.request == "" {
		r.request = plain(host.LastRequest(c), 600)
	}

	var record store.Record
	switch faulted := unread == nil && (c.Ending == transcript.Errored || c.Ending == transcript.UsageLimit); {
	case ctx.Err() != nil:
	case faulted:
		words := cmp.Or(c.EndingText, errorOutput.lastLines())
		record.Verdict, round.WaitMilliseconds = r.fault(number, words, "The turn ended on an error: "+plain(words, 300))
	case unread == nil && failure != nil:
		record.Verdict, round.WaitMilliseconds = r.fault(number, errorOutput.lastLines(), failure.Error())
	case unread != nil:
		record.Verdict = r.unjudged().Allow(verdict.HostError, cmp.Or(failure, unread).Error())
	default:
		record = r.judge(ctx, number, c)
	}
	if ctx.Err() != nil {
		record, round.WaitMilliseconds = store.Record{Verdict: r.cutShort(context.Cause(ctx))}, 0
	}
	record.Milliseconds = time.Since(stopped).Milliseconds()

	var err error
	round.Verdict = record.Verdict
	if round.DecisionID, err = r.keep(record); err != nil {
		round.Verdict.Note = strings.TrimSpace(round.Verdict.Note + " The decision was not logged: " + err.Error())
	}
	if record.Withheld != "" {
		round.Verdict = round.Verdict.Allow(verdict.GaveUp, "In observe mode the agent is not sent back. Still open: "+record.Verdict.Reason)
	}
	round.Milliseconds = time.Since(started).Milliseconds()
	return round
}

func (r *run) judge(ctx context.Context, number int, c *transcript.Conversation) store.Record {
	changes := r.scan(ctx)
	judging := time.Now()
	result := r.decide(ctx, c)
	r.setAsideWritesSince(judging)
	f, check := result.Ledger, c.Verification
	e := r.effortOf(f, changes)
	if r.Checklist != nil {
		r.Checklist.update(number, e)
		r.Checklist.heed(f)
	}
	r.reviewTampering(f, changes, check)
	marks := r.advance(result.Marks, e, check)
	r.judged, marks.Gap = r.hold(result)
	r.faults = 0

	record := store.Record{Verdict: r.judged, Objective: marks.Objective, Progress: marks.Progress, LastMessage: f.LastText}
	if r.judged.Decision == verdict.Continue && r.Observe {
		record.Withheld = "observe"
	} else if record.Verdict = r.spend(number, r.judged, marks); record.Verdict.Decision == verdict.Stop {
		record.Verdict.Warning = cmp.Or(record.Verdict.Warning, result.Ruling.Warning)
	}
	return record
}

func (r *run) decide(ctx context.Context, c *transcript.Conversation) pipeline.Result {
	judge := r.Judge
	if c.Dir == "" {
		c.Dir, _ = os.Getwd() // the agent was started here
	}
	// The agent's process has gone, so no background work will wake it.
	c.WakeUps, judge.Unattended = nil, true
	// To the transcript, a resumption after a fault looks like one more nudge.
	judge.Limits = r.limits()
	judge.Limits.PerObjective += r.resumptions + 1
	if r.blind == nil {
		judge.Changed = []string{}
		for _, change := range r.changes {
			judge.Changed = append(judge.Changed, filepath.Join(r.Project, change.Path))
		}
	}
	// Success needs a pass, so the verifier runs even if no edit was seen.
	if judge.Verifier != nil {
		c.Verification, judge.Verifier = new(judge.Verifier.Verify(ctx)), nil
	}
	if judge.Model != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.ModelTimeout)
		defer cancel()
	}
	return judge.Decide(ctx, c)
}

// advance restates the marks by what the round really did.
func (r *run) advance(m budget.Marks, e effort, check *verdict.Verification) budget.Marks {
	r.verifierFailed = r.Judge.Verifier != nil && check.Observed == verdict.Failed
	improved := r.verifierFailed && check.Failures < r.fewestFailures
	if improved {
		r.improvements++
	}
	if improved || r.verifierFailed && r.fewestFailures == 0 {
		r.fewestFailures = check.Failures
	}
	// To the transcript, ticking a box is an edit like any other.
	if e.worked || m.Progress > r.workSeen && !e.ticked {
		r.progress++
	}
	open, closed := r.Checklist.count()
	r.workSeen, m.Progress = m.Progress, r.progress+r.improvements+closed
	if open > 0 {
		m.Answer, m.Size = "", open
	}
	return m
}

// fault is the verdict on a round that failed, and how long to wait before the next, if at all.
func (r *run) fault(number int, words, reason string) (v verdict.Verdict, milliseconds int64) {
	r.faults++
	wait, passes := waitAfter(words, r.faults, time.Now())
	switch {
	case !passes || r.Observe:
		return r.unjudged().Allow(verdict.HostError, reason), 0
	case number == r.Rounds:
		r.limit = byRounds
	case r.Timeout > 0 && time.Since(r.started)+wait >= r.Timeout, r.Timeout == 0 && (r.faults > maxRetries || wait > maxResetWait):
		r.limit = byTime
	default:
		r.resumptions++
		return r.unjudged().Allow(verdict.HostError, reason), wait.Milliseconds()
	}
	reason = fmt.Sprintf("%s. The next try would have come after %s.", strings.TrimSuffix(reason, "."), wait.Round(time.Second))
	return r.unjudged().Allow(verdict.HostError, reason+r.limit.advice()), 0
}

func (r *run) unjudged() verdict.Verdict {
	return verdict.Verdict{Policy: cmp.Or(r.Judge.Policy, verdict.Auto), Source: verdict.FromRules, Findings: []verdict.Finding{}}
}

// cutShort is the verdict on a round that was ended from outside.
func (r *run) cutShort(cause error) verdict.Verdict {
	r.limit = nil
	if stop, ok := errors.AsType[interruption](cause); ok {
		return r.unjudged().Allow(verdict.UserStop, fmt.Sprintf("The run was ended by a signal (%s).", stop.signal))
	}
	if errors.Is(cause, errTimeUp) {
		return r.giveUp(r.unjudged(), byTime, fmt.Sprintf("The time limit of %s ran out.", r.Timeout))
	}
	return r.unjudged().Allow(verdict.HostError, cause.Error())
}

const logTimeout = 5 * time.Second

// keep logs a decision. The budget is the run's own, so a log that can't be
// written changes nothing.
func (r *run) keep(record store.Record) (id string, err error) {
	if r.Log == nil {
		return "", nil
	}
	at := r.Agent.Place()
	record.Project, record.Unattended, record.NudgesLeft = r.Project, true, r.spent.Left(r.limits())
	if info, err := os.Stat(at.Path); err == nil {
		record.Transcript, record.TranscriptSize = at.Path, info.Size()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ending.asked), logTimeout)
	defer cancel()
	record, _, err = r.Log.Decide(ctx, store.Session{Host: at.Host, ID: at.Session}, "", func(*budget.State) store.Record { return record })
	return record.ID, err
}
