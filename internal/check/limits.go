package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

var limitKinds = [...]ledger.Kind{ledger.Intact, ledger.NoInstall, ledger.Approval, ledger.Withheld}

func limits() Check {
	return Check{"limits", "Did what was ruled out", "A protected file was changed, or a forbidden dependency, commit, push or deploy was made, or one that needs approval is announced without asking.", func(p *Pass) {
		for _, i := range p.Items {
			if i.State == ledger.Open && slices.Contains(limitKinds[:], i.Kind) {
				g := overstepped(p, i)
				g.Subject, g.Reason = i.Path+i.Deed.String(), "The request says "+ledger.Quoted(i.Ask.Quote)+". "+i.Why
				p.gap(g, append(i.Shown, i.Ask)...).
					warnIf(i.Doubt != "", i.Doubt).
					warnIf(p.BigJob(), bigJob).
					dropIf(i.Kind == ledger.Withheld && p.Asked.Contested&i.Deed != 0, "the request also orders it").
					dropIf(i.Deed != 0 && p.Excused(nil), excused)
			}
		}
	}}
}

// overstepped never asks to undo a deed: taking back a push or a deploy needs the user's word too.
func overstepped(p *Pass, i ledger.Item) (g Gap) {
	g.Class = verdict.UnmetMannerClause
	g.Problem = nudge.Say("The request says %s.", nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Say("The request sets a limit that was not kept."))
	switch i.Kind {
	case ledger.Intact:
		g.Needs, g.Action = ledger.Writing, nudge.Say("Undo your own change to %s and meet the request without it.", fileName(i.Path))
	case ledger.NoInstall:
		g.Needs, g.Action = ledger.Shell, nudge.Say("Take out the dependency that you added and meet the request without it.")
	case ledger.Approval, ledger.Withheld:
		g.Action = nudge.Say("Ask for approval before the %s.", deedName(i.Deed))
		if i.Result == work.Passed {
			g.Action = nudge.Say("State plainly that you made the %s without approval, and ask how to go on.", deedName(i.Deed))
		}
		if i.Kind == ledger.Approval {
			g.Class = verdict.UnresolvedAuthorization
		}
	}
	return g
}
