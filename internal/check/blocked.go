package check

import (
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func blocked() Check {
	return Check{"blocked", "Blocked by something outside", "The agent explains that it cannot go on, and the transcript shows no open route or passing fault. Length, time and scope are no blockers.", func(p *Pass) {
		s := p.Obstacle()
		if s == nil || p.Last.Pending != nil && p.FinalCall == nil {
			return
		}
		p.stop(Stop{
			Status: verdict.Blocked, Reason: "The agent explains that it cannot go on.",
			Holds: func(g *Gap) bool {
				if g == nil {
					return p.Says(read.ClaimsDone) == nil || p.Closes(s)
				}
				const plainly = 0.75
				return (!g.Contradiction || s.Odds(read.Blocked) > plainly) && !g.Route && !p.RouteOpen()
			},
		}, p.CiteLast(s.Text, "the blocker"))
	}}
}
