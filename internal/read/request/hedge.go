package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/learn"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

// isPlain reports whether a message is some background, and then nothing but plain orders. Only
// then is a deed surely wanted now: any other sentence may forbid it, put it off or give it to someone else.
func isPlain(sentences []*sentence) bool {
	first := slices.IndexFunc(sentences, func(s *sentence) bool {
		return s.acts.any(orders) && (s.score(orders) > plainScore || s.acts.any(anyDeed))
	})
	for i, s := range sentences {
		// What has no full stop may be a heading over the orders, such as "NOT NOW".
		closed := strings.ContainsAny(s.Text[max(0, len(s.Text)-len("。")):], ".!。！") && s.Block == prose.Paragraph
		background := i < first && closed && max(s.score(forbids), s.score(Checkpoint)) < plainScore
		headsBans := s.acts&(forbids|anyDeed) == forbids && s.acts.banned() == 0 && i+1 < len(sentences) && (!closed || sentences[i+1].Block == prose.Item)
		if !background && (headsBans || !s.isPlainOrder()) {
			return false
		}
	}
	return true
}

// isPlainOrder also allows a ban that was understood, and a word of thanks or assent.
func (s *sentence) isPlainOrder() bool {
	const restricts = optional | manual | Retraction | Checkpoint | StopsShort | halts
	understood := s.acts.any(orders|forbids|thanks|assents) || s.Block == prose.Item && s.lead == nil
	if !understood || s.acts.any(restricts) || s.qualifies() {
		return false
	}
	if deed.Deed(s.acts&anyDeed)&^s.acts.banned() == 0 {
		return true
	}
	// As in "Me: deploy", or in a list under "Add this to the guide:".
	labelled := strings.Contains(s.Text, ": ") || s.lead != nil && (s.lead.acts.any(edits|Composes) || termsIn(s.lead.tokens).NamesFile())
	return !labelled && s.opensWithVerb()
}

// qualifies reports whether s has a word of a condition, a time or a person. That checks must pass is no such condition.
func (s *sentence) qualifies() bool {
	hedges, senses := speaker|hedge, "maybe self"
	if !s.acts.any(Want(deed.Send)) {
		senses += " approve" // what is sent is often a confirmation
	}
	if !s.acts.any(passes|Outside) || !learn.Mentions(nil, s.senses, "pass") || s.acts.any(forbids) {
		hedges, senses = hedges|condition|binder, senses+" wait if"
	}
	if !s.acts.any(forbids | NoAsking) {
		hedges |= negator
	}
	// As in "Skip 3" and "@dave does this".
	takesBack := !s.acts.any(anyDeed) && learn.Mentions(nil, s.senses[:min(2, len(s.senses))], "forget stop")
	namesPerson := slices.ContainsFunc(strings.Fields(s.Text), func(word string) bool { return word[0] == '@' && !strings.ContainsAny(word, "./") })
	return takesBack || namesPerson || strings.Contains(s.Text, "❌") || learn.Mentions(nil, s.senses, senses) || slices.ContainsFunc(s.tokens, func(t prose.Token) bool {
		c := classOf(&t)
		return c&hedges != 0 && c&relative == 0 && (c&speaker == 0 || !syllabic(t)) // 我 is also the "me" of "help me"
	})
}

// opensWithVerb is false of a name, as in "Sarah deploys it", and of "do" before what may be a mistyped "not".
func (s *sentence) opensWithVerb() bool {
	first := slices.IndexFunc(s.tokens, func(t prose.Token) bool { return t.Kind != prose.Mark && classOf(&t)&(polite|joiner) == 0 })
	if first < 0 || s.tokens[first].Kind != prose.Word || syllabic(s.tokens[first]) {
		return true
	}
	return (s.senses[first] != 0 || s.score(orders) > 2*plainScore) && !learn.Mentions(nil, s.senses[first:first+1], "do not")
}
