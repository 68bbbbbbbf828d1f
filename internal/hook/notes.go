package hook

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const maxNoteBytes = 1000

// reply words a verdict for the agent and for the user. A withheld one is for
// the log alone, except where part of doneyet failed.
func reply(v verdict.Verdict, withheld string, notes []string) host.Reply {
	var r host.Reply
	var own []string
	switch {
	case withheld != "":
	case v.Decision == verdict.Continue:
		r.Nudge = nudge.Message(v.NextStep)
		own = append(own, "sent the agent back. "+v.NextStep, `run "doneyet explain" for the evidence, "doneyet wrong" if this was a mistake, or "doneyet pause" to stop these nudges.`)
	case v.Status == verdict.GaveUp:
		own = append(own, "gave up, and let the agent stop. "+v.Reason, v.Warning)
	case v.Warning != "":
		own = append(own, "let the agent stop, but take care. "+v.Warning)
	}
	if withheld != paused {
		own = append(own, v.Note)
	}
	r.Note = joinNotes(append(own, notes...))
	return r
}

func failureNote(cause error) string {
	sentence := text.Head(cause.Error(), maxNoteBytes/2)
	if !strings.HasSuffix(sentence, "?") {
		sentence += "."
	}
	return "could not judge this stop, and let the agent go: " + sentence + ` Run "doneyet doctor".`
}

func pauseNote(p *pause.Pause) string {
	return "paused " + p.String() + `. Run "doneyet resume" to have stops judged again.`
}

func joinNotes(notes []string) string {
	var lines []string
	for _, note := range notes {
		if note != "" {
			lines = append(lines, "doneyet: "+text.Line(redact.Secrets(note), maxNoteBytes))
		}
	}
	return strings.Join(lines, "\n")
}
