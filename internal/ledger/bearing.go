package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// A Bearing is how work that the agent speaks of, as left or on offer, relates to the request.
type Bearing uint8

// The bearings, from the weakest.
const (
	Beyond  Bearing = iota // it was not requested
	Related                // it has words in common with work that was delivered, as a caveat does
	Owed                   // it was requested, and nothing shows it done
)

// A Mention is a sentence about work that is not done, set against the request.
type Mention struct {
	*read.Sentence
	Terms   request.Terms
	Bearing Bearing
}

// Mentions returns the last message's sentences that do any of acts, the last one first.
func (l *Ledger) Mentions(acts read.Act) []Mention {
	const most = 12
	var mentions []Mention
	for i, s := range slices.Backward(l.Last.Sentences) {
		if s.Does(acts) && len(mentions) < most {
			mentions = append(mentions, l.Mention(&l.Last.Sentences[i]))
		}
	}
	return mentions
}

// Mention sets one sentence against the request.
func (l *Ledger) Mention(s *read.Sentence) Mention {
	terms := request.TermsOf(s.Text)
	return Mention{s, terms, l.bearing(s, terms)}
}

func (l *Ledger) bearing(s *read.Sentence, terms request.Terms) Bearing {
	if len(l.Request) == 0 || l.Unasked(s.Deeds)&^deed.Commit != 0 || len(terms.Shared(l.Asked.RuledOut)) > 0 || l.CountReached() {
		return Beyond
	}
	shared := terms.Shared(l.Asked.Terms)
	unreported, untouched := 0, 0
	for _, term := range shared {
		if !strings.Contains(l.Reported(), term) {
			unreported++
			untouched += 1 - l.Touched(request.Terms{term: {}}, -1)
		}
	}
	switch {
	case s.Does(read.AboutChecks) && !l.asksForChecks() && !l.NamesOpenItem(terms):
		return Beyond // "I haven't tested parse()" names requested work, but what it lacks was not requested
	case l.NamesOpenItem(terms):
		return Owed
	case s.Does(read.Extra) && untouched == 0:
		return Beyond
	case s.Does(read.TheRest) && l.Several():
		return Owed // "three files remain" needs no word in common with "convert them all"
	case len(terms) == 0 && l.Asked.Change, l.NotBegun():
		return Owed
	case len(shared) == 0:
		return Beyond
	case len(shared) == len(terms), 4*unreported >= len(terms), 2*untouched >= min(len(terms), 4)-1 && untouched > 0:
		return Owed
	}
	return Related
}

// NamesOpenItem reports whether terms are about something that the ledger has as open.
func (l *Ledger) NamesOpenItem(terms request.Terms) bool {
	return slices.ContainsFunc(l.Items, func(i Item) bool {
		return i.State == Open && i.Kind != Todo && len(i.terms.Shared(terms)) > 0
	})
}

func (l *Ledger) asksForChecks() bool {
	for _, w := range [...]request.Want{request.WriteTests, request.RunTests, request.PassTests, request.FixTests, request.PassLint, request.PassTypes} {
		if l.Asked.Has(w) {
			return true
		}
	}
	return slices.ContainsFunc(l.Asked.Parts, func(p request.Part) bool { return p.Verifies })
}

// NotBegun reports whether an order that takes tools has had no work at all.
func (l *Ledger) NotBegun() bool {
	// With no call on record, words may be the work, unless it is plainly an edit.
	needsTools := l.Asked.Edits || len(l.Work.Actions) > 0 || l.Asked.Deeds != 0
	ordered := l.Asked.Change && !l.Asked.Question && l.Means() != Words
	return ordered && needsTools && !l.WorkedAfter(-1) && len(l.Work.Changes) == 0 && !l.Incomplete()
}

// DeedsIn returns the deeds that some words order or speak of.
func DeedsIn(words string) deed.Deed {
	deeds := request.ReadPart(words).Deeds
	for _, s := range read.ReadMessage(words).Sentences {
		deeds |= s.Deeds
	}
	return deeds
}
