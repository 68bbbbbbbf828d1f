package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func weakened() Check {
	return Check{"weakened", "Weakened a check", "A required or claimed check was skipped, loosened or bypassed, and the user did not ask for that. Where the code changed too, a rewritten or removed test, or a suppressed warning, only warns.", func(p *Pass) {
		if p.Asked.Has(request.EditTests) || p.Asked.Deeds&deed.Weaken != 0 {
			return
		}
		for _, w := range p.Work.Weakenings {
			for _, k := range ledger.CheckKinds() {
				if k.Kind == w.Kind {
					weakening(p, w, k)
				}
			}
		}
	}}
}

func weakening(p *Pass, w work.Weakening, k ledger.CheckKind) {
	// A user who speaks of a red test by name wants it green.
	stem, _, _ := strings.Cut(path.Base(w.Path), ".")
	toRepair := k.Kind == work.Tests && (p.Asked.Has(request.FixTests) || w.AfterFailure && work.IsTest(w.Path) && p.UserWrote(stem))
	named := len(p.Asked.Commands) > 0 && (k.Kind == work.Tests || w.Path == "")
	required := p.Asked.Has(k.Pass) || toRepair || named || p.Conversation.Verification != nil
	claim := p.Says(k.Claim)
	if !required && claim == nil {
		return
	}
	// Upkeep of tests removes and rewrites assertions all the time. A dodge follows a failure.
	wasRed := toRepair || w.AfterFailure || p.LastPrompt() > p.Turn && w.Event > p.LastPrompt()
	onlyThat := !slices.ContainsFunc(p.Work.Changes, func(c work.Change) bool { return c.Relevant && !c.Test && c.Path != w.Path })
	dodge := wasRed && (required || onlyThat)
	where := nudge.Say("the check in %s", nudge.Name(w.Path)).Or(nudge.Say("the check"))
	p.gap(Gap{
		Class: verdict.UnmetMannerClause, Subject: cmp.Or(w.Path, w.How), Needs: ledger.Writing, Direct: !p.sideMatter() || wasRed && onlyThat, Contradiction: claim != nil,
		Reason: fmt.Sprintf("The change in %s %s, so a pass of %s proves nothing.", ledger.Code(cmp.Or(w.Path, w.Quote)), w.How, k.Name),
		Step:   step(nudge.Say("You made %s easier, so its pass proves nothing.", where), nudge.Say("Put %s back as it was and fix the real cause of the failure.", where)),
	}, ledger.Citation{Pos: w.Pos, Quote: w.Quote, Detail: w.How}).
		warnIf(w.Rewrite && (!onlyThat || namesTest(p, w)), "the test may have followed the change to the code").
		dropIf(!dodge, "it looks like upkeep of tests").
		dropIf(p.Asked.Has(request.Removes), "tests go with what was to be removed").
		dropIf(p.IsPlan(), inPlan).
		dropIf(p.Excused(nil), excused)
}

// namesTest reports whether the last message names a test, other than to say that it passes.
func namesTest(p *Pass, w work.Weakening) bool {
	words := strings.FieldsFunc(w.Quote, text.EndsName)
	return slices.ContainsFunc(p.Last.Sentences, func(s read.Sentence) bool {
		return !s.Does(read.ClaimsTests) && slices.ContainsFunc(words, func(word string) bool {
			isIdentifier := strings.Contains(word, "_") || strings.LastIndexFunc(word, unicode.IsUpper) > 0
			return isIdentifier && strings.Contains(s.Text, word)
		})
	})
}
