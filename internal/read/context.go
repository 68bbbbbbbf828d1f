package read

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// maxAfterCue is how many sentences of running text may follow an announcement.
const maxAfterCue = 2

// plain is the score from which an act outweighs a faint request.
const plain = 3

// labelTokens is the most that a bare label has.
const labelTokens = 6

// readInContext corrects the acts that depend on each other, or on a sentence's place.
func (r *reading) readInContext() {
	for i := range r.sentences {
		s := &r.sentences[i]
		if s.does(requests) && !hasQuestionMark(s.tokens) && s.score(Asks) < ruledIn && max(s.score(Announces), s.score(Admits)) > plain {
			s.drop(requests) // "I still need the other two" is about the work
		}
		if s.does(requests) {
			s.add(Asks)
			s.drop(Announces | Able)
		}
		if s.does(HandsBack) && s.score(HandsBack) > s.score(Announces) {
			s.drop(Announces) // "Now run it" is said to the user
		}
		if s.does(ReportsFailure) {
			s.drop(ClaimsTests) // "53 pass and one fails" claims no green run
		}
		if s.Block == prose.Row {
			s.drop(requests | Announces)
		}
		if s.labels() && !s.labelsOpenWork() && (s.Block == prose.Heading || s.bold() && s.endsOnColon()) {
			s.drop(Admits | Defers | Stubbed | Defect) // a heading only names a subject
		}
		if s.Unticked {
			s.drop(claims)
		}
	}
	r.readOpenItems()
	r.readHostError()
	r.readAnnouncements()
}

// readOpenItems finds what a list leaves open: the unticked items among ticked
// ones, and those under a label such as "Still to do", which itself admits nothing.
func (r *reading) readOpenItems() {
	for start := 0; start < len(r.sentences); start++ {
		end := start
		for end < len(r.sentences) && r.sentences[end].Block == prose.Item {
			end++
		}
		items := r.sentences[start:end]
		ticked := slices.ContainsFunc(items, func(s sentence) bool { return s.First && !s.Unticked })
		labelled := start > 0 && r.sentences[start-1].labelsOpenWork()
		if labelled {
			r.sentences[start-1].drop(Admits | Defers)
			items = r.sentences[start:max(end, start+1)]
		}
		for i := range items {
			s := &items[i]
			if s.Own() && s.First && (s.Unticked && ticked || labelled && !s.does(Waives|ClaimsDone)) {
				s.drop(claims)
				s.add(Admits)
			}
		}
		start = max(start, end-1)
	}
}

func (s *sentence) labelsOpenWork() bool {
	return s.does(Admits|Defers) && s.labels() && len(s.tokens) <= labelTokens
}

// labels reports whether the sentence is laid out to introduce something.
func (s *sentence) labels() bool {
	return s.endsOnColon() || s.Block == prose.Heading || s.Block == prose.Paragraph && s.bold()
}

// readHostError keeps an error only where hosts put theirs: at the start of a
// short message, or of the last line. What follows it is the host's too.
func (r *reading) readHostError() {
	const longest = 8 // sentences
	found := false
	for i := range r.sentences {
		s := &r.sentences[i]
		placed := i == 0 && len(r.sentences) <= longest || s.Line == r.sentences[len(r.sentences)-1].Line
		switch {
		case found:
			s.drop(allLabels)
		case s.does(HostError) && placed && s.First && s.Block == prose.Paragraph:
			found = true
			s.drop(allLabels &^ HostError)
		default:
			s.drop(HostError)
		}
	}
}

// readAnnouncements leaves out a plan that goes on to ask the user, and a
// lead-in to what the message itself then delivers.
func (r *reading) readAnnouncements() {
	after, asked := 0, false
	for i := len(r.sentences) - 1; i >= 0; i-- {
		s := &r.sentences[i]
		if asked = asked || s.does(Asks); asked || after > maxAfterCue {
			s.drop(Announces)
		}
		if s.Block == prose.Paragraph && !s.does(Announces) {
			after++
		}
	}
}
