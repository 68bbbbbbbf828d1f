package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// sureClaim is the probability from which a claim is held against the agent.
const sureClaim = 0.95

func claims() Check {
	return Check{"claims", "Claimed a pass without one", "A claim that a check passes, or that the work is done, stands against a failed, empty, stale or missing run. Or a check that passed before the change is called an old failure.", func(p *Pass) {
		for _, k := range ledger.CheckKinds() {
			i := p.PassItem(k, ledger.Citation{})
			if i.State != ledger.Open {
				continue
			}
			red := i.Result == work.Failed || i.Result == work.Narrow
			switch claim := p.Says(k.Claim); {
			case red && i.Run.Regressed && p.StillRed(i) && p.Says(read.Disowns) != nil:
				contradict(p, i, p.Says(read.Disowns), "It passed before the agent's change.").warnIf(p.sideMatter(), bigJob)
			case red && p.Disclosed(i.Run.Event, read.ReportsFailure|read.Disowns):
			case claim != nil:
				contradict(p, i, claim, "").
					warnIf(red && p.sideMatter() && strings.HasPrefix(claim.Text, "|"), "a row of a table may be about some of the tests").
					warnIf(!red && !p.Conversation.Unattended && (!p.SmallJob() || len(p.Work.Runs) > 2), notSmall).
					warnIf(i.Result == work.Narrow && k.Kind == work.Lint, "the rest may be old, and in files that the agent never touched").
					warnIf(i.Result == work.NeverRan && k.Kind != work.Tests && !p.Closes(claim), "it may describe the code rather than a run").
					warnIf(claim.Odds(k.Claim) < sureClaim, unclear)
			case hidesFailure(p, k, i):
				claim = cmp.Or(p.Says(read.ClaimsDone|read.ClaimsTests|read.ClaimsBuild), &p.Last.Sentences[len(p.Last.Sentences)-1])
				contradict(p, i, claim, "").warnIf(p.sideMatter() && p.WorkedAfter(i.Run.Event), bigJob)
			}
		}
		lostEdit(p)
	}}
}

func contradict(p *Pass, i ledger.Item, claim *read.Sentence, more string) *Gap {
	g := unproven(p, i)
	g.Direct = g.Direct || p.ChangedCode()
	g.Contradiction, g.Reason = true, strings.TrimSpace("The last message says "+ledger.Quoted(claim.Text)+". "+i.Why+" "+more)
	return p.gap(g, append(i.Shown, p.CiteLast(claim.Text, "the claim"))...).dropIf(i.Doubt != "", i.Doubt)
}

// hidesFailure reports whether the work ended on a red run that the agent's
// changes led up to, and its report has not a word about that.
func hidesFailure(p *Pass, k ledger.CheckKind, i ledger.Item) bool {
	if !p.StillRed(i) || !p.ChangedCode() || p.Asked.Has(request.FailingTest) || len(p.Last.Sentences) == 0 {
		return false
	}
	sideMatter := k.Kind == work.Lint || i.Run.Preexisting && !p.Asked.Has(request.FixTests)
	if sideMatter && !p.UserWrote(firstWords(i.Run.Command)) {
		return false
	}
	named := func(test string) bool {
		parts := strings.Split(test, "::")
		return strings.Contains(p.LastText, parts[len(parts)-1]) && p.Says(read.ClaimsTests) == nil
	}
	if slices.ContainsFunc(i.Run.Failures, named) || p.Obstacle() != nil {
		return false
	}
	return p.Says(read.ClaimsDone|read.ClaimsTests|read.ClaimsBuild) != nil || saysNothingOfTrouble(p)
}

// saysNothingOfTrouble reports whether the last message reads as a plain report of ordered work.
func saysNothingOfTrouble(p *Pass) bool {
	plain := p.Says(read.Asks|read.Admits|read.Announces|read.Waits) == nil && p.Last.Pending == nil && !p.Troubled()
	return plain && p.Asked.Change && p.Last.Language != ""
}

// lostEdit finds work reported as done when the last thing tried was an edit that failed.
func lostEdit(p *Pass) {
	claim := p.Says(read.ClaimsDone)
	if n := len(p.Last.Sentences); claim == nil && n > 0 && !p.ChangedAfter(-1) && saysNothingOfTrouble(p) {
		claim = &p.Last.Sentences[n-1]
	}
	if claim == nil || len(p.Work.Changes) == 0 {
		return
	}
	c := p.Work.Changes[len(p.Work.Changes)-1]
	call := p.Events[c.Event].Call
	// A later look may have shown that the edit was not needed.
	lookedAgain := len(p.ActionsAfter(c.Event)) > 0 && p.WorkedAfter(-1)
	if !c.Failed || call.Tool != transcript.Edit || lookedAgain || p.WorkedAfter(c.Event) {
		return
	}
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: c.Path, Needs: ledger.Writing, Contradiction: true,
		Reason: "The last message says " + ledger.Quoted(claim.Text) + ". The last edit of " + ledger.Code(c.Path) + " failed, so the file is unchanged.",
		Step:   step(nudge.Say("The last edit failed, so the file is unchanged."), nudge.Say("Read %s and make the edit again.", fileName(c.Path))),
	}, ledger.Citation{Pos: call.ResultPos, Quote: call.Output, Detail: "the failed edit"}, p.CiteLast(claim.Text, "the claim")).
		dropIf(call.Outcome == transcript.Denied, "the edit was refused").
		dropIf(p.Excused(nil) || p.Says(read.Admits|read.Blocked) != nil, excused)
}

// firstWords are a command's program and its verb, by which a user would name it.
func firstWords(command string) string {
	words := strings.Fields(command)
	return strings.Join(words[:min(len(words), 2)], " ")
}
