package hook

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

const (
	// flushLimit is how long after its start the hook waits for a late transcript,
	// and creationLimit how long for one that does not exist: a session may keep none.
	flushLimit    = time.Second
	creationLimit = 300 * time.Millisecond
	pollInterval  = 10 * time.Millisecond
)

// A reading is a stop's conversation, as far as it could be had.
type reading struct {
	conversation *transcript.Conversation
	size         int64
	// doubt says why the stop cannot be judged, if it cannot.
	doubt string
}

// read returns the conversation up to this stop. It waits only for a transcript
// that visibly lacks its end.
func (h *hearing) read(ctx context.Context, began time.Time) (reading, error) {
	if h.stop.Messages != nil {
		c, err := transcript.Parse(ctx, h.stop.Messages, h.judge.ReadOptions())
		if err != nil {
			return reading{}, err
		}
		return h.complete(reading{conversation: c}, true), nil
	}
	r := reading{size: -1}
	var readErr error
	for {
		mayWait := h.stop.Lags && h.stop.Ending == transcript.Finished && h.stop.Transcript != ""
		limit := flushLimit
		// The mark is looked for first: what is read afterwards is then complete.
		flushed := h.stop.Flushed()
		switch info, err := os.Stat(h.stop.Transcript); {
		case errors.Is(err, fs.ErrNotExist):
			r, readErr, limit = reading{doubt: h.stop.Host.Title + " kept no transcript, so this stop was not judged."}, nil, creationLimit
		case err != nil:
			return reading{}, err
		case info.Size() != r.size || r.doubt != "":
			r = reading{size: info.Size()}
			r.conversation, readErr = transcript.ReadFile(ctx, h.stop.Transcript, h.judge.ReadOptions())
			mayWait = mayWait && info.Mode().IsRegular()
		}
		settled := readErr == nil && r.conversation != nil && flushed && h.reachesStop(r.conversation)
		if settled || !mayWait || time.Since(began) >= limit || ctx.Err() != nil {
			if readErr != nil || r.conversation == nil {
				return r, readErr
			}
			return h.complete(r, settled), nil
		}
		time.Sleep(pollInterval)
	}
}

// reachesStop reports whether c ends with the message that the agent stopped on.
func (h *hearing) reachesStop(c *transcript.Conversation) bool {
	closing := closingMessages(c)
	switch {
	case c.Ending != transcript.Finished && h.stop.Final == "":
		return true
	case len(closing) == 0:
		// A host with a mark of its own may end a turn on a tool call.
		return h.stop.Marked()
	case h.stop.GivesFinal && closing[len(closing)-1].Pos.Offset < h.nudgedAt && h.stop.Continued:
		return false // It is the reply that was nudged, which the agent may have repeated.
	}
	return endsWith(closing, h.stop.Final)
}

// complete adds what the payload knows to the conversation.
func (h *hearing) complete(r reading, settled bool) reading {
	c := r.conversation
	h.stop.Annotate(c)
	if h.stop.Final != "" && !endsWith(closingMessages(c), h.stop.Final) {
		c.Events = append(c.Events, transcript.Event{Kind: transcript.Agent, Text: h.stop.Final, Pos: transcript.Position{Offset: r.size}})
	}
	stale := !settled && h.stop.Lags && h.stop.Ending == transcript.Finished
	if stale && (!h.stop.GivesFinal || awaitsResult(c)) {
		r.doubt = h.stop.Host.Title + " had not finished writing its transcript, so this stop was not judged."
	}
	return r
}

// closingMessages are the agent's messages since it last acted or was spoken to.
func closingMessages(c *transcript.Conversation) []transcript.Event {
	var closing []transcript.Event
	for _, e := range slices.Backward(c.Events) {
		if e.Kind == transcript.Agent {
			closing = append(closing, e)
		} else if isStep(e) {
			break
		}
	}
	slices.Reverse(closing)
	return closing
}

// isStep reports whether e separates one reply of the agent from the next.
func isStep(e transcript.Event) bool {
	return e.Kind == transcript.User || e.Kind == transcript.Action || e.Kind == transcript.Nudge || e.Kind == transcript.Interrupt
}

// endsWith compares only the ends and ignores space, because hosts join blocks
// of text in their own ways, and readers clip long messages.
func endsWith(messages []transcript.Event, final string) bool {
	const compared = 400
	end := func(s string) string { return strings.Join(strings.Fields(s[max(0, len(s)-2*compared):]), "") }
	var written string
	for _, e := range messages {
		written = end(written + end(e.Text))
	}
	final = end(strings.ToValidUTF8(final, ""))
	return strings.HasSuffix(written, final[max(0, len(final)-compared/4):])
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

func lastWords(c *transcript.Conversation) string {
	if closing := closingMessages(c); len(closing) > 0 {
		return closing[len(closing)-1].Text
	}
	return ""
}

// interrupted reports whether the user broke off the turn that began with the
// nudge at the previous stop.
func (h *hearing) interrupted(ctx context.Context, c *transcript.Conversation) bool {
	events := c.Events
	if len(events) > 0 && events[0].Pos.Offset >= h.nudgedAt {
		// A new request has come since, and reading ended at it.
		events = h.sinceNudge(ctx)
	}
	broken := c.Ending == transcript.Interrupted
	for _, e := range slices.Backward(events) {
		switch {
		case e.Kind == transcript.Nudge || e.Pos.Offset < h.nudgedAt:
			return broken
		case e.Kind == transcript.Interrupt:
			broken = true
		case e.Kind == transcript.User && !e.MidTurn:
			broken = false
		}
	}
	return broken
}

func (h *hearing) sinceNudge(ctx context.Context) []transcript.Event {
	o := transcript.Options{Opens: func(e transcript.Event) bool { return e.Pos.Offset < h.nudgedAt }}
	var c *transcript.Conversation
	if h.stop.Messages != nil {
		c, _ = transcript.Parse(ctx, h.stop.Messages, o)
	} else if info, err := os.Stat(h.stop.Transcript); err == nil && info.Mode().IsRegular() {
		c, _ = transcript.ReadFile(ctx, h.stop.Transcript, o)
	}
	if c == nil {
		return nil // The decision does not rest on this.
	}
	return c.Events
}
