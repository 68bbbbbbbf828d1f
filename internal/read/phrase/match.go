package phrase

import (
	"math/bits"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read/prose"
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
	op op
	// limit is the most tokens in a gap, or the bytes in a prefix or suffix.
	limit uint8
	// buckets place a word or prefix in an index. A prefix too short for that has 0.
	buckets uint16
	key     uint64
	choice  *choice
}

type sequence []node

// A choice is a set of alternatives. Most are single words, which are kept apart.
type choice struct {
	words    []uint64
	filter   uint64 // the filterBit of each word
	branches []sequence
	// particular means that each alternative requires a token that an index can record.
	particular bool
}

func filterBit(key uint64) uint64 { return 1 << (key >> 58) }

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
	ends := (&matcher{tokens, start}).choose(r.patterns.compile(), 1)
	return start + bits.Len64(uint64(ends)) - 1, ends != 0
}

func (r *part) find(tokens []prose.Token, from int) (Span, bool) {
	r.build.Do(func() { r.index = newIndex(r.compile()) })
	possible := r.index.possible(tokens[min(from, len(tokens)):])
	for i := from; i < len(tokens) && possible != 0; i++ {
		if set := possible & branchSet(r.index.lookup(&tokens[i])); set != 0 {
			if ends := (&matcher{tokens, i}).try(r.choice, set); ends != 0 {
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

// try follows, from the start, the alternatives of c that are in set.
func (m *matcher) try(c *choice, set branchSet) (to places) {
	if set&wordsBit != 0 {
		to = m.words(c, 1)
	}
	for ; set != 0; set &= set - 1 {
		for i := bits.TrailingZeros32(uint32(set)); i < len(c.branches); i += setSize {
			to |= m.follow(c.branches[i], 1)
		}
	}
	return to
}

func (m *matcher) choose(c *choice, from places) places {
	to := m.words(c, from)
	var keys uint64
	for rest := from; rest != 0 && len(c.branches) > 0; rest &= rest - 1 {
		if t := m.token(rest); t != nil {
			keys |= filterBit(t.Key)
		}
	}
	for _, seq := range c.branches {
		if first := &seq[0]; first.op != opWord || keys&filterBit(first.key) != 0 {
			to |= m.follow(seq, from)
		}
	}
	return to
}

// token is the one at the first of at, or nil past the end.
func (m *matcher) token(at places) *prose.Token {
	if i := m.start + bits.TrailingZeros64(uint64(at)); i < len(m.tokens) {
		return &m.tokens[i]
	}
	return nil
}

func (m *matcher) words(c *choice, from places) (to places) {
	for ; from != 0; from &= from - 1 {
		if t := m.token(from); t != nil && c.filter&filterBit(t.Key) != 0 && slices.Contains(c.words, t.Key) {
			to |= from & -from << 1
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
		if t := m.token(from); t != nil && t.Key == key {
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
	switch t, size := &m.tokens[i], int(n.limit); n.op {
	case opPrefix:
		return t.Kind == prose.Word && len(t.Text) >= size && (n.buckets == 0 || n.buckets == buckets(t.Stem)) && n.is(t.Text[:size])
	case opSuffix:
		return t.Kind == prose.Word && len(t.Text) > size+1 && n.is(t.Text[len(t.Text)-size:])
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

func (n *node) is(text string) bool {
	key, _ := prose.Keys(text)
	return key == n.key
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
