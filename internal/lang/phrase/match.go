package phrase

import (
	"math/bits"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/lang/prose"
)

type op uint8

const (
	opWord op = iota
	opPrefix
	opSuffix
	opNumber
	opName
	opAny
	opGap
	opLongGap
	opChoice
	opOptional
	opNot
	opStart
	opClauseStart
	opEnd
	opClauseEnd
)

type node struct {
	op     op
	text   string
	limit  int
	choice *choice
}

type sequence []node

// A choice is a set of alternatives. Those that begin with a plain word are
// found by that word, so that long word lists cost no more than short ones.
type choice struct {
	byWord map[string][]sequence
	others []sequence
}

// indexFrom is how many alternatives make a map worth building.
const indexFrom = 6

func (c *choice) add(branches []sequence) {
	for _, seq := range branches {
		if len(seq) == 0 || seq[0].op != opWord || c.byWord == nil && len(branches) < indexFrom {
			c.others = append(c.others, seq)
			continue
		}
		if c.byWord == nil {
			c.byWord = make(map[string][]sequence, len(branches))
		}
		c.byWord[seq[0].text] = append(c.byWord[seq[0].text], seq[1:])
	}
}

// A Span is the tokens from Start up to End.
type Span struct{ Start, End int }

// Match reports whether the rule matches anywhere in a sentence.
func (r *Rule) Match(tokens []prose.Token) bool {
	_, ok := r.Find(tokens, 0)
	return ok
}

// Find returns the first match that starts at or after from, at its longest.
func (r *Rule) Find(tokens []prose.Token, from int) (Span, bool) {
	if r == nil {
		return Span{}, false
	}
	r.compile()
	span, ok := r.patterns.find(tokens, from)
	if ok {
		_, vetoed := r.vetoes.find(tokens, 0)
		ok = !vetoed
	}
	return span, ok
}

// All returns the matches that do not overlap, from left to right.
func (r *Rule) All(tokens []prose.Token) []Span {
	var spans []Span
	for span, ok := r.Find(tokens, 0); ok; span, ok = r.patterns.find(tokens, max(span.End, span.Start+1)) {
		spans = append(spans, span)
	}
	return spans
}

// At returns the end of the longest match that starts at start, ignoring vetoes.
func (r *Rule) At(tokens []prose.Token, start int) (end int, ok bool) {
	if r == nil {
		return 0, false
	}
	r.compile()
	ends := (&matcher{tokens, start}).choose(&r.patterns, 1)
	return start + bits.Len64(uint64(ends)) - 1, ends != 0
}

func (c *choice) find(tokens []prose.Token, from int) (Span, bool) {
	m := matcher{tokens: tokens}
	for m.start = from; m.start < len(tokens); m.start++ {
		if ends := m.choose(c, 1); ends != 0 {
			return Span{m.start, m.start + bits.Len64(uint64(ends)) - 1}, true
		}
	}
	return Span{}, false
}

// places is a set of token positions, counted from a match's start. Carrying
// all of them along at once needs no backtracking.
type places uint64

type matcher struct {
	tokens []prose.Token
	start  int
}

func (m *matcher) choose(c *choice, from places) (to places) {
	for rest := from; rest != 0 && c.byWord != nil; rest &= rest - 1 {
		if i := m.start + bits.TrailingZeros64(uint64(rest)); i < len(m.tokens) && plain(&m.tokens[i]) {
			for _, seq := range c.byWord[m.tokens[i].Text] {
				to |= m.follow(seq, rest&-rest<<1)
			}
		}
	}
	for _, seq := range c.others {
		to |= m.follow(seq, from)
	}
	return to
}

func (m *matcher) follow(seq sequence, at places) places {
	for i := 0; i < len(seq) && at != 0; i++ {
		switch n := &seq[i]; n.op {
		case opChoice:
			at = m.choose(n.choice, at)
		case opOptional:
			at |= m.choose(n.choice, at)
		case opGap, opLongGap:
			for step, edge := 0, at; step < n.limit && edge != 0; step++ {
				edge = (m.filter(n, edge) << 1) &^ at
				at |= edge
			}
		case opNot, opStart, opClauseStart, opEnd, opClauseEnd:
			at = m.filter(n, at)
		default:
			at = m.filter(n, at) << 1
		}
	}
	return at
}

func (m *matcher) filter(n *node, from places) (kept places) {
	for ; from != 0; from &= from - 1 {
		if place := from & -from; m.holds(n, place) {
			kept |= place
		}
	}
	return kept
}

func (m *matcher) holds(n *node, place places) bool {
	i := m.start + bits.TrailingZeros64(uint64(place))
	switch n.op {
	case opNot:
		return m.choose(n.choice, place) == 0
	case opStart:
		return onlyMarks(m.tokens[:i])
	case opClauseStart:
		return onlyMarks(m.tokens[:i]) || m.tokens[i-1].EndsClause()
	case opEnd:
		return onlyMarks(m.tokens[i:])
	case opClauseEnd:
		return onlyMarks(m.tokens[i:]) || m.tokens[i].EndsClause()
	}
	if i >= len(m.tokens) {
		return false
	}
	switch t := &m.tokens[i]; n.op {
	case opWord:
		return t.Text == n.text && plain(t)
	case opPrefix:
		return t.Kind == prose.Word && strings.HasPrefix(t.Text, n.text)
	case opSuffix:
		return t.Kind == prose.Word && len(t.Text) > len(n.text)+1 && strings.HasSuffix(t.Text, n.text)
	case opNumber:
		return t.Kind == prose.Number
	case opName:
		return t.Kind == prose.Name || !plain(t)
	case opLongGap:
		return true
	default:
		return !t.EndsClause()
	}
}

func plain(t *prose.Token) bool { return t.Kind != prose.Code && t.Kind != prose.Quoted }

func onlyMarks(tokens []prose.Token) bool {
	for i := range tokens {
		if tokens[i].Kind != prose.Mark {
			return false
		}
	}
	return true
}
