package eval

import "math"

// A Rate is a share with its 95% Wilson interval.
type Rate struct {
	Count int     `json:"count"`
	Of    int     `json:"of"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Share is Count out of Of, or 0 out of nothing.
func (r Rate) Share() float64 { return float64(r.Count) / float64(max(r.Of, 1)) }

func newRate(count, of int) Rate {
	if of == 0 {
		return Rate{High: 1}
	}
	const z = 1.959964
	n, p := float64(of), float64(count)/float64(of)
	centre := p + z*z/(2*n)
	margin := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	bound := func(x float64) float64 { return math.Round(max(0, x)/(1+z*z/n)*1e5) / 1e5 }
	return Rate{Count: count, Of: of, Low: bound(centre - margin), High: bound(centre + margin)}
}

func (r *Rate) add(hit bool) {
	count := r.Count
	if hit {
		count++
	}
	*r = newRate(count, r.Of+1)
}
