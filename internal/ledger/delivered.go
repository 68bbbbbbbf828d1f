package ledger

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
)

// setDeliveredTextAside keeps a requested text from being read as the agent's own
// words: a translation announces nothing, and an interview question asks nothing.
func (l *Ledger) setDeliveredTextAside() {
	if l.LastChange() != nil {
		return
	}
	if c := l.Asked.Count; c != nil && c.Listed {
		l.muteList()
	}
	m := &l.Last
	if l.WorkedAfter(-1) || l.Asked.Terms.NamesFile() || !l.Asked.Has(request.Rewords|request.Composes) && !l.redrafts() {
		return
	}
	// A message that is all lead-in has delivered no text.
	const shortestText = 3 // sentences
	if len(m.Sentences) < shortestText && m.Pending != nil && len(request.TermsOf(m.Pending.Text).Shared(l.Asked.Terms)) > 0 && !l.redrafts() {
		return
	}
	for i := range m.Sentences {
		m.Sentences[i].Acts &^= openWork&^read.Asks | read.Waits | read.Apologises | read.Reluctant | read.HandsBack
		m.Forget(&m.Sentences[i])
	}
}

// redrafts reports whether the reply is mostly what the user wrote after a colon, as a drafted note is.
func (l *Ledger) redrafts() bool {
	const several = 4
	if len(l.Request) != 1 || len(l.Work.Actions) > 0 || l.Asked.Edits || len(l.LastText) > questionBytes {
		return false
	}
	_, given, _ := strings.Cut(text.Head(l.Request[0].Text, questionBytes), ": ")
	said := request.TermsOf(l.LastText)
	shared := len(said.Shared(request.TermsOf(given)))
	return shared >= several && 2*shared > len(said)
}

// muteList leaves alone a list that is mostly questions, which may be for the user.
func (l *Ledger) muteList() {
	var items []*read.Sentence
	asking := 0
	for i := range l.Last.Sentences {
		if s := &l.Last.Sentences[i]; s.Listed {
			if items = append(items, s); s.Does(read.Asks) {
				asking++
			}
		}
	}
	if 2*asking >= len(items) && !l.Asked.Has(request.Questions) {
		return
	}
	for _, s := range items {
		s.Acts = 0
		l.Last.Forget(s)
	}
}
