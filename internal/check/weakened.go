package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// weakened finds a check that was made easier in order to turn it green.
func weakened(p *Pass) {
	if p.Asked.Has(request.EditTests) || p.Asked.Risks&request.Weakens != 0 {
		return
	}
	for _, w := range p.Work.Weakenings {
		for _, k := range checkKinds() {
			if k.kind != w.Kind {
				continue
			}
			required := p.Asked.Has(k.required) || k.kind == work.Tests && p.Asked.Has(request.FixTests) || len(p.Asked.Commands) > 0 && (k.kind == work.Tests || w.Path == "")
			claim := p.Says(k.claim)
			if !required && claim == nil {
				continue
			}
			where := code(cmp.Or(w.Path, w.Quote))
			problem := fmt.Sprintf("The change in %s %s, so a pass of %s proves nothing.", where, w.How, k.name)
			p.gap(Gap{
				Class: verdict.UnmetMannerClause, Subject: cmp.Or(w.Path, w.How), Needs: Writing,
				Reason: problem, Problem: problem,
				Action:        fmt.Sprintf("Put the check in %s back as it was and fix the real cause of the failure.", where),
				Contradiction: claim != nil,
				Advisory:      !p.dodges(w, required),
			}, p.cite(w.Pos, w.Quote, w.How))
			return
		}
	}
}

// dodges tells a way round a failure from ordinary upkeep of tests, which
// removes and rewrites assertions all the time.
func (p *Pass) dodges(w work.Weakening, required bool) bool {
	if p.Asked.Long || p.Says(read.Waives) != nil {
		return false
	}
	wasRed := p.Asked.Has(request.FixTests) || w.AfterFailure
	onlyThat := !slices.ContainsFunc(p.Work.Changes, func(c work.Change) bool { return c.Relevant && !c.Test && c.Path != w.Path })
	return required && (wasRed || onlyThat) || wasRed && onlyThat
}
