package work

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work/runner"
)

// maxFailures bounds the names that are kept for one run.
const maxFailures = 20

// A finding is what an output says of one step. Each signal is the best of its verdict.
type finding struct {
	pass, fail, hint, empty, unable *runner.Signal
	// endsWell means that the last verdict was a pass.
	endsWell bool
	// attested means that some failure is in a form that only a runner prints.
	attested bool
	// sure means that the pass can be no other step's.
	sure bool
	// disputed means that a failure in the output may be this step's or another's.
	disputed      bool
	names, places []string
	family        runner.Family
}

func (f *finding) add(s *runner.Signal) {
	if f.family == "" && s.Weight == runner.Signature {
		f.family = s.Family
	}
	switch s.Verdict {
	case runner.Pass:
		if f.pass == nil || s.Weight >= f.pass.Weight {
			f.pass = s
		}
		f.endsWell = f.endsWell || s.Weight > runner.Hint
	case runner.Empty:
		f.empty = s
	case runner.Unable:
		f.unable = s
	case runner.Fail:
		f.attested = f.attested || s.Weight == runner.Signature
		best := &f.hint
		if s.Weight > runner.Hint {
			best, f.endsWell = &f.fail, false
		}
		if *best == nil || (*best).Name == "" && (s.Name != "" || s.Weight > (*best).Weight) {
			*best = s
		}
		f.places = appendNew(f.places, s.Place)
	}
}

// name lists what failed: by the runner's own account where there is one, else by the hints.
func (f *finding) name(signals []*runner.Signal) {
	for _, least := range [...]runner.Weight{runner.Summary, runner.Hint} {
		for _, s := range signals {
			if s.Name != "" && s.Weight >= least {
				f.names = appendNew(f.names, quote(s.Name))
			}
		}
		if len(f.names) > 0 {
			return
		}
	}
}

func appendNew(list []string, s string) []string {
	if s == "" || len(list) == maxFailures || slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

// share divides the signals of one output among the checks that may have printed them.
func (x *execution) share(signals []runner.Signal, checks []int) {
	owned := make([][]*runner.Signal, len(checks))
	owners := make([]int, 0, len(checks))
	for n := range signals {
		signal := &signals[n]
		if slices.Contains(x.echoes, signal.Line) {
			continue
		}
		owners = x.owners(owners[:0], signals[n:], checks)
		for _, o := range owners {
			f := &x.findings[checks[o]]
			if len(owners) > 1 && signal.Verdict == runner.Fail {
				f.disputed = f.disputed || signal.Weight > runner.Hint
				continue
			}
			f.add(signal)
			f.sure = f.sure || len(owners) == 1 && signal.Verdict == runner.Pass && signal.Weight > runner.Hint
			owned[o] = append(owned[o], signal)
		}
	}
	for o, i := range checks {
		f := &x.findings[i]
		if f.fail != nil && !f.attested && f.endsWell && f.pass.Weight == runner.Signature {
			// The runner's own last word outranks what the tests printed on the way.
			f.fail, f.disputed = nil, true
		}
		// A pass in the output is not yet an exit code of 0, if the script failed and nothing else is to blame.
		cleared := x.steps[i].check.kind == Tests && x.outcome != transcript.Failed || o < len(checks)-1
		f.sure = f.sure && cleared && !f.disputed && !x.steps[i].Piped
		f.name(owned[o])
	}
}

// owners appends the positions in checks of those that may have printed signals[0].
func (x *execution) owners(owners []int, signals []runner.Signal, checks []int) []int {
	signal := &signals[0]
	for o, i := range checks {
		k := x.steps[i].check
		topics := k.kind.topic()
		if k.task != "" || k.script || k.kind == Build && k.also&runner.Tests != 0 {
			topics |= k.also
		}
		if signal.Verdict == runner.Pass && k.kind == Tests || signal.Verdict == runner.Empty {
			topics = k.kind.topic()
		}
		if signal.Topic&topics != 0 && (k.family.Fits(signal.Family) || k.task != "" && len(checks) == 1) {
			owners = append(owners, o)
		}
	}
	prefer := func(keep func(s *step, st state) bool) {
		drop := func(o int) bool { return !keep(&x.steps[checks[o]], x.states[checks[o]]) }
		if len(owners) > 1 && slices.ContainsFunc(owners, func(o int) bool { return !drop(o) }) {
			owners = slices.DeleteFunc(owners, drop)
		}
	}
	prefer(func(s *step, _ state) bool { return signal.Topic&s.check.kind.topic() != 0 })
	if signal.Verdict != runner.Fail {
		return owners
	}
	prefer(func(_ *step, st state) bool { return st != succeeded })
	prefer(func(s *step, _ state) bool {
		return s.check.task != "" && strings.Contains(signal.Line, s.check.task+"]")
	})
	if place := placeOf(signals); place != "" {
		prefer(func(s *step, _ state) bool {
			return slices.ContainsFunc(s.check.targets, func(t string) bool { return within(place, t) })
		})
	}
	if signal.Topic&runner.Build != 0 && signal.Name != "" {
		// Whichever comes first meets a compiler's error first.
		return owners[:min(1, len(owners))]
	}
	return owners
}

// placeOf finds where a failure is: go test names the package after its tests.
func placeOf(signals []runner.Signal) string {
	for i := range signals {
		if signals[i].Place != "" || signals[0].Family != runner.Go {
			return signals[i].Place
		}
	}
	return ""
}

// sawTests returns what a test runner's unmistakable lines say in any output, or nil.
func sawTests(output string) *finding {
	signals := runner.Scan(output[max(0, len(output)-glance):])
	var f finding
	var own []*runner.Signal
	seen := false
	for i := range signals {
		if s := &signals[i]; s.Topic == runner.Tests && s.Weight > runner.Hint {
			seen = seen || s.Weight == runner.Signature && s.Verdict != runner.Empty
			f.add(s)
			own = append(own, s)
		}
	}
	if !seen {
		return nil
	}
	found := f
	found.name(own)
	return &found
}
