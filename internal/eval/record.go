package eval

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// FromRecord makes a case of a logged decision, labelled as it was decided. The
// caveats say how the case falls short of what was judged.
func FromRecord(ctx context.Context, r store.Record) (c Case, caveats []string, err error) {
	judge := pipeline.Judge{Policy: cmp.Or(r.Verdict.Policy, verdict.Auto)}
	conversation, err := asJudged(ctx, r, judge.ReadOptions())
	if err != nil {
		caveats = append(caveats, "the case has only the request and the last message, since the transcript can't be read: "+err.Error())
		conversation = &transcript.Conversation{Events: []transcript.Event{{Kind: transcript.User, Text: r.Verdict.Objective}}}
	}
	// The host may have handed the last message to the hook before it wrote it down.
	if r.LastMessage != "" && !endsWith(conversation, r.LastMessage) {
		conversation.Events = append(conversation.Events, transcript.Event{Kind: transcript.Agent, Text: r.LastMessage})
	}
	conversation.Unattended, conversation.Verification = r.Unattended, r.Verdict.Verification

	c = Case{ID: r.ID, Set: "exported", Why: r.Verdict.Reason, Expect: map[verdict.Policy]verdict.Decision{judge.Policy: r.Verdict.Decision}}
	if c.Request, err = export(conversation); err != nil {
		return c, nil, err
	}
	if !(Runner{Judge: judge}).Run(ctx, []Case{c})[0].Right() {
		caveats = append(caveats, "the offline checks decide this case otherwise than the hook did: it may have rested on a model, the settings, the budget or what only the host knew")
	}
	return c, caveats, nil
}

func asJudged(ctx context.Context, r store.Record, o transcript.Options) (*transcript.Conversation, error) {
	if r.Transcript == "" {
		return nil, errors.New("none was kept")
	}
	f, err := os.Open(r.Transcript)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return transcript.Read(ctx, io.NewSectionReader(f, 0, r.TranscriptSize), o)
}

// endsWith compares only the ends, because the log cuts the middle out of a long message.
func endsWith(c *transcript.Conversation, logged string) bool {
	end := func(s string) string { return text.Tail(strings.TrimSpace(s), 16) }
	for i := len(c.Events) - 1; i >= 0 && c.Events[i].Kind != transcript.User && c.Events[i].Kind != transcript.Nudge; i-- {
		if e := c.Events[i]; e.Kind == transcript.Agent {
			return strings.HasSuffix(end(logged), strings.TrimPrefix(end(redact.Secrets(e.Text)), "…"))
		}
	}
	return false
}
