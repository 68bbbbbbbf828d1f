package consult

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const longestReason = 600

// weigh settles the stop between the model's opinion and the checks' ruling.
func (c *consultation) weigh(o opinion) verdict.Verdict {
	v := c.ruling.Verdict
	checksGoOn := v.Decision == verdict.Continue
	if c.ruling.Binding {
		if o.goOn != checksGoOn {
			c.record.Overruled = "The checks' decision rests on a fact that outranks the model."
		}
		return v
	}
	v.Deliverables = withRulings(v.Deliverables, o.rulings)
	if !o.goOn && !o.minor {
		return c.allow(v, o)
	}
	evidence, sentence, objection := c.examine(o)
	switch {
	case o.minor:
		v = c.allow(v, o)
		if objection == "" && v.Warning == "" {
			v.Warning, v.Findings = "This may be unfinished. "+v.Reason, slices.Concat(evidence, v.Findings)
		}
		return v
	case checksGoOn:
		// The model agrees that work is missing, and the checks' own step is the more exact.
		v.Findings = slices.Concat(v.Findings, evidence)
		return v
	case objection != "":
		c.record.Overruled = objection
		return v
	}
	v.Decision, v.Status, v.GapClass, v.Source = verdict.Continue, verdict.Unfinished, cmp.Or(o.gap, verdict.OtherGap), verdict.FromModel
	v.NextStep, v.Reason, v.Warning = c.nextStep(o, sentence), reason(o, "The model found requested work unfinished."), ""
	v.Findings = slices.Concat(evidence, v.Findings)
	return v
}

// examine checks the citations of an opinion that sees a gap. It returns them
// with the sentence that asks for what is missing, or says why the opinion does not count.
func (c *consultation) examine(o opinion) (evidence []verdict.Finding, sentence, objection string) {
	switch {
	case c.ledger.VerifierPassed() && o.objectsToVerification():
		return nil, "", "The model objected to the verification, which passed."
	case c.policy != verdict.Auto:
		return nil, "", ""
	case !o.minor && o.status != "" && o.status != verdict.Unfinished:
		return nil, "", "The model said continue, but gave the status " + string(o.status) + "."
	}
	asked, sentence, found := cite(askingPassages(c.ledger), o.unmet)
	if !found {
		return nil, "", "The model quoted no unmet words that are in the user's request."
	}
	if o.shownAt == "" {
		return []verdict.Finding{asked}, sentence, ""
	}
	shown, found := citeStep(c.ledger, o.shownAt)
	if !found {
		return nil, "", "The model cited no step that is in the transcript."
	}
	return []verdict.Finding{asked, shown}, sentence, ""
}

// objectsToVerification goes by the gap's class or, where that says nothing, by the words.
func (o opinion) objectsToVerification() bool {
	if o.gap != "" && o.gap != verdict.OtherGap {
		return o.gap == verdict.FailedVerification
	}
	said := read.ReadMessage(o.reason + "\n\n" + o.step)
	return said.Find(read.ReportsFailure) != nil
}

// nextStep passes on the model's words if they trace to the request, and otherwise quotes the request.
func (c *consultation) nextStep(o opinion, unmet string) string {
	l := c.ledger
	quote := nudge.Quote(l, unmet).Or(nudge.Adopted(l, unmet))
	if l.Unasked(ledger.DeedsIn(unmet)) != 0 && o.gap != verdict.UnmetMannerClause {
		quote = nudge.Text{}
	}
	action := nudge.Say("Finish this part of the request: %s.", quote).Or(nudge.Finish(l, request.TermsOf(o.unmet+" "+o.step)))
	switch o.gap {
	case verdict.UnresolvedAuthorization:
		action = nudge.Say("Ask for approval of the step that needs it before you go on.")
	case verdict.UnmetMannerClause:
		action = nudge.Say("Bring the work in line with this part of the request: %s.", quote).Or(nudge.Say("Bring the work in line with the limits that the request sets."))
	}
	return nudge.Step{Action: nudge.Traced(l, o.step).Or(action)}.In(policy.Named(c.policy).Voice)
}

// withRulings lets the model settle the items that the checks could not.
func withRulings(items []verdict.Deliverable, rulings []itemRuling) []verdict.Deliverable {
	items = slices.Clone(items)
	for _, r := range rulings {
		state := map[string]string{"met": verdict.Present, "open": verdict.Missing}[fold(r.State)]
		if state != "" && r.Item >= 1 && r.Item <= len(items) && items[r.Item-1].State == verdict.Unknown {
			items[r.Item-1].State, items[r.Item-1].Evidence = state, "The model ruled so."
		}
	}
	return items
}

// allow lets the agent stop. A claim that the transcript contradicts is still shown.
func (c *consultation) allow(v verdict.Verdict, o opinion) verdict.Verdict {
	v.Source, v.Warning = verdict.FromModel, c.ruling.Warning
	status := c.stopStatus(o)
	if status == verdict.Done && v.Warning != "" {
		status = verdict.Uncertain
	}
	return v.Allow(status, reason(o, "The model found nothing essential left to do."))
}

// stopStatus says why the agent may stop. Only auto's answer has a status; for
// the other policies, the checks and the last message supply what it lacks.
func (c *consultation) stopStatus(o opinion) verdict.Status {
	checks := c.ruling.Verdict.Status
	switch {
	case checks != verdict.Unfinished && checks != verdict.Uncertain && checks != verdict.Done:
		return checks
	case o.status == verdict.Unfinished:
		return verdict.Uncertain
	case c.policy == verdict.Auto:
		return cmp.Or(o.status, verdict.Uncertain)
	case checks == verdict.Done:
		return checks
	case c.ledger.Says(read.Blocked) != nil:
		return verdict.Blocked
	case c.ledger.Says(read.Asks) != nil && checks == verdict.Unfinished:
		return verdict.Handoff
	case c.policy == verdict.Reminder: // no reminder is not a claim of success
		return verdict.Uncertain
	}
	return verdict.Done
}

func reason(o opinion, otherwise string) string {
	return cmp.Or(text.Line(o.reason, longestReason), otherwise)
}
