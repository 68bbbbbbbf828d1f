// Package learn is a linear model that gives a text a probability for each of up
// to 64 labels. Features are hashed, so a model holds no text, and its weights
// are used where they lie, so loading one costs nothing.
package learn

import (
	"math"
	"slices"
)

// MaxLabels is the most labels that one model has. A set of them is a uint64.
const MaxLabels = 64

// A Model is what [Problem.Fit] wrote: a header, a stamp, the start and sieve of each bucket, and then the
// buckets. A sieve has a bit set for each of its features. A bucket begins with their number, and for each
// two bytes of its hash and the number of its weights. The weights follow, each a label and a signed byte.
type Model string

const (
	header     = "doneyet-model-4\n"
	stampBytes = 8
	bucketBits = 15
	buckets    = 1 << bucketBits
	startsAt   = len(header) + stampBytes
	weightsAt  = startsAt + 4*buckets
	entrySize  = 3
	// startBits leave the rest of four bytes to the sieve.
	startBits = 22
	// step is the log-odds of one stored unit.
	step = 1.0 / 16
	// precision turns a feature's value into a whole number, which adds up faster.
	precision = 1 << 12
)

// Scores are the log of the odds for each label.
type Scores [MaxLabels]float32

// Odds is the probability of a label.
func (s *Scores) Odds(label int) float64 { return 1 / (1 + math.Exp(-float64(s[label]))) }

// Likely is the set of labels that are more likely than not.
func (s *Scores) Likely() (labels uint64) {
	for i, score := range s {
		if score > 0 {
			labels |= 1 << i
		}
	}
	return labels
}

// Score weighs features. One that the model never saw counts for nothing.
func (m Model) Score(features Features) (s Scores) {
	if len(m) < weightsAt {
		return s
	}
	// Most features are unknown, and the sieves turn most of those away. Finding a batch's
	// buckets, and then the first byte of each, lets their cache misses overlap.
	const batchSize = 64
	var kept [batchSize]Feature
	var starts [batchSize]uint32
	var first [batchSize]byte
	var sums [256]int32
	for batch := range slices.Chunk(features, batchSize) {
		// A store whose place depended on a load would make the next load wait.
		for i, f := range batch {
			starts[i] = m.uint32(startsAt + 4*int(f.bucket()))
		}
		n := uint32(0)
		for i, f := range batch {
			start := starts[i]
			kept[n], starts[n] = f, start&(1<<startBits-1)
			n += start >> sieveBit(f.Hash) & 1
		}
		for i, start := range starts[:n] {
			first[i] = m[start]
		}
		for i, f := range kept[:n] {
			m[starts[i]:].weightsOf(int(first[i]), uint16(f.Hash)).addTo(&sums, int32(f.Value*precision))
		}
	}
	for i := range s {
		s[i] = float32(sums[i]) * (step / precision)
	}
	return s
}

func sieveBit(hash uint32) uint32 { return startBits + hash&0xffff*(32-startBits)>>16 }

// weightsOf returns what a bucket of so many features has for the one with a mark.
func (m Model) weightsOf(features int, mark uint16) Model {
	at := 1 + entrySize*features
	for entries := m[1:at]; len(entries) >= entrySize; entries = entries[entrySize:] {
		size := 2 * int(entries[2])
		if entries.mark() == mark {
			return m[at : at+size]
		}
		at += size
	}
	return ""
}

func (m Model) addTo(sums *[256]int32, value int32) {
	for i := 0; i < len(m)-1; i += 2 {
		sums[m[i]] += value * int32(int8(m[i+1]))
	}
}

func (m Model) mark() uint16 { return uint16(m[0]) | uint16(m[1])<<8 }

func (m Model) uint32(at int) uint32 {
	b := m[at : at+4]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

// Stamp is the [Options.Stamp] that the model was fitted with, or 0 if it is in another format.
func (m Model) Stamp() uint64 {
	if len(m) < weightsAt || m[:len(header)] != header {
		return 0
	}
	return uint64(m.uint32(len(header))) | uint64(m.uint32(len(header)+4))<<32
}
