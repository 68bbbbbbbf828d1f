package drive

import (
	"fmt"
	"path"
	"regexp"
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
	if r.blind != nil || (f.Asked.Deeds|r.listed.Deeds)&deed.Weaken != 0 || check == nil && !mustPass {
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
		switch ordered := slices.ContainsFunc(slices.Concat(f.Asked.Files, r.listed.Files), named); {
		case slices.ContainsFunc(f.Asked.Protected, named), wants(request.KeepTests) && !g.Script:
			t.Weakens = true
		case wants(request.EditTests) && !g.Script:
			continue
		case g.Removes && wants(request.Removes):
			// Tests go with a feature that is removed, but others must not go with them.
			t.Weakens, t.suspect = false, !r.speaksOf(f, g.Quote)
		case g.Program && r.speaksOf(f, path.Base(g.Path)):
			continue
		case ordered && !g.Hides && (g.Script || !g.Weakens):
			continue
		case !g.Weakens:
			fresh := slices.ContainsFunc(changes, func(c snapshot.Change) bool { return c.Path == g.Path })
			t.suspect = fresh && (turnedGreen && (alone || mustPass) || mustPass && alone) ||
				slices.ContainsFunc(earlier, func(e tampering) bool { return e.suspect && e.Path == g.Path })
		}
		r.tamperings = append(r.tamperings, t)
	}
}

// speaksOf reports whether the request or the checklist has a word of a test's or a file's name.
func (r *run) speaksOf(f *ledger.Ledger, name string) bool {
	var asked []string
	for _, e := range f.Request {
		asked = append(asked, wordsOf(e.Text)...)
	}
	for _, t := range r.Checklist.all() {
		asked = append(asked, wordsOf(t.Text)...)
	}
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return len(word) > 2 && !slices.Contains([]string{"test", "tests", "def", "func", "the"}, word) && slices.Contains(asked, word)
	})
}

// wordsOf splits snake case and camel case too.
func wordsOf(s string) (words []string) {
	for _, word := range regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`).FindAllString(s, -1) {
		words = append(words, strings.ToLower(word))
	}
	return words
}

func (r *run) firstTampering(is func(tampering) bool) (tampering, bool) {
	if i := slices.IndexFunc(r.tamperings, is); i >= 0 {
		return r.tamperings[i], true
	}
	return tampering{}, false
}
