package hook

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Why a nudge is not sent, as the log puts it.
const (
	observing   = "observe"
	paused      = "paused"
	hostGoal    = "host_goal"
	hostIgnores = "host_ignores"
	signed      = "signed_thinking"
)

// A hearing is one stop with all that it is judged by.
type hearing struct {
	stop    *host.Stop
	state   string
	records *file.Store
	session store.Session
	judge   pipeline.Judge
	// withheld is set when no nudge may be sent, whatever the verdict.
	withheld string
	// overtaken means that the session moved on while it was judged in the background.
	overtaken bool
	// nudgedAt is how long the transcript was at the session's previous stop,
	// if that was nudged, and otherwise -1.
	nudgedAt int64
}

func (a *attempt) run(ctx context.Context, receive func() (*host.Stop, error)) (host.Reply, error) {
	stop, err := receive()
	if err != nil {
		return host.Reply{}, err
	}
	dir := cmp.Or(stop.Dir, ".")
	project := config.ProjectRoot(dir)
	a.learn(func(p *progress) { p.stop, p.project = stop, project })
	settings, settingsErr := a.Settings(dir)
	switch {
	case stop.Ignore, a.background && stop.TypedSince == nil, stop.Subagent && !settings.Subagents:
		return host.Reply{}, nil
	case stop.Probe && settingsErr != nil:
		return host.Reply{}, settingsErr
	case stop.Probe:
		return probe(ctx, stop)
	}
	h, err := a.open(stop, project)
	if err = cmp.Or(settingsErr, err); err != nil {
		return host.Reply{}, err
	}
	if h.judge, err = a.Judge(settings, dir); err != nil {
		return host.Reply{}, err
	}
	if a.background && h.judge.Model == nil {
		return host.Reply{}, nil
	}
	if h.withheld == paused {
		h.judge.Model, h.judge.Verifier, h.judge.Rules.List = nil, nil, nil
	} else {
		a.note(settings.Notes...)
		if settings.Mode == observing {
			h.withheld = observing
		}
	}
	return a.hear(ctx, h, a.allowFor(&h.judge, settings))
}

func (a *attempt) note(notes ...string) {
	a.learn(func(p *progress) { p.notes = append(p.notes, notes...) })
}

// open finds the session's state.
func (a *attempt) open(stop *host.Stop, project string) (*hearing, error) {
	state, err := config.StateDir(a.Machine.Getenv)
	if err != nil {
		return nil, err
	}
	h := &hearing{stop: stop, state: state, records: file.New(state), nudgedAt: -1}
	p, err := pause.Find(state, project, a.began)
	if err != nil {
		return nil, err
	}
	if p != nil {
		h.withheld = paused
		a.learn(func(p *progress) { p.quiet = true })
		if !a.background && p.Announce() {
			a.note(pauseNote(p))
		}
	}
	h.session = store.Session{Host: stop.Host.Name, ID: cmp.Or(stop.Session, stop.Transcript)}
	if h.session.ID == "" {
		return nil, fmt.Errorf("%s named neither a session nor a transcript", stop.Host.Title)
	}
	last, _ := h.records.Last(h.session)
	if sendsBack(last) {
		h.nudgedAt = last.TranscriptSize
	}
	if last.Background && last.Time.Before(a.began) && p == nil {
		a.note(lateNotes(last)...)
	}
	return h, nil
}

func sendsBack(r store.Record) bool {
	return r.Verdict.Decision == verdict.Continue && r.Withheld == ""
}

// hear judges the stop by end, and keeps the decision.
func (a *attempt) hear(ctx context.Context, h *hearing, end time.Time) (host.Reply, error) {
	judging, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	read, err := h.read(judging, a.began, a.flushLimit)
	if err != nil {
		return host.Reply{}, err
	}
	key := identify(h.stop, read.conversation)
	if a.belongsToBackground(judging, h, read) != a.background {
		return host.Reply{Note: joinNotes(a.progress().notes)}, nil
	}
	if !h.judge.IsQuick() {
		release, first := claim(h.state, h.session, key)
		if !first {
			return host.Reply{}, nil
		}
		defer release()
	}
	decide := h.decide
	if a.background {
		a.learn(func(p *progress) { p.taken = true })
		decide = func(ctx context.Context, read reading) pipeline.Result { return a.decideUnlessOvertaken(ctx, h, read) }
	}
	result := decide(judging, read)
	result.Marks.Stop, result.Marks.Continued = key, h.stop.Continued
	if h.stop.Guessed {
		// Such a client sends its history anew each time, so a message's position may move.
		result.Marks.Shared, result.Marks.Objective = true, store.Digest(result.Marks.Request)
	}
	r := h.record(judging, read, result)
	r.Background = a.background
	if err := context.Cause(ctx); err != nil {
		return host.Reply{}, err
	}

	seen := false
	_, replayed, err := h.records.Decide(ctx, h.session, key, func(s *budget.State) store.Record {
		if seen = s.Seen(result.Marks); seen {
			r.Verdict = r.Verdict.Allow(verdict.Uncertain, "This stop has had its answer already.")
		} else if h.withheld == "" && !h.overtaken {
			r.Verdict = result.Spend(s)
		}
		r.Project, r.NudgesLeft, r.Milliseconds = a.progress().project, s.Left(h.judge.Limits), time.Since(a.began).Milliseconds()
		return r
	})
	if err != nil || replayed || seen {
		return host.Reply{}, err
	}
	return reply(h.stop.Host, r.Verdict, h.withheld, a.progress().notes), nil
}

func (h *hearing) decide(ctx context.Context, read reading) pipeline.Result {
	if read.doubt != "" {
		v := verdict.Verdict{Policy: cmp.Or(h.judge.Policy, verdict.Auto), Source: verdict.FromRules, Note: read.doubt}
		return pipeline.Result{Verdict: v.Allow(verdict.Uncertain, read.doubt)}
	}
	switch c := read.conversation; {
	case h.withheld != "":
	case c.HostGoal:
		h.withheld = hostGoal
	case h.stop.Deaf != nil && h.stop.Deaf(c):
		h.withheld = hostIgnores
	case h.stop.Signed:
		h.withheld = signed
	}
	return h.judge.Decide(ctx, read.conversation)
}

func (h *hearing) record(ctx context.Context, read reading, result pipeline.Result) store.Record {
	r := store.Record{
		Transcript: h.stop.Transcript,
		Verdict:    result.Verdict, Objective: result.Marks.Objective, Progress: result.Marks.Progress,
		LastMessage: h.stop.Final,
	}
	if r.Verdict.Decision == verdict.Continue {
		r.Withheld = h.withheld
	}
	if c := read.conversation; c != nil {
		r.Unattended = c.Unattended || h.judge.Unattended
		last, _ := closingMessage(c)
		r.LastMessage = cmp.Or(r.LastMessage, last.Text)
		if r.Transcript != "" {
			r.TranscriptSize = c.Size
		}
		r.AfterInterrupt = h.nudgedAt >= 0 && h.interrupted(ctx, c)
	}
	return r
}

// probe answers doctor's made-up stop with the default judge and no state.
func probe(ctx context.Context, stop *host.Stop) (host.Reply, error) {
	var j pipeline.Judge
	c, err := transcript.ReadFile(ctx, stop.Transcript, j.ReadOptions())
	if err != nil {
		return host.Reply{}, err
	}
	return reply(stop.Host, j.Decide(ctx, c).Verdict, "", nil), nil
}
