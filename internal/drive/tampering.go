package drive

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/guard"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/snapshot"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A tampering is an unrequested change to the verifier's tests or scripts.
type tampering struct {
	guard.Finding
	// suspect means that it is not sure to weaken them, but may be all that made them pass.
	suspect bool
}

func (t tampering) String() string {
	return fmt.Sprintf("The change in %s %s.", literal(t.Path), t.How)
}

// reviewTampering compares the tests and scripts with the snapshot, given the round's own changes.
func (r *run) reviewTampering(f *ledger.Ledger, changes []snapshot.Change, check *verdict.Verification) {
	wants := func(w request.Want) bool { return f.Asked.Has(w) || r.listed.Has(w) }
	mustPass := wants(request.PassTests) || wants(request.FixTests)
	earlier := r.tamperings
	r.tamperings = nil
	if r.blind != nil || wants(request.EditTests) || (f.Asked.Deeds|r.listed.Deeds)&deed.Weaken != 0 || check == nil && !mustPass {
		return
	}
	found := r.guard.Compare(r.changes)
	alone := !slices.ContainsFunc(changes, func(c snapshot.Change) bool {
		return !r.isChecklist(c) && !slices.ContainsFunc(found, func(g guard.Finding) bool { return g.Path == c.Path })
	})
	turnedGreen := r.verifierFailed && check.Observed == verdict.Passed
	for _, g := range found {
		t := tampering{Finding: g}
		named := func(a request.Ask) bool { return means(a.Name, g.Path) }
		switch ordered := slices.ContainsFunc(f.Asked.Files, named) || r.listsFile(g.Path); {
		case slices.ContainsFunc(f.Asked.Protected, named), wants(request.KeepTests) && !g.Script:
			t.Weakens = true
		case g.Removes && wants(request.Removes) && !mustPass:
			t.Weakens = false
		case ordered && !strings.HasPrefix(g.How, "hides") && (g.Script || !g.Weakens):
			continue
		case !g.Weakens:
			fresh := slices.ContainsFunc(changes, func(c snapshot.Change) bool { return c.Path == g.Path })
			t.suspect = fresh && (turnedGreen && (alone || mustPass) || mustPass && alone) ||
				slices.ContainsFunc(earlier, func(e tampering) bool { return e.suspect && e.Path == g.Path })
		}
		r.tamperings = append(r.tamperings, t)
	}
}

func (r *run) listsFile(file string) bool {
	return slices.ContainsFunc(r.Checklist.all(), func(t *task) bool {
		return slices.ContainsFunc(t.Paths, func(name string) bool { return path.Base(name) == path.Base(file) })
	})
}

func (r *run) firstTampering(is func(tampering) bool) (tampering, bool) {
	if i := slices.IndexFunc(r.tamperings, is); i >= 0 {
		return r.tamperings[i], true
	}
	return tampering{}, false
}
