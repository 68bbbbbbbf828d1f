package consult

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const longestReason = 600

// outranked says why an opinion does not count, or returns "".
func (c *consultation) outranked(o opinion) string {
	switch {
	case c.ruling.Binding && o.goOn != (c.ruling.Verdict.Decision == verdict.Continue):
		return "The checks' decision rests on a fact that outranks the model."
	case !o.goOn:
		return ""
	case c.observed() == verdict.Passed && o.objectsToVerification():
		return "The model objected to the verification, which passed."
	case c.policy != verdict.Auto:
		return ""
	case o.status != "" && o.status != verdict.Unfinished:
		return "The model said continue, but gave the status " + string(o.status) + "."
	}
	if _, found := cite(c.facts.Request, o.unmet); !found {
		return "The model quoted no unmet words that are in the user's request."
	}
	return ""
}

// objectsToVerification goes by the gap's class or, where that says nothing, by the words.
func (o opinion) objectsToVerification() bool {
	if o.gap != "" && o.gap != verdict.OtherGap {
		return o.gap == verdict.FailedVerification
	}
	said := read.ReadMessage(o.reason + "\n\n" + o.step)
	return said.Find(read.ReportsFailure) != nil
}

func (c *consultation) observed() string {
	if v := c.facts.Conversation.Verification; v != nil {
		return v.Observed
	}
	return ""
}

// checksStepStands reports whether the checks' next step holds a verifier's
// failing lines, which a model's wording might lose.
func (c *consultation) checksStepStands() bool {
	v := c.facts.Conversation.Verification
	return c.ruling.Verdict.Decision == verdict.Continue && c.observed() == verdict.Failed && v.Output != ""
}

func (c *consultation) sendBack(o opinion) verdict.Verdict {
	v := c.ruling.Verdict
	gap := verdict.OtherGap
	if v.Decision == verdict.Continue {
		gap = v.GapClass
	}
	v.Decision, v.Status, v.GapClass, v.Source = verdict.Continue, verdict.Unfinished, cmp.Or(o.gap, gap), verdict.FromModel
	v.NextStep, v.Reason, v.Warning = o.step, reason(o, "The model found requested work unfinished."), ""
	if finding, found := cite(c.facts.Request, o.unmet); found {
		v.Findings = slices.Concat([]verdict.Finding{finding}, v.Findings)
	}
	return v
}

func (c *consultation) allow(o opinion) verdict.Verdict {
	if c.ruling.Binding {
		return c.ruling.Verdict
	}
	v := c.ruling.Verdict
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
	case c.facts.Says(read.Blocked) != nil:
		return verdict.Blocked
	case c.facts.Says(read.Asks) != nil && checks == verdict.Unfinished:
		return verdict.Handoff
	case c.policy == verdict.Reminder: // no reminder is not a claim of success
		return verdict.Uncertain
	}
	return verdict.Done
}

func reason(o opinion, otherwise string) string {
	return cmp.Or(text.Line(o.reason, longestReason), otherwise)
}
