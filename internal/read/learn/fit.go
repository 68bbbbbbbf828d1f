package learn

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// An Example is something to learn from.
type Example struct {
	Features Features
	// Labels hold. Unknown ones teach nothing, and all others do not hold.
	Labels, Unknown uint64
	// Weight is what a mistake on it costs. About 1 suits a labelled sentence.
	Weight float32
}

// Options say how to fit.
type Options struct {
	// Labels is how many there are.
	Labels int
	// Sparsity is taken off every weight, so that features of little use have
	// none. About 0.01 suits sentences; more makes a smaller model.
	Sparsity float32
	// Support is the least total Weight of the examples that a feature must occur in to be used.
	Support float32
	// Lean is added to a label's log-odds: above 0 for recall, below for precision.
	Lean Scores
	// Stamp identifies what the model was made from.
	Stamp uint64
}

const (
	// marginOdds is the log-odds of an example that lies on the margin.
	marginOdds = 5
	// With fewer passes and revisits, the order of the examples shows in the scores.
	passes    = 7 // over all examples
	revisits  = 4 // of those inside the margin, after each pass
	biasGroup = 1 << 20
	// slightest is the fewest units that are worth the room and the time.
	slightest = 4
)

// Reset empties f but for the feature that every text has. Begin each text with it.
func (f *Features) Reset() {
	*f = (*f)[:0]
	f.Add(biasGroup, 0, 0, 1)
}

// Fit learns from all but the examples that leaveOut names, if it is set. Each label gets a support
// vector machine, with squared hinge loss and an elastic net, by coordinate descent
// on the dual. The same examples in the same order give the same model.
func (p *Problem) Fit(leaveOut func(example int) bool) Model {
	o := &p.options
	var kept []int
	for i, e := range p.examples {
		if e.Weight > 0 && (leaveOut == nil || !leaveOut(i)) {
			kept = append(kept, i)
		}
	}
	solutions := make([][]float32, o.Labels)
	var jobs errgroup.Group
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for label := range solutions {
		jobs.Go(func() error {
			solutions[label] = p.solve(kept, 1<<label)
			return nil
		})
	}
	_ = jobs.Wait() // none fails
	var weights []weight
	for label, solution := range solutions {
		solution[0] += o.Lean[label] / marginOdds
		for column, w := range solution {
			units := int(math.Round(float64(w) * marginOdds / step))
			if max(units, -units) < slightest {
				continue
			}
			// A weight too big for a byte is stored in several.
			for units != 0 {
				part := max(-math.MaxInt8, min(math.MaxInt8, units))
				weights = append(weights, weight{p.hashes[column], uint8(label), int8(part)})
				units -= part
			}
		}
	}
	return encode(weights, o.Stamp)
}

// A Problem is examples whose features are numbered, the bias first.
type Problem struct {
	options  Options
	examples []Example
	rows     []Features // Hash is an index of hashes, and occurs once in a row
	norms    []float32
	hashes   []uint32
}

// NewProblem prepares examples for any number of fits.
func NewProblem(examples []Example, o Options) *Problem {
	type usage struct {
		support float32
		column  uint32 // 0 until it has one
		at      int32  // where it last stood in a row
	}
	var usages []usage
	var used []int32 // for each feature of each example
	index := map[uint32]int32{}
	for _, e := range examples {
		for _, f := range e.Features {
			i, ok := index[f.Hash]
			if !ok {
				i = int32(len(usages))
				index[f.Hash], usages = i, append(usages, usage{})
			}
			usages[i].support += e.Weight
			used = append(used, i)
		}
	}
	var bias Features
	bias.Reset()
	p := &Problem{options: o, examples: examples, hashes: []uint32{bias[0].Hash}}
	all := make(Features, 0, len(used))
	for _, e := range examples {
		row := all[len(all):]
		for i, f := range e.Features {
			u := &usages[used[i]]
			if u.support < o.Support {
				continue
			}
			if u.column == 0 && f.Hash != bias[0].Hash {
				u.column, p.hashes = uint32(len(p.hashes)), append(p.hashes, f.Hash)
			}
			if int(u.at) < len(row) && row[u.at].Hash == u.column {
				row[u.at].Value += f.Value
				continue
			}
			u.at, row = int32(len(row)), append(row, Feature{u.column, f.Value})
		}
		var norm float32
		for _, f := range row {
			norm += f.Value * f.Value
		}
		all, used = all[:len(all)+len(row)], used[len(e.Features):]
		p.rows, p.norms = append(p.rows, row), append(p.norms, norm)
	}
	return p
}

func (p *Problem) solve(kept []int, label uint64) []float32 {
	sparsity := p.options.Sparsity
	weights, sums := make([]float32, len(p.hashes)), make([]float32, len(p.hashes))
	duals := make([]float32, len(p.rows))
	// visit moves example i's dual to its best value.
	visit := func(i int) {
		e, sign, score := &p.examples[i], float32(-1), float32(0)
		if e.Labels&label != 0 {
			sign = 1
		}
		for _, f := range p.rows[i] {
			score += weights[f.Hash] * f.Value
		}
		if duals[i] == 0 && sign*score > 1 {
			return
		}
		slack := 1 / (2 * e.Weight)
		change := max(-duals[i], (1-sign*score-slack*duals[i])/(p.norms[i]+slack))
		duals[i] += change
		for _, f := range p.rows[i] {
			sum := sums[f.Hash] + sign*change*f.Value
			sums[f.Hash], weights[f.Hash] = sum, shrink(sum, sparsity)
		}
	}
	// Starting from "no" spares the first pass most of its work.
	weights[0], sums[0] = -1, -1-sparsity
	random := rand.New(rand.NewPCG(1, label))
	var active []int
	for pass := range passes {
		active = active[:0]
		for _, i := range kept {
			e := &p.examples[i]
			// The first pass sees the positives and only a sample of the rest.
			if e.Unknown&label != 0 || pass == 0 && e.Labels&label == 0 && i%16 != 0 {
				continue
			}
			if pass > 0 {
				visit(i)
			}
			if pass == 0 || duals[i] > 0 {
				active = append(active, i)
			}
		}
		for range revisits {
			random.Shuffle(len(active), func(a, b int) { active[a], active[b] = active[b], active[a] })
			for _, i := range active {
				visit(i)
			}
			active = slices.DeleteFunc(active, func(i int) bool { return duals[i] == 0 })
		}
	}
	return weights
}

// shrink moves x towards 0, with no branch to mispredict.
func shrink(x, by float32) float32 {
	over := math.Abs(float64(x)) - float64(by)
	return float32(math.Copysign((over+math.Abs(over))/2, float64(x)))
}

type weight struct {
	hash  uint32
	label uint8
	units int8
}

func encode(weights []weight, stamp uint64) Model {
	slices.SortFunc(weights, func(a, b weight) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.label, b.label), cmp.Compare(a.units, b.units))
	})
	data := binary.LittleEndian.AppendUint64([]byte(header), stamp)
	var all []byte
	for bucket := range uint32(buckets) {
		n, start := 0, uint32(weightsAt+len(all))
		for ; n < len(weights) && (Feature{Hash: weights[n].hash}).bucket() == bucket; n++ {
			start |= 1 << sieveBit(weights[n].hash)
		}
		data = binary.LittleEndian.AppendUint32(data, start)
		all, weights = appendBucket(all, weights[:n]), weights[n:]
	}
	if weightsAt+len(all) > 1<<startBits {
		panic("learn: too many weights for a model")
	}
	return Model(append(data, all...))
}

func appendBucket(data []byte, weights []weight) []byte {
	var entries, values []byte
	for i, w := range weights {
		if i == 0 || w.hash != weights[i-1].hash {
			entries = append(binary.LittleEndian.AppendUint16(entries, uint16(w.hash)), 0)
		}
		entries[len(entries)-1]++
		values = append(values, w.label, byte(w.units))
	}
	return append(append(append(data, byte(len(entries)/entrySize)), entries...), values...)
}
