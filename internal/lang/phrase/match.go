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
	limit  uint8
	key    uint64 // of a word; of a prefix, its stem
	text   string // of a prefix or suffix
	choice *choice
}

type sequence []node

// A choice is a set of alternatives. A long list of them is indexed, so that it
// costs no more to match than a short one.
type choice struct {
	branches []sequence
	index    *index
}

// indexFrom is how many alternatives make an index worth building.
const indexFrom = 8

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
	if len(c.branches) == 0 {
		return Span{}, false
	}
	m := matcher{tokens: tokens}
	for i := from; i < len(tokens); i++ {
		if set := c.index.candidates(tokens, i); set != 0 {
			m.start = i
			if ends := m.try(c, set, 1); ends != 0 {
				return Span{i, i + bits.Len64(uint64(ends)) - 1}, true
			}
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
	if c.index == nil {
		for _, seq := range c.branches {
			to |= m.follow(seq, from)
		}
		return to
	}
	for ; from != 0; from &= from - 1 {
		place := from & -from
		to |= m.try(c, c.index.candidates(m.tokens, m.start+bits.TrailingZeros64(uint64(place))), place)
	}
	return to
}

// try follows the branches of c that are in set.
func (m *matcher) try(c *choice, set branchSet, from places) (to places) {
	for ; set != 0; set &= set - 1 {
		for i := bits.TrailingZeros32(uint32(set)); i < len(c.branches); i += setSize {
			to |= m.follow(c.branches[i], from)
		}
	}
	return to
}

func (m *matcher) follow(seq sequence, at places) places {
	for i := 0; i < len(seq) && at != 0; i++ {
		switch n := &seq[i]; n.op {
		case opWord:
			at = m.word(n.key, at)
		case opChoice:
			at = m.choose(n.choice, at)
		case opOptional:
			at |= m.choose(n.choice, at)
		case opGap, opLongGap:
			for step, edge := 0, at; step < int(n.limit) && edge != 0; step++ {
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

func (m *matcher) word(key uint64, from places) (to places) {
	for ; from != 0; from &= from - 1 {
		if i := m.start + bits.TrailingZeros64(uint64(from)); i < len(m.tokens) && m.tokens[i].Key == key {
			to |= from & -from << 1
		}
	}
	return to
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
		return startsClause(m.tokens, i)
	case opEnd:
		return onlyMarks(m.tokens[i:])
	case opClauseEnd:
		return onlyMarks(m.tokens[i:]) || m.tokens[i].EndsClause()
	}
	if i >= len(m.tokens) {
		return false
	}
	switch t := &m.tokens[i]; n.op {
	case opPrefix:
		return t.Kind == prose.Word && strings.HasPrefix(t.Text, n.text)
	case opSuffix:
		return t.Kind == prose.Word && len(t.Text) > len(n.text)+1 && strings.HasSuffix(t.Text, n.text)
	case opNumber:
		return t.Kind == prose.Number
	case opName:
		return isName(t)
	case opLongGap:
		return true
	default:
		return !t.EndsClause()
	}
}

func isName(t *prose.Token) bool {
	return t.Kind == prose.Name || t.Kind == prose.Code || t.Kind == prose.Quoted
}

func startsClause(tokens []prose.Token, i int) bool {
	return i == 0 || tokens[i-1].Kind == prose.Mark && (tokens[i-1].EndsClause() || onlyMarks(tokens[:i]))
}

func onlyMarks(tokens []prose.Token) bool {
	for i := range tokens {
		if tokens[i].Kind != prose.Mark {
			return false
		}
	}
	return true
}
