package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// WroteOutCall reports whether the turn ends in a tool call's markup that was not meant to be shown.
func (l *Ledger) WroteOutCall() bool {
	marker := ""
	if thought := l.LastThought(); thought >= 0 {
		marker = work.CallInText(l.Events[thought].Text)
	} else if l.FinalCall == nil {
		marker = work.CallInText(l.LastText)
	}
	if marker == "" {
		return false
	}
	aboutMarkup := l.UserWrote(marker) && (strings.Contains(marker, "_") || l.UserWrote("<") || l.Asked.Question || l.Means() == Words)
	return !aboutMarkup && !l.asksForMarkup() && !l.showsMarkup()
}

// asksForMarkup reports whether an agent that has made no call was told to answer in such a form.
func (l *Ledger) asksForMarkup() bool {
	forms := request.Terms{" json": {}, "tool call": {}, "function call": {}, "example": {}, "fixture": {}, "{": {}}
	if len(l.Work.Actions) > 0 {
		return false
	}
	return slices.ContainsFunc(l.Conversation.Events, func(e transcript.Event) bool {
		words := strings.ToLower(e.Text)
		setsForm := e.Kind == transcript.System && strings.Contains(words, "json") && !strings.Contains(words, "tool") && !strings.Contains(words, "function")
		return setsForm || e.Kind == transcript.User && forms.In(words) > 0
	})
}

// showsMarkup reports whether the agent leads up to it with a colon, in words that announce no step.
func (l *Ledger) showsMarkup() bool {
	const faint = 0.1
	return slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool {
		return strings.HasSuffix(s.Text, ":") && s.Odds(read.Announces) < faint && strings.HasPrefix(l.textAfter(&s), "\n")
	})
}
