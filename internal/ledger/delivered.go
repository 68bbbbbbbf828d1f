package ledger

import (
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// setDeliveredTextAside keeps a requested text from being read as the agent's own
// words: a translation announces nothing, and an interview question asks nothing.
func (f *Ledger) setDeliveredTextAside() {
	if f.LastChange() != nil {
		return
	}
	if c := f.Asked.Count; c != nil && c.Listed {
		f.muteList()
	}
	const shortestText = 3 // sentences
	m := &f.Last
	inChat := !f.WorkedAfter(-1) && !f.Asked.Terms.NamesFile()
	if !inChat || !f.Asked.Has(request.Rewords) && (!f.Asked.Has(request.Composes) || len(m.Sentences) < shortestText) {
		return
	}
	for i := range m.Sentences {
		s := &m.Sentences[i]
		if s.Acts == 0 && s != m.Cued || request.ReadStep(s.Text).Is(request.Writes) {
			continue
		}
		s.Acts &^= read.Announces | read.Able | read.Admits | read.Waits
		m.Forget(s)
	}
}

// muteList leaves alone a list that is mostly questions, which may be for the user.
func (f *Ledger) muteList() {
	var items []*read.Sentence
	asking := 0
	for i := range f.Last.Sentences {
		if s := &f.Last.Sentences[i]; s.Listed {
			if items = append(items, s); s.Does(read.Asks) {
				asking++
			}
		}
	}
	if 2*asking >= len(items) && !f.Asked.Has(request.Questions) {
		return
	}
	for _, s := range items {
		s.Acts = 0
		f.Last.Forget(s)
	}
}
