package nudge

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// PlanItem is a step in quotation marks, if its plan is one that the user wrote, named
// or approved. A step from anywhere else must be traceable to the request.
func PlanItem(l *ledger.Ledger, i ledger.Item) Text {
	if !i.Quotable || strings.Contains(i.Name, "://") {
		return TracedQuote(l, i.Name)
	}
	return quoted(i.Name)
}

// Adopted quotes the step of the user's plan that words cite, or else the words if they
// are the project's own instructions and name no command but checks. Otherwise it is empty.
func Adopted(l *ledger.Ledger, words string) Text {
	if words == "" {
		return Text{}
	}
	for _, i := range l.Items {
		if i.Kind == ledger.Step && i.Quotable && (strings.Contains(i.Name, words) || strings.Contains(words, i.Name)) && l.Unasked(ledger.DeedsIn(i.Name)) == 0 {
			return PlanItem(l, i)
		}
	}
	instructed := slices.ContainsFunc(l.Conversation.Events, func(e transcript.Event) bool { return e.Kind == transcript.System && strings.Contains(e.Text, words) })
	if !instructed || strings.Contains(words, "://") || slices.ContainsFunc(plan.Commands(words), func(c string) bool { return !work.OnlyChecks(c) }) {
		return Text{}
	}
	return quoted(words)
}

// RuleMessage is the words that the user approved for a rule.
func RuleMessage(r house.Rule) Text { return Text{ledger.Excerpt(r.Message, maxStepBytes)} }
