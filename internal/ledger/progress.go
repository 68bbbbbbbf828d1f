package ledger

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Progress is how far the objective had come at some point. Work and words are
// kept apart, so that no amount of talk can outweigh a later edit.
type Progress struct {
	// Work counts effects and check runs.
	Work int
	// Answer is a digest of the parts delivered in words, or "" if there are none.
	Answer string
}

// A Nudge is one of doneyet's earlier messages.
type Nudge struct {
	Text  string
	Event int
	// Progress is what had been done when it was sent.
	Progress
}

// A History is the objective's course up to this stop.
type History struct {
	Progress
	Nudges []Nudge
	// Responsive means that the latest turn could have closed a gap without any
	// work: it updated the todo list, or it said something new after looking
	// things up, after a turn that broke off, or about checks that it ran.
	Responsive bool
}

// History follows the objective's progress from nudge to nudge.
func (f *Ledger) History() History {
	var h History
	words := answer{Ledger: f, said: request.Terms{}, parts: map[string]bool{}}
	var turn turnSoFar
	done := f.workByEvent()
	for i, e := range f.Events {
		h.Progress = Progress{h.Work + done[i], words.digest}
		switch e.Kind {
		case transcript.Nudge:
			h.Nudges = append(h.Nudges, Nudge{e.Text, i, h.Progress})
			turn = turn.next()
		case transcript.User:
			turn = turn.next()
		case transcript.Agent:
			if f.EndsTurn(i) {
				turn.closing, turn.newTerms = e.Text, turn.newTerms+words.add(i)
			}
		case transcript.Action:
			turn.called, turn.ticked = true, turn.ticked || e.Call.Tool == transcript.TodoTool
		}
	}
	h.Answer, h.Responsive = words.digest, turn.responsive() || f.explains(turn)
	return h
}

// explains reports whether a turn adds to the report on a job that only ran checks.
func (f *Ledger) explains(turn turnSoFar) bool {
	onlyChecked := len(f.Work.Runs) > 0 && len(f.Work.Changes) == 0 && !f.Asked.Edits
	return onlyChecked && turn.newTerms > 1 && f.Says(read.ClaimsDone|read.ClaimsTests) == nil && !acknowledges(turn.closing)
}

// workByEvent counts a look at CI or a comparison too, though it changes nothing.
func (f *Ledger) workByEvent() map[int]int {
	done := map[int]int{}
	for _, a := range f.Work.Actions {
		if Counts(a) {
			done[a.Event]++
		}
	}
	for _, run := range f.Work.Runs {
		done[run.Event]++
	}
	for _, effect := range slices.Concat(f.Work.Effects, f.Work.Watches) {
		done[effect.Event]++
	}
	return done
}

type turnSoFar struct {
	closing        string
	newTerms       int
	called, ticked bool
	// The turn before ended in mid-sentence, or with no words at all.
	resumed, wasSilent bool
	started            bool
}

func (t turnSoFar) responsive() bool {
	if t.wasSilent && t.closing != "" && !acknowledges(t.closing) {
		return true
	}
	return t.ticked || t.newTerms >= fewTerms && (t.called || t.resumed)
}

func (t turnSoFar) next() turnSoFar {
	last, size := utf8.DecodeLastRuneInString(strings.TrimSpace(t.closing))
	return turnSoFar{started: true, wasSilent: t.started && size == 0, resumed: unicode.IsLetter(last) || last == ','}
}

// EndsTurn reports whether no action of the agent's follows the message at i directly.
func (f *Ledger) EndsTurn(i int) bool {
	for _, e := range f.Events[i+1 : min(len(f.Events), i+8)] {
		if e.Kind != transcript.Thinking && e.Kind != transcript.Agent {
			return e.Kind != transcript.Action
		}
	}
	return true
}

const (
	maxPartText = 32 << 10
	// fewTerms is the least that a sentence must bring to be more than a formality.
	fewTerms = 3
)

// An answer gathers what the agent has delivered in words.
type answer struct {
	*Ledger
	said   request.Terms
	parts  map[string]bool
	digest string
}

// add takes in a message, and counts the terms that no earlier one had.
func (a *answer) add(event int) (newTerms int) {
	message := text.Head(a.Events[event].Text, maxPartText)
	// Where the work is done by tools, words are only a report or a plan.
	inWords := !a.Asked.Change || len(a.Work.Actions) == 0 && len(a.Asked.Files) == 0
	var reading read.Message
	if inWords && event == a.LastAt {
		reading = a.Last
	} else if inWords {
		reading = read.ReadMessage(message)
	}
	// A list beside an announcement is a plan, unless a number of things was asked for.
	plans := reading.Pending != nil && a.Asked.Change && a.Asked.Count == nil
	before := len(a.said)
	for _, s := range prose.Split(message) {
		terms := request.TermsOf(s.Text)
		fresh := len(terms) - len(terms.Shared(a.said))
		a.said.Merge(terms)
		switch {
		case s.Block == prose.Fence:
			a.deliver(s.Text)
		case !inWords, 2*fresh < len(terms):
		case s.Block != prose.Paragraph:
			if !plans {
				a.deliver(s.Text)
			}
		case aboutTheWork(reading, s.Text):
		case fresh >= fewTerms, !a.Asked.Change && a.digest == "" && !acknowledges(s.Text):
			a.deliver(s.Text)
		}
	}
	return len(a.said) - before
}

func (a *answer) deliver(part string) {
	if !a.parts[part] {
		a.parts[part] = true
		sum := fnv.New64a()
		sum.Write([]byte(a.digest + part))
		a.digest = strconv.FormatUint(sum.Sum64(), 16)
	}
}

// aboutTheWork reports whether a sentence announces, claims or excuses, and so delivers nothing.
func aboutTheWork(m read.Message, sentence string) bool {
	return slices.ContainsFunc(m.Sentences, func(s read.Sentence) bool { return s.Acts != 0 && s.Text == sentence })
}

// acknowledges reports whether a text is no more than "OK" or "Thanks".
func acknowledges(s string) bool {
	kind := request.KindOf(s)
	return kind == request.Assent || kind == request.Thanks
}
