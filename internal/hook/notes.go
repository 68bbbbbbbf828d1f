package hook

import (
	"errors"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/pause"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const maxNoteBytes = 1000

// reply words a verdict for the agent and for the user.
func reply(to *host.Host, v verdict.Verdict, withheld string, notes []string) host.Reply {
	var r host.Reply
	if v.Decision == verdict.Continue && withheld == "" {
		r.Nudge = nudge.Message(v.NextStep)
		if to.ShowsNudge {
			v.NextStep = ""
		}
	}
	r.Note = joinNotes(append(notesOn(v, withheld), notes...))
	return r
}

// notesOn is what the user is told. A verdict that they had withheld is for the
// log alone, except where part of doneyet failed.
func notesOn(v verdict.Verdict, withheld string) []string {
	var notes []string
	switch {
	case withheld == paused:
		return nil
	case withheld == hostIgnores && v.Decision == verdict.Continue:
		notes = []string{"this is unfinished, but the host lets no hook continue a turn that ends in structured output. " + v.NextStep,
			`"doneyet run" can send such an agent back.`}
	case withheld == signed && v.Decision == verdict.Continue:
		notes = []string{"this is unfinished, but a reply with signed thinking cannot be continued. " + v.NextStep}
	case withheld == observing, withheld == hostGoal:
	case v.Decision == verdict.Continue:
		notes = []string{"sent the agent back. " + v.NextStep,
			`run "doneyet explain" for the evidence, "doneyet wrong" if this was a mistake, or "doneyet pause" to stop these nudges.`}
	case v.Status == verdict.GaveUp:
		notes = []string{"gave up, and let the agent stop. " + v.Reason, v.Warning}
	case v.Warning != "":
		notes = []string{"let the agent stop, but take care. " + v.Warning}
	}
	return append(notes, v.Note)
}

// lateNotes are those of a stop that was judged in the background, from where the host shows none.
func lateNotes(r store.Record) []string {
	notes := notesOn(r.Verdict, r.Withheld)
	if r.Failure != "" {
		notes = []string{failureNote(errors.New(r.Failure))}
	}
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) > 0 {
		notes[0] = "at the previous stop: " + notes[0]
	}
	return notes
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
