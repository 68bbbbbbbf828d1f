package linear

import (
	"math"
	"math/rand/v2"
)

// An Example is something to learn from.
type Example struct {
	Features []Feature
	Positive bool
	Weight   float64
}

const (
	epochs  = 12
	rate    = 0.12
	penalty = 0.6 // on the square of each weight
)

// Fit learns weights by AdaGrad. The same examples give the same weights.
func Fit(examples []Example) Weights {
	weights, squares, uses := make([]float64, slots), make([]float64, slots), make([]float64, slots)
	for _, e := range examples {
		for _, f := range e.Features {
			uses[f.Slot]++
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range epochs {
		for _, i := range random.Perm(len(examples)) {
			e := &examples[i]
			loss := e.loss(weights)
			for _, f := range e.Features {
				// A slot's penalty is spread over its uses, so that an epoch applies it once.
				gradient := loss*float64(f.Value) + penalty*weights[f.Slot]/uses[f.Slot]
				squares[f.Slot] += gradient * gradient
				weights[f.Slot] -= rate * gradient / math.Sqrt(squares[f.Slot]+0.1)
			}
		}
	}
	return encode(weights)
}

// loss is the slope of the example's log loss against its score.
func (e *Example) loss(weights []float64) float64 {
	var score float64
	for _, f := range e.Features {
		score += weights[f.Slot] * float64(f.Value)
	}
	slope := 1 / (1 + math.Exp(-score))
	if e.Positive {
		slope--
	}
	return slope * e.Weight
}

func encode(weights []float64) Weights {
	data := []byte(header)
	for _, w := range weights {
		data = append(data, byte(int8(max(-127, min(127, math.Round(w*scale))))))
	}
	return Weights(data)
}
