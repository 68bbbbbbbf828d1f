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
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Driver says how to run an agent. Its process must start nothing else meanwhile.
type Driver struct {
	Agent host.Agent
	Judge pipeline.Judge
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

	// Log keeps the decisions, under Project. It may be nil.
	Log     store.Store
	Project string
	// Report is told of each round as it ends.
	Report func(Round)
}

// A Round is one run of the agent, and the verdict on its stop.
type Round struct {
	Number int `json:"round"`
	// DecisionID names the round's record in the log.
	DecisionID   string          `json:"decision_id,omitempty"`
	Verdict      verdict.Verdict `json:"verdict"`
	Milliseconds int64           `json:"milliseconds"`
}

// A Summary says how a run ended. Its JSON names are a public contract.
type Summary struct {
	Status       verdict.Status `json:"status"`
	Reason       string         `json:"reason"`
	ExitCode     int            `json:"exit_code"`
	Host         string         `json:"host"`
	Session      string         `json:"session,omitempty"`
	Transcript   string         `json:"transcript,omitempty"`
	Rounds       []Round        `json:"rounds"`
	Milliseconds int64          `json:"milliseconds"`
}

// run is a Driver at work.
type run struct {
	Driver
	ending ending
	spent  budget.State
}

// Run drives the agent until it may stop. Failures are part of the summary.
func (d Driver) Run(ctx context.Context) Summary {
	started := time.Now()
	r := &run{Driver: d}
	var release func()
	r.ending, release = watch(ctx, d.Timeout, d.Signals)
	defer release()

	var rounds []Round
	for message := ""; ; {
		round := r.round(len(rounds)+1, message)
		rounds = append(rounds, round)
		if d.Report != nil {
			d.Report(round)
		}
		v := round.Verdict
		if v.Decision == verdict.Stop {
			at := d.Agent.Place()
			return Summary{
				Status: v.Status, Reason: v.Reason, ExitCode: exitCode(v.Status), Rounds: rounds,
				Host: at.Host, Session: at.Session, Transcript: at.Path, Milliseconds: time.Since(started).Milliseconds(),
			}
		}
		message = nudge.Message(v.NextStep)
	}
}

func exitCode(s verdict.Status) int {
	switch s {
	case verdict.Done:
		return 0
	case verdict.GaveUp:
		return 1
	case verdict.HostError:
		return 2
	case verdict.Handoff, verdict.Blocked, verdict.UserStop:
		return 3
	}
	return 4
}

func (r *run) round(number int, message string) Round {
	started := time.Now()
	err := r.play(number, message)
	stopped := time.Now()
	var result pipeline.Result
	if err == nil {
		result, err = r.judge(r.ending.asked)
	}
	var record store.Record
	if err = cmp.Or(context.Cause(r.ending.asked), err); err != nil {
		record = r.cutShort(err)
	} else {
		record = r.settle(number, result)
	}
	record.Milliseconds = time.Since(stopped).Milliseconds()
	round := Round{Number: number, Verdict: record.Verdict}
	if round.DecisionID, err = r.keep(record); err != nil {
		round.Verdict.Note = join(round.Verdict.Note, "The decision was not logged: "+err.Error())
	}
	if record.Withheld != "" {
		round.Verdict = round.Verdict.Allow(verdict.GaveUp, "In observe mode the agent is not sent back. Still open: "+record.Verdict.Reason)
	}
	round.Milliseconds = time.Since(started).Milliseconds()
	return round
}

func (r *run) judge(ctx context.Context) (pipeline.Result, error) {
	judge := r.Judge
	c, err := r.Agent.Conversation(ctx, judge.ReadOptions())
	if err != nil {
		return pipeline.Result{}, err
	}
	// The agent's process has gone, so no background work will wake it.
	c.WakeUps, judge.Unattended = nil, true
	// Success needs a pass, so the verifier runs even if no edit was seen.
	if judge.Verifier != nil {
		c.Verification, judge.Verifier = new(judge.Verifier.Verify(ctx)), nil
	}
	if judge.Model != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.ModelTimeout)
		defer cancel()
	}
	result := judge.Decide(ctx, c)
	result.Verdict.Verification = cmp.Or(result.Verdict.Verification, c.Verification)
	return result, nil
}

// settle holds a verdict to the verifier and the limits.
func (r *run) settle(number int, result pipeline.Result) store.Record {
	v := result.Verdict
	if v.Status == verdict.Done && r.Judge.Verifier != nil {
		switch check := v.Verification; check.Observed {
		case verdict.Failed:
			v = v.Allow(verdict.GaveUp, fmt.Sprintf("The verifier `%s` fails.", check.Command))
		case verdict.NotRun:
			v = v.Allow(verdict.Uncertain, fmt.Sprintf("The verifier `%s` gave no result: %s", check.Command, check.Output))
		}
	}
	record := store.Record{Objective: result.Marks.Objective, Progress: result.Marks.Progress, LastMessage: result.Ledger.LastText}
	switch {
	case v.Decision == verdict.Continue && r.Observe:
		record.Withheld = "observe"
	case v.Decision == verdict.Continue && number == r.Rounds:
		v = v.Allow(verdict.GaveUp, fmt.Sprintf("Round %d was the last allowed. Still open: %s", number, v.Reason))
	default:
		// A run has one request, whatever the agent's transcript makes of it.
		result.Marks.Objective = ""
		if spent := result.Spend(&r.spent); v.Status == result.Verdict.Status || spent.Decision == verdict.Continue {
			v = spent
		}
	}
	record.Verdict = v
	return record
}

// cutShort is the record of a round whose stop could not be judged.
func (r *run) cutShort(err error) store.Record {
	v := verdict.Verdict{Policy: cmp.Or(r.Judge.Policy, verdict.Auto), Source: verdict.FromRules, Findings: []verdict.Finding{}}
	if stop, ok := errors.AsType[interruption](err); ok {
		return store.Record{Verdict: v.Allow(verdict.UserStop, fmt.Sprintf("The run was ended by a signal (%s).", stop.signal))}
	}
	if errors.Is(err, errTimeUp) {
		return store.Record{Verdict: v.Allow(verdict.GaveUp, fmt.Sprintf("The time limit of %s ran out.", r.Timeout))}
	}
	return store.Record{Verdict: v.Allow(verdict.HostError, err.Error())}
}

const logTimeout = 5 * time.Second

// keep logs a decision. The budget is the run's own, so a log that can't be
// written changes nothing.
func (r *run) keep(record store.Record) (id string, err error) {
	if r.Log == nil {
		return "", nil
	}
	at := r.Agent.Place()
	record.Project, record.Unattended, record.NudgesLeft = r.Project, true, r.spent.Left(r.Judge.Limits)
	if info, err := os.Stat(at.Path); err == nil {
		record.Transcript, record.TranscriptSize = at.Path, info.Size()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ending.asked), logTimeout)
	defer cancel()
	record, _, err = r.Log.Decide(ctx, store.Session{Host: at.Host, ID: at.Session}, "", func(*budget.State) store.Record { return record })
	return record.ID, err
}

func join(first, second string) string {
	if first == "" {
		return second
	}
	return first + " " + second
}
