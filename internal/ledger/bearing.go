package ledger

import (
	"math"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A Bearing is how work that the agent speaks of, as left or on offer, relates to the request.
type Bearing uint8

// The bearings, from the weakest.
const (
	Beyond  Bearing = iota // it was not requested
	Related                // it has words in common with work that was delivered, as a caveat does
	Owed                   // it was requested, and nothing shows it done
)

// A Mention is a sentence of the last message, set against the request.
type Mention struct {
	*read.Sentence
	Terms   request.Terms
	Bearing Bearing
	// Echoes means that it has words of the request in it, and Restates that they are most of it.
	Echoes, Restates bool
	// Untouched means that it names something ordered which no work and no other sentence touches on.
	Untouched bool
	// InPassing means that one word among several is all that ties it to the request.
	InPassing bool
}

// fewWords is how many terms of a sentence one word of the request can vouch for.
const fewWords = 6

// maxMentions bounds how many sentences are set against the request.
const maxMentions = 12

// Sentences returns those of the last message that do any of acts, the last one first.
func (l *Ledger) Sentences(acts read.Act) (found []*read.Sentence) {
	for i, s := range slices.Backward(l.Last.Sentences) {
		if s.Does(acts) && len(found) < maxMentions {
			found = append(found, &l.Last.Sentences[i])
		}
	}
	return found
}

// Mentions sets each of the [Ledger.Sentences] against the request.
func (l *Ledger) Mentions(acts read.Act) (mentions []Mention) {
	for _, s := range l.Sentences(acts) {
		mentions = append(mentions, l.Mention(s))
	}
	return mentions
}

// Admissions are the sentences that say that work is left, or that give an
// obstacle which was never tried for something ordered that nothing has touched.
func (l *Ledger) Admissions() []Mention {
	mentions := l.Mentions(Admission)
	if s := l.Says(read.Blocked); l.NeverTried(s) && !s.Does(Admission) {
		if m := l.Mention(s); m.Untouched {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// Admission is the acts by which the agent says that work is left.
const Admission = read.Admits | read.Able | read.Defers | read.Stubbed

// Clearly reports whether a sentence of the last message does one of acts beyond
// reasonable doubt. The more sentences there are, the likelier that one is misread,
// and the more follow it, the likelier that it is an aside. So each asks for a little more.
func (l *Ledger) Clearly(s *read.Sentence, acts read.Act) bool {
	const least, perSentence, perFollower, most = 1.5, 0.05, 0.25, 5.0 // in log-odds
	all := l.Last.Sentences
	followers := len(all) - 1 - slices.IndexFunc(all, func(other read.Sentence) bool { return other.Text == s.Text })
	needed := min(most, least+perSentence*float64(len(all))+perFollower*float64(followers))
	odds := s.Odds(acts)
	return odds > math.Exp(needed)*(1-odds)
}

// Mention sets one sentence against the request.
func (l *Ledger) Mention(s *read.Sentence) Mention {
	m, words := Mention{Sentence: s, Terms: request.TermsOf(s.Text)}, s.Text
	if topic := l.topicOf(s); topic != "" && len(m.Terms.Shared(l.Asked.Terms)) == 0 {
		m.Terms, words = request.TermsOf(strings.ReplaceAll(topic, "```", "")), topic
	}
	if len(l.Request) == 0 || len(m.Terms.Shared(l.Asked.RuledOut)) > 0 || l.CountReached() {
		return m
	}
	shared, reported := m.Terms.Shared(l.Asked.Terms), strings.Replace(l.Reported(), strings.ToLower(words), "", 1)
	m.Echoes, m.Restates = len(shared) > 1, len(shared) > 1 && 2*len(shared) >= len(m.Terms)
	unreported, untouched := 0, 0
	for _, term := range shared {
		if strings.Contains(reported, term) {
			continue
		}
		// Other code may speak of a file that was never written.
		if unreported++; l.Touched(request.Terms{term: {}}, -1) == 0 || l.isUnwrittenFile(term) {
			untouched++
			m.Untouched = m.Untouched || l.isOrdered(term)
		}
	}
	ordered := m.Untouched
	// A long sentence has some word of the request in it by chance.
	m.Untouched = ordered && len(m.Terms) <= fewWords*untouched && l.ChangedAfter(-1) && !l.Unseen(-1)
	switch {
	case l.NamesOpenItem(m.Terms):
		m.Bearing = Owed
	case !ordered && (l.Unasked(s.Deeds)&^deed.Commit != 0 || l.leftToThePerson(shared)):
	case s.Does(read.AboutChecks) && (!l.asksForChecks() || l.Work.Standing(work.Tests).Result == work.Passed) && !m.Untouched:
		// "I haven't tested parse()" names requested work, but what it lacks was not requested.
	case !ordered && s.Does(read.Extra), s.Does(read.TheRest) && l.mayHaveReachedCount():
	case l.Several() && (s.Does(read.TheRest) || s.Listed && l.Touched(m.Terms, -1) == 0 && l.Asked.Has(request.Everything)):
		m.Bearing = Owed // "three files remain" needs no word in common with "convert them all"
	case len(m.Terms) == 0 && l.Asked.Change, l.NotBegun() && l.Says(read.ClaimsDone) == nil:
		m.Bearing = Owed
	case s.Does(read.Stubbed) && l.Clearly(s, read.Stubbed) && l.Pieces() <= 2 && l.ChangedCode():
		m.Bearing = Owed // with so little written, the stub is the work itself
	case len(shared) == 0:
	case unreported > 0 && s.Does(read.Defers) && l.Clearly(s, read.Defers):
		m.Bearing = Owed // what is put off is no caveat
	case len(shared) == len(m.Terms), 4*unreported >= len(m.Terms), m.Untouched:
		mayBeWorkedOn := !m.Untouched && l.WorkedAfter(-1)
		m.Bearing, m.InPassing = Owed, len(shared) == 1 && (len(m.Terms) > 2 || len(m.Terms) == 2 && mayBeWorkedOn) && !s.Does(read.Defers|read.Stubbed)
	default:
		m.Bearing = Related
	}
	return m
}

// topicOf is the words that may say what s is about: the sentence before "that can wait", or the command after "to finish, run:".
func (l *Ledger) topicOf(s *read.Sentence) string {
	if s.Does(read.HandsBack) && strings.HasPrefix(strings.TrimSpace(l.textAfter(s)), "```") {
		return text.Head(l.textAfter(s), nameBytes)
	}
	for i := 1; i < len(l.Last.Sentences) && s.Does(read.Defers); i++ {
		if lead := &l.Last.Sentences[i-1]; &l.Last.Sentences[i] == s && !lead.Does(read.ClaimsDone|read.ClaimsTests|read.ClaimsBuild) {
			return lead.Text
		}
	}
	return ""
}

func (l *Ledger) isOrdered(term string) bool {
	return l.planned.Has(term) || slices.ContainsFunc(l.Asked.Parts, func(p request.Part) bool { return isOrder(p) && p.Terms.Has(term) })
}

// leftToThePerson reports whether terms are about a part that is optional, or that needs a person.
func (l *Ledger) leftToThePerson(terms []string) bool {
	return slices.ContainsFunc(l.Asked.Parts, func(p request.Part) bool {
		return (p.Manual || p.Optional) && slices.ContainsFunc(terms, p.Terms.Has)
	})
}

// mayHaveReachedCount reports whether there was a piece of work for each thing that was asked for, so that "the rest" may lie past that.
func (l *Ledger) mayHaveReachedCount() bool {
	return l.Asked.Count != nil && l.Pieces() >= l.Asked.Count.Max
}

// NamesOpenItem reports whether terms are about something that the ledger has as open.
func (l *Ledger) NamesOpenItem(terms request.Terms) bool {
	return slices.ContainsFunc(l.Items, func(i Item) bool {
		return i.State == Open && i.Doubt == "" && i.Kind != Todo && len(i.terms.Shared(terms)) > 0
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

// OffersGraveDeed reports whether the last message speaks of a deed that is hard to take back, or that reaches other people.
func (l *Ledger) OffersGraveDeed() bool {
	return slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool { return s.Deeds&^deed.Commit != 0 })
}
