package nudge

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/ledger"
)

// PlanItem is a step in quotation marks, if its plan is one that the user wrote, named
// or approved. A step from anywhere else must be traceable to the request.
func PlanItem(l *ledger.Ledger, i ledger.Item) Text {
	if !i.Quotable || strings.Contains(i.Name, "://") {
		return TracedQuote(l, i.Name)
	}
	return quoted(i.Name)
}

// RuleMessage is the words that the user approved for a rule.
func RuleMessage(r house.Rule) Text { return Text{ledger.Excerpt(r.Message, maxStepBytes)} }
