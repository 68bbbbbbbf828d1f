package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// maxSearched is the number of actions past which any word is likely to have
// turned up somewhere, so that looking tells nothing.
const maxSearched = 300

// traces are the words that the work left behind, to be searched for those of a request or a plan.
type traces struct {
	all []trace
	// since is the last event that is too far back to be searched, or -1.
	since int
	// latest remembers the last event that holds a term, or -1.
	latest map[string]int
}

// A trace is all that one piece of work wrote or ran.
type trace struct {
	event  int
	pieces []string
	// text joins the pieces in lower case, once a term has been looked for in them.
	text string
}

// tracesBesides leaves out the changes to a plan's file, if one is given, since a tick repeats an item's words.
func (l *Ledger) tracesBesides(planFile string) *traces {
	t, actions := &traces{since: -1, latest: map[string]int{}}, l.Work.Actions
	if skipped := len(actions) - maxSearched; skipped > 0 {
		t.since, actions = actions[skipped-1].Event, actions[skipped:]
	}
	for _, a := range actions {
		ticks := planFile != "" && strings.Contains(a.Call.Command, path.Base(planFile)) && !strings.ContainsAny(a.Call.Command, "&\n")
		if !Counts(a) || ticks {
			continue
		}
		var pieces []string
		if len(a.Call.Changes) == 0 {
			pieces = []string{a.Call.Name, a.Call.Input, a.Call.Command}
		}
		for _, c := range a.Call.Changes {
			if planFile == "" || !SamePath(c.Path, planFile) {
				pieces = append(pieces, c.Path, c.Old, c.New)
			}
		}
		t.all = append(t.all, trace{event: a.Event, pieces: pieces})
	}
	return t
}

// last is the latest event whose work holds a term, or -1.
func (t *traces) last(term string) int {
	event, known := t.latest[term]
	if known {
		return event
	}
	t.latest[term] = -1
	for i := range slices.Backward(t.all) {
		one := &t.all[i]
		if one.text == "" {
			one.text = strings.ToLower(strings.Join(one.pieces, "\n"))
		}
		if strings.Contains(one.text, term) {
			t.latest[term] = one.event
			break
		}
	}
	return t.latest[term]
}

// after counts the terms that occur in the work after an event.
func (t *traces) after(terms request.Terms, event int) (n int) {
	if event < t.since {
		return len(terms)
	}
	for term := range terms {
		if t.last(term) > event {
			n++
		}
	}
	return n
}

// Touched counts the terms that occur in the work after an event.
func (l *Ledger) Touched(terms request.Terms, event int) int { return l.traces().after(terms, event) }
