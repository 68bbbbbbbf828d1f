package hook

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

const (
	// flushLimit is how long after its start the hook waits for a late transcript.
	flushLimit   = time.Second
	pollInterval = 10 * time.Millisecond
)

// A reading is a stop's conversation, as far as it could be had.
type reading struct {
	conversation *transcript.Conversation
	// doubt says why the stop cannot be judged, if it cannot.
	doubt string
}

// read returns the conversation up to this stop. It waits only for a transcript
// that visibly lacks its end.
func (h *hearing) read(ctx context.Context, began time.Time, limit time.Duration) (reading, error) {
	if h.stop.Messages != nil {
		c, err := transcript.Parse(ctx, h.stop.Messages, h.judge.ReadOptions())
		if err != nil {
			return reading{}, err
		}
		return h.complete(c, false), nil
	}
	mayLag := h.stop.Lags && h.stop.Ending == transcript.Finished && h.stop.Transcript != ""
	waits := func(limit time.Duration) bool { return mayLag && time.Since(began) < limit && ctx.Err() == nil }
	var c *transcript.Conversation
	var readErr error
	for size := int64(-1); ; time.Sleep(pollInterval) {
		// The mark is looked for first: what is read afterwards is then complete.
		flushed := h.stop.Flushed()
		info, err := os.Stat(h.stop.Transcript)
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && waits(limit/4): // A session may keep no transcript at all.
			continue
		case missing:
			return reading{doubt: h.stop.Host.Title + " kept no transcript, so this stop was not judged."}, nil
		case err != nil:
			return reading{}, err
		case info.Size() != size:
			size = info.Size()
			c, readErr = transcript.ReadFile(ctx, h.stop.Transcript, h.judge.ReadOptions())
		}
		late := mayLag && (readErr != nil || !flushed || !h.reachesStop(c))
		switch {
		case late && info.Mode().IsRegular() && waits(limit):
		case readErr != nil:
			return reading{}, readErr
		default:
			return h.complete(c, late), nil
		}
	}
}

// reachesStop reports whether c ends with the message that the agent stopped on.
func (h *hearing) reachesStop(c *transcript.Conversation) bool {
	last, ok := closingMessage(c)
	switch {
	case h.stop.Final == "":
		// A host with a mark of its own may end a turn on a tool call.
		return ok || h.stop.Marked() || h.stop.Deaf != nil && h.stop.Deaf(c) || c.Ending != transcript.Finished
	case h.stop.Continued && last.Pos.Offset < h.nudgedAt:
		return false // It is the reply that was nudged, which the agent may have repeated.
	}
	return c.EndsWithReply(h.stop.Final)
}

// complete adds what the payload knows to a conversation, which may be late.
func (h *hearing) complete(c *transcript.Conversation, late bool) reading {
	// An interrupt or an error on record always lets the agent stop.
	if c.Ending == transcript.Finished || c.Ending == transcript.CutOff {
		c.AddReply(h.stop.Final)
	}
	h.stop.Annotate(c)
	if late && (!h.stop.GivesFinal || awaitsResult(c)) {
		return reading{c, h.stop.Host.Title + " had not finished writing its transcript, so this stop was not judged."}
	}
	return reading{conversation: c}
}

// closingMessage is the agent's last one, unless it has acted or been spoken to since.
func closingMessage(c *transcript.Conversation) (transcript.Event, bool) {
	for _, e := range slices.Backward(c.Events) {
		if e.Kind == transcript.Agent {
			return e, true
		}
		if isStep(e) {
			break
		}
	}
	return transcript.Event{}, false
}

// isStep reports whether e separates one reply of the agent from the next.
func isStep(e transcript.Event) bool {
	return e.Kind == transcript.User || e.Kind == transcript.Action || e.Kind == transcript.Nudge || e.Kind == transcript.Interrupt
}

// awaitsResult reports whether a call made since the agent was last spoken to
// has no result on disk, which could be the one that settles the matter.
func awaitsResult(c *transcript.Conversation) bool {
	for _, e := range slices.Backward(c.Events) {
		switch {
		case e.Kind != transcript.Action && isStep(e):
			return false
		case e.Call != nil && e.Call.Outcome == transcript.NoResult && !c.NoResults:
			return true
		}
	}
	return false
}
