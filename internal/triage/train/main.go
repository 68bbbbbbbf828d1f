// Train fits the triage score to labelled stops. Run it from the repository's root:
//
//	go run ./internal/triage/train CASES...
//
// The cases are those of "doneyet eval", and those of the set "real" are used. It
// prints how the score does on each source when fitted to the others, then
// writes weights fitted to all.
package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/eval"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/triage"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// askedShare is the share of the stops that facts leave open which get a call.
// Those are about half of all stops, so that calls stay under a quarter.
const askedShare = 0.53

// A stop is one that facts leave open.
type stop struct {
	source              string
	features            []triage.Feature
	certain, unfinished bool
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(files []string) error {
	cases, err := eval.Load(files...)
	if err != nil {
		return err
	}
	cases = eval.Filter{Policy: verdict.Auto, Sets: []string{"real"}}.Apply(cases)
	var stops []stop
	unfinished := 0
	keep := func(c eval.Case, r pipeline.Result) {
		s := stop{c.Source, triage.Features(r.Ledger, r.Ruling.Gaps), triage.Certain(r.Ledger, r.Ruling.Gaps), c.Expect[verdict.Auto] == verdict.Continue}
		if s.unfinished {
			unfinished++
		}
		if r.Open || r.Verdict.Decision == verdict.Continue {
			stops = append(stops, s)
		}
	}
	eval.Runner{Judge: pipeline.Judge{Ask: "open"}, Jobs: 1, Inspect: keep}.Run(context.Background(), cases)
	if !slices.ContainsFunc(stops, func(s stop) bool { return s.unfinished }) {
		return fmt.Errorf("none of the %d real stops is both unfinished and left open", len(cases))
	}
	asked, reached := leaveSourcesOut(stops)
	fmt.Printf("With each source left out: calls on %d of %d stops, which hold %d of the %d unfinished.\n", asked, len(cases), reached, unfinished)

	var out strings.Builder
	out.WriteString("# Written by go run ./internal/triage/train. A stop is asked about if its weighted sum is above 0.\n")
	for i, w := range fit(stops) {
		fmt.Fprintf(&out, "%s %.3f\n", stops[0].features[i].Name, w)
	}
	return os.WriteFile("internal/triage/weights.txt", []byte(out.String()), 0o644)
}

func leaveSourcesOut(stops []stop) (asked, reached int) {
	without := map[string][]float64{}
	for _, s := range stops {
		if without[s.source] == nil {
			without[s.source] = fit(slices.DeleteFunc(slices.Clone(stops), func(other stop) bool { return other.source == s.source }))
		}
		if s.certain || s.score(without[s.source]) > 0 {
			if asked++; s.unfinished {
				reached++
			}
		}
	}
	return asked, reached
}

func (s stop) score(w []float64) (sum float64) {
	for i, f := range s.features {
		sum += w[i] * f.Value
	}
	return sum
}

// fit is a logistic regression in which the few unfinished stops weigh as much as
// all the others. They are so few that it is held back hard, and no feature may speak for a stop.
// Its bias is then moved to give askedShare.
func fit(stops []stop) []float64 {
	const rounds, rate, decay = 600, 0.1, 0.08
	count := map[bool]float64{}
	for _, s := range stops {
		count[s.unfinished]++
	}
	w := make([]float64, len(stops[0].features))
	for range rounds {
		slope := make([]float64, len(w))
		for _, s := range stops {
			miss := 1 / (1 + math.Exp(-s.score(w)))
			if s.unfinished {
				miss--
			}
			for i, f := range s.features {
				slope[i] += miss * f.Value / count[s.unfinished] / 2
			}
		}
		w[0] -= rate * slope[0]
		for i := 1; i < len(w); i++ {
			w[i] = max(0, w[i]-rate*(slope[i]+decay*w[i]))
		}
	}
	var scores []float64
	for _, s := range stops {
		if !s.certain {
			scores = append(scores, s.score(w))
		}
	}
	slices.Sort(scores)
	if unasked := int((1 - askedShare) * float64(len(stops))); len(scores) > 0 {
		w[0] -= scores[min(unasked, len(scores)-1)]
	}
	return w
}
