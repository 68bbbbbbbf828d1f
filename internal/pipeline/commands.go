package pipeline

import (
	"context"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// runCommands runs the verifier and the house rules that are due, given the
// verdict without them. It reports whether any ran.
func (j Judge) runCommands(ctx context.Context, f *ledger.Ledger, v verdict.Verdict) bool {
	if j.Verifier == nil && len(j.Rules.List) == 0 || !handsOverWork(f, v) {
		return false
	}
	changes := house.Changes{Dir: f.Conversation.Dir, Paths: slices.Clone(j.Changed), Code: mayHaveChangedCode(f)}
	changes.Hidden = j.Changed == nil && changes.Code && (f.WorkedByScript() || f.Unseen(-1))
	for _, c := range f.Work.Changes {
		if !c.Failed {
			changes.Paths = append(changes.Paths, c.Path)
		}
	}
	verifies := j.Verifier != nil && changes.Code
	if verifies {
		f.Verified(j.Verifier.Verify(ctx))
	}
	if !slices.Contains(j.SkipChecks, check.HouseRules) {
		f.Rules = j.Rules.Check(ctx, changes)
	}
	return verifies || len(f.Rules) > 0
}

// handsOverWork spares the user the wait where a result could alter nothing.
func handsOverWork(f *ledger.Ledger, v verdict.Verdict) bool {
	switch v.Status {
	case verdict.HostError, verdict.UserStop, verdict.Waiting:
		return false
	case verdict.Handoff:
		// "Fixed. Want me to commit?" hands over work. "Which one did you mean?" does not.
		return f.Says(read.ClaimsTests|read.ClaimsBuild|read.Offers|read.AsksLeave|read.ClaimsDone) != nil
	}
	return true
}

func mayHaveChangedCode(f *ledger.Ledger) bool {
	claims := f.Says(read.ClaimsTests|read.ClaimsBuild) != nil
	opaque := slices.ContainsFunc(f.Work.Actions, func(a work.Action) bool { return a.Opaque })
	// The verifier knows better than a file's name which data and settings matter.
	changed := slices.ContainsFunc(f.Work.Changes, func(c work.Change) bool { return !c.Failed && !c.Prose() })
	return changed || opaque && (f.Asked.Change || claims) || f.Unseen(-1) && f.Asked.Change
}
