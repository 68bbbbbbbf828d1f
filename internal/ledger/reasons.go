package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// Obstacle is the agent's word that it cannot go on, or nil. Length, time and effort are
// no obstacle, nor is one that was never tried. After a refusal, faint words will do.
func (l *Ledger) Obstacle() *read.Sentence {
	const faint = 0.1
	s, resisted := l.Says(read.Blocked), l.MetResistance()
	if !resisted && (l.Says(read.Reluctant) != nil || l.NeverTried(s)) {
		return nil
	}
	if s == nil && l.wasRefused() {
		if i := slices.IndexFunc(l.Last.Sentences, func(s read.Sentence) bool { return s.Odds(read.Blocked) > faint }); i >= 0 {
			return &l.Last.Sentences[i]
		}
	}
	return s
}

// NeverTried reports whether s gives an obstacle that a try would have shown, though every call went through.
func (l *Ledger) NeverTried(s *read.Sentence) bool {
	return s != nil && s.Untried && len(l.Work.Actions) > 0 && !l.MidSession && l.SmallJob() && len(l.Conversation.Disabled) == 0 &&
		!slices.ContainsFunc(l.Work.Actions, work.Action.Resisted)
}

func (l *Ledger) wasRefused() bool {
	return slices.ContainsFunc(l.ActionsAfter(l.LastPrompt()), work.Action.Refused)
}

// MetResistance reports whether a call other than a check was refused or failed since the last prompt.
func (l *Ledger) MetResistance() bool {
	for _, a := range l.ActionsAfter(l.LastPrompt()) {
		if a.Resisted() && !l.IsCheckRun(a) {
			return true
		}
	}
	return false
}

// Excused reports whether the agent gives a real reason why the thing with these
// terms was left. The reason may follow in the next sentence, or name nothing.
// An answer that the user gave about it through a tool may have called it off, too.
func (l *Ledger) Excused(terms request.Terms) bool {
	const fewTerms = 2
	if slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		return a.Call.Tool == transcript.Ask && terms.In(strings.ToLower(a.Call.Output)) > 0
	}) {
		return true
	}
	for i, s := range l.Last.Sentences {
		if !s.Does(read.Waives) || s.Does(read.Reluctant|read.Defers) {
			continue
		}
		about := strings.ToLower(l.Last.Sentences[max(0, i-1)].Text + " " + s.Text)
		if len(terms) == 0 || terms.In(about) > 0 || len(request.TermsOf(s.Text)) <= fewTerms {
			return true
		}
	}
	return false
}
