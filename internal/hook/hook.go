// Package hook answers a host whose agent has stopped. Whatever goes wrong, it
// answers within one deadline, and then lets the agent stop with a note.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Hook is what answering a stop takes.
type Hook struct {
	Machine host.Machine
	// Host, if set, is taken to be the caller, whatever the payload looks like.
	Host *host.Host
	// Settings and Judge give what applies to an agent that works in dir.
	Settings func(dir string) (config.Settings, error)
	Judge    func(s config.Settings, dir string) (pipeline.Judge, error)
	// Program is this executable, by which the hook finds its background entry.
	Program string

	// background is set in the entry that the host does not wait for.
	background bool
	// Tests replace the defaults of these.
	offlineDeadline, flushLimit time.Duration
}

// An attempt is the handling of one stop.
type attempt struct {
	Hook
	began time.Time
	// overdue fires when the work must be given up.
	overdue *time.Timer

	mu sync.Mutex
	// known is what a failure can be reported with.
	known progress
}

type progress struct {
	stop     *host.Stop
	project  string
	deadline time.Duration
	// quiet is set during a pause, when even a failure is not shown.
	quiet bool
	notes []string
	// taken is set once the background entry knows that the stop is its own.
	taken bool
}

// Answer reads a payload from stdin and returns what to print. The caller must
// exit soon afterwards, because work that hangs is left behind.
func (h Hook) Answer(ctx context.Context, stdin io.Reader) (stdout, stderr string) {
	caller, reply := h.answer(ctx, h.payloadIn(stdin))
	return caller.Encode(reply)
}

func (h Hook) payloadIn(stdin io.Reader) func() (*host.Stop, error) {
	return func() (*host.Stop, error) { return hosts.Decode(stdin, h.Host, h.Machine) }
}

// Reply is Answer for a stop that came by another way than a hook's payload.
func (h Hook) Reply(ctx context.Context, stop *host.Stop) host.Reply {
	_, reply := h.answer(ctx, func() (*host.Stop, error) { return stop, nil })
	return reply
}

func (h Hook) answer(ctx context.Context, receive func() (*host.Stop, error)) (*host.Host, host.Reply) {
	h.offlineDeadline, h.flushLimit = cmp.Or(h.offlineDeadline, offlineDeadline), cmp.Or(h.flushLimit, flushLimit)
	a := &attempt{Hook: h, began: time.Now(), overdue: time.NewTimer(h.offlineDeadline - timeToReport)}
	a.known.deadline = h.offlineDeadline
	defer a.overdue.Stop()

	var reply host.Reply
	outcome := guard(func() (err error) {
		reply, err = a.run(ctx, receive)
		return err
	})
	if err := a.await(ctx, outcome); err != nil {
		return a.caller(), a.fail(ctx, err)
	}
	return a.caller(), reply
}

// Dismiss takes a payload that will get no answer, so that the host's write of
// it does not fail.
func Dismiss(stdin io.Reader) {
	select {
	case <-guard(func() error {
		_, err := io.Copy(io.Discard, stdin)
		return err
	}):
	case <-time.After(timeToReport):
	}
}

// guard runs work in the background, and reports a panic as its error.
func guard(work func() error) <-chan error {
	outcome := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				outcome <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		outcome <- work()
	}()
	return outcome
}

func (a *attempt) await(ctx context.Context, outcome <-chan error) error {
	select {
	case err := <-outcome:
		return err
	case <-a.overdue.C:
		if known := a.progress(); known.stop != nil {
			return fmt.Errorf("no decision within %s", known.deadline)
		}
		return fmt.Errorf("the hook's input did not arrive within %s", a.offlineDeadline)
	case <-ctx.Done():
	}
	// A verifier or a model's command must be ended before the process is.
	select {
	case <-outcome:
	case <-time.After(timeToRecord):
	}
	return context.Cause(ctx)
}

func (a *attempt) progress() progress {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.known
}

func (a *attempt) learn(update func(*progress)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	update(&a.known)
}

func (a *attempt) caller() *host.Host {
	if stop := a.progress().stop; stop != nil {
		return stop.Host
	}
	return a.Host
}

// fail logs the cause, if that can be done in time, and words it for the user.
func (a *attempt) fail(ctx context.Context, cause error) host.Reply {
	known := a.progress()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), a.timeToLogFailure())
	defer cancel()
	select {
	case <-guard(func() error { return a.logFailure(ctx, known, cause) }):
	case <-ctx.Done():
	}
	if !known.quiet {
		known.notes = append(known.notes, failureNote(cause))
	}
	return host.Reply{Note: joinNotes(known.notes)}
}

func (a *attempt) logFailure(ctx context.Context, known progress, cause error) error {
	state, err := config.StateDir(a.Machine.Getenv)
	if err != nil || known.stop != nil && known.stop.Probe || a.background && !known.taken {
		return err
	}
	r := store.Record{
		Project: known.project, Background: a.background, Failure: cause.Error(), Milliseconds: time.Since(a.began).Milliseconds(),
		Verdict: verdict.Verdict{Policy: verdict.Auto, Source: verdict.FromRules}.Allow(verdict.Uncertain, "doneyet failed, so the stop was not judged."),
	}
	session := store.Session{Host: "unknown"}
	if known.stop != nil {
		session = store.Session{Host: known.stop.Host.Name, ID: known.stop.Session}
		r.Transcript, r.LastMessage = known.stop.Transcript, known.stop.Final
	}
	records, decide := file.New(state), func(*budget.State) store.Record { return r }
	if _, _, err = records.Decide(ctx, session, "", decide); err != nil && session.ID != "" {
		// The session's budget may be the very thing that failed.
		_, _, err = records.Decide(ctx, store.Session{Host: session.Host}, "", decide)
	}
	return err
}
