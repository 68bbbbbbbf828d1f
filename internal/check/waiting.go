package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// waiting finds background work whose end will restart the agent anyway.
func waiting(p *Pass) {
	waits := p.Says(read.Waits)
	for _, w := range p.Conversation.WakeUps {
		if waits != nil || p.bearsOnTask(w) && !p.movedOnFrom(w) {
			p.stop(Stop{Status: verdict.Waiting, Reason: "The host will wake the agent when its background work ends."},
				p.cite(w.Pos, w.What, "running in the background"))
			return
		}
	}
	// Other agents report back by message, which no launch record promises.
	if waits != nil && p.Last.Pending == nil && p.delegated() && !slices.ContainsFunc(p.report.Gaps, func(g Gap) bool { return !g.Advisory && g.Check != Todos }) {
		p.stop(Stop{Status: verdict.Waiting, Reason: "The agent is waiting for work that it handed to others."}, p.citeLast(waits.Text, "waits"))
	}
}

// movedOnFrom reports whether the agent is plainly not stopping for the job: it
// has long gone on without it, and ends on a next step of its own.
func (p *Pass) movedOnFrom(w transcript.WakeUp) bool {
	const several = 3
	if p.Last.Pending == nil || w.Pos == (transcript.Position{}) {
		return false
	}
	actions := p.Work.Actions
	return len(actions) >= several && p.Pos(actions[len(actions)-several].Event).Offset > w.Pos.Offset
}

// bearsOnTask leaves out servers, and shells forgotten since an earlier objective.
func (p *Pass) bearsOnTask(w transcript.WakeUp) bool {
	i := slices.IndexFunc(p.Work.Actions, func(a work.Action) bool { return a.Call.Job != "" && a.Call.Job == w.Job })
	if i < 0 {
		return w.Subagent || w.Job == ""
	}
	return !p.Work.Actions[i].Service
}
