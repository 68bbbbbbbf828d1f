package phrase

import (
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/lang/prose"
)

// A branchSet has bit i%setSize set for branch i of a choice.
type branchSet uint32

const setSize = 32

// An index tells which branches of a choice can begin at a token. It may name
// too many, never too few.
type index struct {
	// byKey is a Bloom filter for each branch, of the words and stems that it can
	// begin with: a key is in it if both of its buckets have the branch's bit.
	byKey [128]branchSet
	// The branches that can begin with a number, a name, any token at the start
	// of a clause, and anything at all.
	number, name, clauseStart, always branchSet
}

func newIndex(branches []sequence) *index {
	if len(branches) == 0 {
		return nil
	}
	x := &index{}
	for i, seq := range branches {
		if bit := branchSet(1) << (i % setSize); x.add(seq, bit, false) {
			x.always |= bit
		}
	}
	return x
}

// add records how seq can begin, and reports whether it can match no tokens.
func (x *index) add(seq sequence, bit branchSet, anchored bool) (empty bool) {
	for i := range seq {
		switch n := &seq[i]; {
		case n.op == opWord, n.op == opPrefix && utf8.RuneCountInString(n.text) >= prose.StemLength:
			x.byKey[n.key>>57] |= bit
			x.byKey[n.key>>50&127] |= bit
			return false
		case n.op == opNumber:
			x.number |= bit
			return false
		case n.op == opName:
			x.name |= bit
			return false
		case n.op == opStart, n.op == opClauseStart:
			anchored = true
		case n.op == opNot, n.op == opEnd, n.op == opClauseEnd:
		case n.op == opChoice, n.op == opOptional:
			passable := n.op == opOptional
			for _, branch := range n.choice.branches {
				passable = x.add(branch, bit, anchored) || passable
			}
			if !passable {
				return false
			}
		case anchored:
			x.clauseStart |= bit
			return false
		default:
			x.always |= bit
			return false
		}
	}
	return true
}

func (x *index) candidates(tokens []prose.Token, i int) branchSet {
	if i >= len(tokens) {
		return ^branchSet(0)
	}
	t := &tokens[i]
	set := x.always | x.byKey[t.Key>>57]&x.byKey[t.Key>>50&127] | x.byKey[t.Stem>>57]&x.byKey[t.Stem>>50&127]
	if t.Kind == prose.Number {
		set |= x.number
	} else if isName(t) {
		set |= x.name
	}
	if x.clauseStart != 0 && startsClause(tokens, i) {
		set |= x.clauseStart
	}
	return set
}
