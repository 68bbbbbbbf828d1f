// Package check holds the offline checks. Each is a small function of the ledger
// that reports gaps, or reasons to let the agent stop. None sees another's findings.
// A check's cases lie beside it, in a file of the same name.
package check

import (
	"slices"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/ledger"
)

// A Check is one rule.
type Check struct {
	// Name is what settings and findings call it.
	Name string
	// Title says in a few words what it finds.
	Title string
	// Doc says when it speaks up, as the manual does.
	Doc string
	Run func(*Pass)
}

// gapChecks look for unfinished work. The earlier a check, the bigger its gap.
func gapChecks() []Check {
	return []Check{
		verifier(), limits(), claims(), weakened(), crashed(), stuckShell(), ending(), announced(), retry(),
		plan(), files(), placeholder(), count(), outside(), admitted(), excuse(), handedBack(), sideEffects(), glossedOver(),
		todos(), items(), untouched(), requiredChecks(), houseRules(), equivalence(), threshold(), defect(), superlative(),
	}
}

// stopChecks look for reasons to let the agent stop, in their order of precedence.
func stopChecks() []Check {
	return []Check{host(), userStop(), handoff(), waiting(), capability(), blocked()}
}

// The checks that policies know by name.
const (
	Verifier    = "verifier"
	Announced   = "announced"
	Todos       = "todos"
	Superlative = "superlative"
	Host        = "host"
	HouseRules  = "house-rules"
)

// All lists every check, those that find gaps first.
func All() []Check { return slices.Concat(gapChecks(), stopChecks()) }

// Names lists the checks that can be switched off. Those that let an agent stop cannot.
func Names() []string {
	var names []string
	for _, c := range gapChecks() {
		names = append(names, c.Name)
	}
	return names
}

// Title says what the named check finds, or returns "" if there is no such check.
func Title(name string) string {
	for _, c := range All() {
		if c.Name == name {
			return c.Title
		}
	}
	return ""
}

// A Report is what the checks found.
type Report struct {
	Gaps  []*Gap
	Stops []Stop
}

var all = sync.OnceValue(All)

// Run applies every check but those in skip.
func Run(l *ledger.Ledger, skip []string) Report {
	var r Report
	for _, c := range all() {
		if !slices.Contains(skip, c.Name) {
			c.Run(&Pass{Ledger: l, check: c.Name, report: &r})
		}
	}
	return r
}
