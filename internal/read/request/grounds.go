package request

import (
	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/learn"
)

// grounds are the classes of word without which a sentence cannot ask for a thing.
// In a project that the model has never seen, chance words can add up to any want,
// and the agent is sent back for lack of these.
var grounds = [...]struct {
	wants   Want
	classes string
}{
	{Want(deed.Commit), "commit"},
	{Want(deed.Tag), "tag"},
	{Want(deed.Push), "push"},
	{Want(deed.PullRequest), "request"},
	{Want(deed.Merge), "merge"},
	{Want(deed.Publish), "publish"},
	{Want(deed.Deploy), "deploy live"},
	{WriteTests, "test"},
	{RunLint | PassLint, "lint"},
	{RunTypes | PassTypes, "types"},
	{NoAsking, "not stop approve self continue finish"},
}

// likely is the acts that scores give, less those that s has no word for.
func (s *sentence) likely(scores *learn.Scores) Want {
	acts := Want(scores.Likely())
	for _, g := range grounds {
		if acts.any(g.wants) && !learn.Mentions(s.tokens, s.senses, g.classes) {
			acts &^= g.wants
		}
	}
	return acts
}
