package phrase

import "github.com/doneyet-dev/doneyet/internal/read/prose"

// A branchSet has bit i%setSize set for branch i of a choice.
type branchSet uint32

const setSize = 32

// An index rules out the branches of a choice that cannot match a sentence, by
// how they begin and by the last token that they require. It may let too many
// through, never too few. Each entry holds two sets of branches: in its low half
// those that can begin with a token, and in its high half those that require it.
type index struct {
	// byKey is a Bloom filter: a key counts where both of its buckets have the bit.
	byKey  [256]uint64
	byKind [8]uint64
}

func newIndex(c *choice) *index {
	x := &index{}
	for _, key := range c.words {
		x.addKey(buckets(key), wordsBit|wordsBit<<setSize)
	}
	for i, seq := range c.branches {
		bit := uint64(1) << (i % setSize)
		if x.addFirst(seq, bit) {
			x.addAll(bit)
		}
		if !x.addLast(seq, bit<<setSize) {
			x.addAll(bit << setSize)
		}
	}
	return x
}

// wordsBit stands for a choice's single words, besides its own branches.
const wordsBit = 1 << (setSize - 1)

func buckets(key uint64) uint16 { return uint16(key >> 48) }

func (x *index) addKey(buckets uint16, bits uint64) {
	x.byKey[buckets>>8] |= bits
	x.byKey[buckets&0xff] |= bits
}

func (x *index) addAll(bits uint64) {
	for kind := range x.byKind {
		x.byKind[kind] |= bits
	}
}

// addToken records the tokens that n matches, if n is that particular.
func (x *index) addToken(n *node, bits uint64) bool {
	switch {
	case n.op == opWord, n.op == opPrefix && n.buckets != 0:
		x.addKey(n.buckets, bits)
	case n.op == opNumber:
		x.byKind[prose.Number] |= bits
	case n.op == opName:
		x.byKind[prose.Name] |= bits
		x.byKind[prose.Code] |= bits
		x.byKind[prose.Quoted] |= bits
	default:
		return false
	}
	return true
}

// addFirst records how seq can begin, and reports whether it can match no tokens.
func (x *index) addFirst(seq sequence, bit uint64) (empty bool) {
	for i := range seq {
		switch n := &seq[i]; n.op {
		case opStart, opClauseStart, opEnd, opClauseEnd, opNot:
		case opChoice, opOptional:
			passable := n.op == opOptional
			for _, key := range n.choice.words {
				x.addKey(buckets(key), bit)
			}
			for _, branch := range n.choice.branches {
				passable = x.addFirst(branch, bit) || passable
			}
			if !passable {
				return false
			}
		default:
			if !x.addToken(n, bit) {
				x.addAll(bit)
			}
			return false
		}
	}
	return true
}

// addLast records the last particular token that seq requires, if there is one.
func (x *index) addLast(seq sequence, bit uint64) bool {
	for i := len(seq) - 1; i >= 0; i-- {
		n := &seq[i]
		if !n.particular() {
			continue
		}
		if x.addToken(n, bit) {
			return true
		}
		for _, key := range n.choice.words {
			x.addKey(buckets(key), bit)
		}
		for _, branch := range n.choice.branches {
			x.addLast(branch, bit)
		}
		return true
	}
	return false
}

// particular reports whether every match of n takes a token that an index can record.
func (n *node) particular() bool {
	switch n.op {
	case opWord, opNumber, opName:
		return true
	case opPrefix:
		return n.buckets != 0
	}
	return n.op == opChoice && n.choice.particular
}

func (x *index) lookup(t *prose.Token) uint64 {
	return x.byKind[t.Kind&7] | x.byKey[t.Key>>56]&x.byKey[t.Key>>48&0xff] | x.byKey[t.Stem>>56]&x.byKey[t.Stem>>48&0xff]
}

// possible is the branches that tokens can both begin and satisfy.
func (x *index) possible(tokens []prose.Token) branchSet {
	var found uint64
	for i := range tokens {
		found |= x.lookup(&tokens[i])
	}
	return branchSet(found & (found >> setSize))
}
