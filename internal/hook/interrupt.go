package hook

import (
	"context"
	"os"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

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
	o := transcript.Options{Hosts: hosts.Readers(), Opens: func(e transcript.Event) bool { return e.Pos.Offset < h.nudgedAt }}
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
