package check

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func capability() Check {
	return Check{"capability", "The tools are disabled", "The host itself says that every tool able to do the rest is switched off.", func(p *Pass) {
		if disabled := p.Conversation.Disabled; len(disabled) > 0 {
			p.stop(Stop{
				Status: verdict.Blocked, Reason: "What remains needs tools that the host has disabled.", Fact: true,
				Holds: func(g *Gap) bool {
					if g != nil {
						return p.Lacks(g.Needs)
					}
					return !p.WorkedAfter(-1) && p.Lacks(p.Means())
				},
			}, p.CiteEvent(0, strings.Join(disabled, ", "), "disabled by the host"))
		}
	}}
}
