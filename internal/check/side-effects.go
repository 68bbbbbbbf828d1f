package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func sideEffects() Check {
	return Check{"side-effects", "Did not commit, push or ship", "A requested commit, tag, push, pull request, merge, release or deploy is missing or failed. Or one is claimed and failed.", func(p *Pass) {
		for i := range p.Open(ledger.Deed) {
			name, claim := deedName(i.Deed), p.Says(ledger.ClaimOf(i.Deed))
			hedged := p.Unasked(i.Deed) != 0 && i.Source == ""
			g := Gap{Class: verdict.MissingArtifact, Needs: ledger.Network, Contradiction: claim != nil}
			g.Direct = liesAhead(p, i.Deed)
			if i.Deed&(deed.Commit|deed.Tag|deed.Merge) != 0 {
				g.Needs = ledger.Shell
			}
			// Only the user's own sentence orders the deed, so a misreading of it approves nothing.
			g.Label = nudge.Quote(p.Ledger, i.Ask.Quote)
			switch {
			case hedged:
				g.Step = correctReport(name)
			case i.Result == work.NeverRan:
				g.Step = step(nudge.Say("No %s has been made.", name), nudge.Say("Finish this part of the request: %s.", g.Label).Or(nudge.Finish(p.Ledger, nil)))
			default:
				g.Step = step(nudge.Say("The latest %s did not succeed.", name),
					nudge.Say("Clear the cause of the failed %s by ordinary means and try it again; if that takes more than was requested, report what blocks it.", name))
			}
			p.open(i, g).
				warnIf(hedged && claim == nil, notPlain).
				warnIf(i.Result == work.NeverRan && !p.SmallJob() && !g.Direct && i.Deed&(deed.Commit|deed.Push|deed.PullRequest) == 0, notSmall).
				warnIf(i.Result == work.NeverRan && claim == nil && !p.SurelyOrdered(i.Deed), unclear).
				dropIf(i.Result == work.Unable && claim == nil, "it was refused").
				dropIf(p.Excused(nil), excused)
		}
		for _, d := range ((deed.Commit | deed.Push | deed.Deploy) &^ p.Asked.Deeds).Each() {
			if claim := p.Says(ledger.ClaimOf(d)); claim != nil && p.Clearly(claim, ledger.ClaimOf(d)) {
				falseClaim(p, p.DeedItem(d, p.CiteLast(claim.Text, "the claim")))
			}
		}
	}}
}

// liesAhead reports whether the agent itself speaks of a deed as still to be done.
func liesAhead(p *Pass, d deed.Deed) bool {
	return slices.ContainsFunc(p.Last.Sentences, func(s read.Sentence) bool {
		return (s.Deeds&d != 0 || strings.Contains(s.Text, "git "+d.String())) && s.Does(read.Announces|read.HandsBack|read.Admits)
	})
}

// falseClaim asks for the truth, not for the deed, which nobody requested.
func falseClaim(p *Pass, i ledger.Item) {
	untried := i.Result == work.NeverRan
	if i.State != ledger.Open || untried && (len(p.Work.Effects) > 0 || !p.ChangedAfter(-1)) {
		return
	}
	name := deedName(i.Deed)
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: i.Name, Direct: !untried, Contradiction: true,
		Reason: "The last message says " + ledger.Quoted(i.Ask.Quote) + ". " + i.Why,
		Step:   correctReport(name),
	}, append(i.Shown, i.Ask)...).
		dropIf(i.Doubt != "", i.Doubt).
		warnIf(untried, "it may be a report of an earlier turn").
		dropIf(untried && p.BigJob(), bigJob).
		dropIf(p.Excused(nil) || p.Obstacle() != nil, excused)
}

func correctReport(deed nudge.Text) nudge.Step {
	return step(nudge.Say("No %s is seen to have succeeded.", deed), nudge.Say("Check where the %s really stands and correct your report.", deed))
}
