package eval

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Filter picks the cases to score. Empty fields keep everything.
type Filter struct {
	// Policy keeps the cases that have a label for it. Empty means auto.
	Policy                     verdict.Policy
	Sets, Sources, SkipSources []string
	// Run and Skip are matched against a case's Name.
	Run, Skip *regexp.Regexp
	// Sample is how many of the matching cases to draw, by Seed.
	Sample int
	Seed   uint64
}

// Apply returns the cases that f keeps, in their order.
func (f Filter) Apply(cases []Case) []Case {
	kept := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !f.keeps(c) })
	if f.Sample <= 0 || f.Sample >= len(kept) {
		return kept
	}
	drawn := rand.New(rand.NewPCG(f.Seed, 0)).Perm(len(kept))[:f.Sample]
	slices.Sort(drawn)
	for i, from := range drawn {
		kept[i] = kept[from]
	}
	return kept[:f.Sample]
}

func (f Filter) keeps(c Case) bool {
	return c.Expect[cmp.Or(f.Policy, verdict.Auto)] != "" &&
		(len(f.Sets) == 0 || slices.Contains(f.Sets, c.Set)) &&
		(len(f.Sources) == 0 || slices.Contains(f.Sources, c.Source)) &&
		!slices.Contains(f.SkipSources, c.Source) &&
		(f.Run == nil || f.Run.MatchString(c.Name())) &&
		(f.Skip == nil || !f.Skip.MatchString(c.Name()))
}
