package pipeline

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// allowForUnread keeps a conversation that was only partly understood from
// passing for done, and tells the user what a nudge was decided without.
func allowForUnread(v verdict.Verdict, c *transcript.Conversation) verdict.Verdict {
	const maxNames = 400
	if v.Status == verdict.Done && len(c.Unread) > 0 {
		v = v.Allow(verdict.Uncertain, "Nothing was found missing, but a part of the transcript could not be read.")
	}
	if len(c.Unread) > 0 && (v.Status == verdict.Uncertain || v.Decision == verdict.Continue) {
		v.Note = strings.TrimSpace(v.Note + " Not understood, and left out: " + text.Line(strings.Join(c.Unread, ", "), maxNames) + ".")
	}
	return v
}
