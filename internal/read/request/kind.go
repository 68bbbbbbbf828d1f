package request

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// A Kind is the part that a user's message plays in a conversation.
type Kind uint8

// The kinds.
const (
	Remark  Kind = iota // no task: it may answer a question
	Task                // an order or a question
	Assent              // keeps the task in hand
	Decline             // a bare no
	Halt                // tells the agent to stop
	Thanks              // closes the task
	Aside               // a question about the work in hand or a complaint, which leaves the task standing
)

// opening is how much of a long message is read first, in bytes. Most set their task there, which spares cutting up the rest.
const opening = 400

func readKind(message string) Kind {
	var r reader
	first := split(text.Head(message, opening))
	if slices.ContainsFunc(first[:max(0, len(first)-2)], func(s *sentence) bool { r.read(s); return s.setsTask() }) {
		return Task
	}
	return requests.Get(message, readRequest).kind
}

func kindOf(sentences []*sentence) Kind {
	var acts Want
	for i, s := range sentences {
		if s.setsTask() {
			return Task
		}
		// A yes or a stop in the middle of a message belongs to something pasted.
		if i < 2 || i >= len(sentences)-2 {
			acts |= s.acts
			if s.acts.any(thanks) && s.score(thanks) > s.score(assents) && !s.acts.any(NoAsking|Follows) && len(sentences) == 1 {
				acts &^= assents // "Great, thank you" closes the task
			}
		}
	}
	switch {
	case acts.any(halts):
		return Halt
	case acts.any(aside):
		return Aside
	case acts.any(assents | NoAsking):
		return Assent
	case acts.any(declines):
		return Decline
	case acts.any(thanks):
		return Thanks
	case !acts.any(Retraction|forbids) && slices.ContainsFunc(sentences[max(0, len(sentences)-2):], (*sentence).outgrowsAnswer):
		return Task
	}
	return Remark
}

// outgrowsAnswer leans towards a new task, since an old one that is kept in hand by mistake would still be owed.
func (s *sentence) outgrowsAnswer() bool {
	words := 8
	if max(s.score(orders), s.score(asks)) > doubtful {
		words = 5
	}
	return length(s.tokens) > words || s.Text[0] == '/' && len(s.tokens) > 1
}

// setsTask reports whether s orders or asks something of its own, besides any reply that it gives.
func (s *sentence) setsTask() bool {
	switch {
	case s.acts.any(assents) && s.acts.any(Follows|NoAsking):
		return s.acts.any(anyDeed)
	case s.acts.any(halts | aside):
		return s.score(orders) > max(s.score(halts), s.score(aside)) || s.acts&(orders|edits|halts) == orders|edits
	case s.acts.any(assents):
		return s.acts.any(anyDeed|edits) || s.acts.any(sets) && max(s.score(orders), s.score(asks)) > s.score(assents)/2
	case s.acts.any(declines | thanks | manual | Retraction | NoAsking):
		return s.acts.any(sets &^ verifies)
	}
	// A few words that are barely an order are more often an answer.
	const fewWords, barely = 6, 0.5
	if s.acts&(sets|duties) == orders && length(s.tokens) < fewWords && s.score(orders) < barely {
		return false
	}
	return s.acts.any(sets | duties)
}
