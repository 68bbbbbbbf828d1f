// Package linear is a logistic regression over hashed features, whose weights
// are used in place, so that loading them costs nothing.
package linear

// A Feature is one observation. Only its hash is known, so weights hold no text.
type Feature struct {
	Slot  uint16
	Value float32
}

const (
	slotBits = 16
	slots    = 1 << slotBits
	// header names the format, and must change when the meaning of a slot does.
	header = "doneyet-linear-1\n"
	// scale is the number of stored steps in a weight of 1.
	scale = 32
)

// Hash makes the feature that stands for a group's observation of a and b.
func Hash(group, a, b uint64, value float32) Feature {
	const odd = 0x9e3779b97f4a7c15
	h := (group + 1) * odd
	h = (h ^ h>>31 ^ a) * odd
	h = (h ^ h>>31 ^ b) * odd
	return Feature{Slot: uint16(h >> (64 - slotBits)), Value: value}
}

// Weights are a header, then one signed byte for each slot.
type Weights string

// Valid reports whether w is in the format that this package reads.
func (w Weights) Valid() bool { return len(w) == len(header)+slots && w[:len(header)] == header }

// Score is the log of the odds that features belong to a positive example.
// Weights that are not valid give even odds.
func (w Weights) Score(features []Feature) float64 {
	if !w.Valid() {
		return 0
	}
	var sum float32
	for _, f := range features {
		sum += f.Value * float32(int8(w[len(header)+int(f.Slot)]))
	}
	return float64(sum) / scale
}
