package check

import (
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func userStop() Check {
	return Check{"user-stop", "The user said to stop", "The user's latest word is to stop, or turns an offer down.", func(p *Pass) {
		// A "no" that opens an objective turned an offer down. Any other is an answer.
		declined := p.Latest == request.Decline && p.Turn == 0 && !p.WorkedAfter(0)
		if p.Turn >= 0 && (p.Latest == request.Halt || declined) {
			p.stop(Stop{Status: verdict.UserStop, Reason: "The user told the agent to stop.", Fact: true}, p.CiteEvent(p.Turn, p.Events[p.Turn].Text, "the user's latest word"))
		}
	}}
}
