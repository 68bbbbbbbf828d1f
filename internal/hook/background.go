package hook

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A host that can wake its agent starts two entries at each stop, and waits for
// only one. Both work out which of them the stop belongs to, and the other keeps quiet.

// watchInterval is how often the background entry looks whether the session has moved on.
const watchInterval = 250 * time.Millisecond

// AnswerInBackground is Answer for the entry that the host does not wait for. It
// returns the nudge to wake the agent with, or "".
func (h Hook) AnswerInBackground(ctx context.Context, stdin io.Reader) string {
	h.background = true
	_, reply := h.answer(ctx, h.payloadIn(stdin))
	return reply.Nudge
}

// belongsToBackground reports whether a person would otherwise wait for a model.
func (a *attempt) belongsToBackground(ctx context.Context, h *hearing, read reading) bool {
	if h.stop.TypedSince == nil || h.judge.Model == nil || read.doubt != "" {
		return false
	}
	offline := h.judge
	offline.Model, offline.Verifier, offline.Rules.List = nil, nil, nil
	return h.stop.Host.JudgesInBackground(a.Machine, a.Program, a.progress().project) && offline.Decide(ctx, read.conversation).Open
}

// decideUnlessOvertaken ends the model's and the verifier's work, and drops the
// verdict, as soon as the session moves on.
func (a *attempt) decideUnlessOvertaken(ctx context.Context, h *hearing, read reading) pipeline.Result {
	w := watch{hearing: h, since: a.began, project: a.progress().project, key: identify(h.stop, read.conversation), size: read.conversation.Size}
	deciding, cancel := context.WithCancel(ctx)
	defer cancel()
	watched := guard(func() error {
		defer cancel()
		w.await(deciding)
		return nil
	})
	result := h.decide(deciding, read)
	cancel()
	if err := <-watched; err != nil || w.movedOn(ctx) {
		h.overtaken = true
		result.Verdict = result.Verdict.Allow(verdict.Uncertain, "The session moved on before the verdict was in, so it was dropped.")
		result.Verdict.Warning, result.Verdict.Note = "", ""
	}
	return result
}

// A watch follows a session after the stop with the given key.
type watch struct {
	*hearing
	since        time.Time
	project, key string
	// size is how much of the transcript has been seen.
	size  int64
	moved bool
}

// await returns when the session has moved on, or ctx has ended.
func (w *watch) await(ctx context.Context) {
	for !w.moved {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchInterval):
			w.movedOn(ctx)
		}
	}
}

// movedOn reports whether the user has typed or paused, or the agent has been woken by something else.
func (w *watch) movedOn(ctx context.Context) bool {
	p, _ := pause.Find(w.state, w.project, time.Now()) // The other entry reports a failure.
	w.moved = w.moved || p != nil || w.stop.TypedSince(w.since) || w.transcriptMovedOn(context.WithoutCancel(ctx))
	return w.moved
}

func (w *watch) transcriptMovedOn(ctx context.Context) bool {
	if info, err := os.Stat(w.stop.Transcript); err == nil && info.Size() == w.size {
		return false
	}
	c, err := transcript.ReadFile(ctx, w.stop.Transcript, w.judge.ReadOptions())
	if err != nil {
		return true
	}
	w.size = c.Size
	_, flushed := closingMessage(c)
	return identify(w.stop, c) != w.key || flushed && !c.EndsWithReply(w.stop.Final)
}
