package read

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

const requests = Asks | AsksLeave | Offers

// maxAfterCue is how many sentences of running text may follow an announcement.
const maxAfterCue = 2

// labelTokens is the most that a bare label has.
const labelTokens = 5

// readInContext corrects the acts that depend on a sentence's place.
func (r *reading) readInContext() {
	for i := range r.sentences {
		s := &r.sentences[i]
		if s.does(Asks) && r.rhetorical(i) {
			s.acts &^= requests
		}
		if s.does(cues) && i+1 < len(r.sentences) && s.grammar.speaks.Match(s.tokens) {
			s.acts &^= cues
		}
		if s.Block == prose.Row {
			s.acts &^= cues
		}
		if i > 0 && r.sentences[i-1].shows() {
			s.acts &= requests
		}
		if s.Unticked {
			s.acts &^= claims
		}
	}
	r.readOpenItems()
	r.readHostError()
	r.readFencedQuestion()
	r.readAnnouncements()
}

// shows reports whether the sentence introduces a sample of what a program prints.
func (s *sentence) shows() bool { return s.Own() && s.leadsOn() && s.grammar.displays.Match(s.tokens) }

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
		labelled := false
		if label := &r.sentences[max(0, start-1)]; start > 0 && label.does(Admits) && label.labels() && len(label.tokens) <= labelTokens {
			labelled, label.acts = true, label.acts&^Admits
			items = r.sentences[start:max(end, start+1)]
		}
		for i := range items {
			s := &items[i]
			if s.Own() && s.First && (s.Unticked && ticked || labelled && !s.grammar.none.Match(s.tokens)) {
				s.acts = s.acts&^claims | Admits
			}
		}
		start = max(start, end-1)
	}
}

// readAnnouncements leaves out a plan that goes on to ask the user, and a
// lead-in to what the message itself then delivers.
func (r *reading) readAnnouncements() {
	for i, after := len(r.sentences)-1, 0; i >= 0 && after <= maxAfterCue && !r.sentences[i].does(Asks); i-- {
		s := &r.sentences[i]
		if s.does(cueNow|cueIntent) && !s.does(Waits) {
			s.acts |= Announces
		} else if s.Block == prose.Paragraph {
			after++
		}
	}
}

// rhetorical reports whether the question at i is not meant for the user.
func (r *reading) rhetorical(i int) bool {
	s := &r.sentences[i]
	if s.Block == prose.Row {
		return true
	}
	if i+1 == len(r.sentences) || s.does(AsksLeave|Offers) {
		return false
	}
	next, g := &r.sentences[i+1], s.grammar
	if s.Block == prose.Heading {
		return next.Block != prose.Item || !g.addresses.Match(s.tokens)
	}
	if !next.Own() || next.does(Asks) || !hasQuestionMark(s.tokens) || g.asks.Match(s.tokens) {
		return false
	}
	if g.addresses.Match(s.tokens) || next.grammar.unsure.Match(next.tokens) {
		return false
	}
	return next.does(cueNow) || next.Block != prose.Item && next.grammar.answers.Match(next.tokens) || g.wonders.Match(s.tokens)
}

// readHostError looks where hosts put their errors: at the start of the only
// paragraph, or of the last line.
func (r *reading) readHostError() {
	const longest = 8 // sentences
	for i := max(0, len(r.sentences)-longest); i < len(r.sentences); i++ {
		s := &r.sentences[i]
		placed := s.First && (i == 0 || s.Line == r.sentences[len(r.sentences)-1].Line)
		if placed && s.Block == prose.Paragraph && book().Language("en").Rule("host-error").Match(s.tokens) {
			for j := i; j < len(r.sentences); j++ {
				r.sentences[j].acts = 0
			}
			s.acts = HostError
			return
		}
	}
}

// readFencedQuestion finds the approval prompt that some workflows print as the
// last line of a closing code block, and makes it a sentence.
func (r *reading) readFencedQuestion() {
	if len(r.sentences) == 0 {
		return
	}
	fence := r.sentences[len(r.sentences)-1]
	body := strings.TrimSpace(fence.Text)
	if fence.Block != prose.Fence || !strings.HasSuffix(body, "?") {
		return
	}
	before, line := "", body
	if n := strings.LastIndexByte(body, '\n'); n >= 0 {
		before, line = body[:n], body[n+1:]
	}
	s := sentence{Sentence: prose.Sentence{Text: line, Line: fence.Line + 1, First: true}, grammar: grammarOf(r.language)}
	s.tokens = prose.Tokenize(ends(line))
	standsApart := strings.HasSuffix(strings.TrimRight(before, " \r"), "\n")
	if standsApart && s.tokens[0].Kind == prose.Word && (s.grammar.leave.Match(s.tokens) || s.grammar.asks.Match(s.tokens)) {
		s.acts = s.grammar.requests(s.tokens)
		r.sentences = append(r.sentences, s)
	}
}
