package lang

import "github.com/doneyet-dev/doneyet/internal/lang/prose"

// A Level is how sure it is that a message ends in mid-turn.
type Level uint8

// The levels.
const (
	Final Level = iota
	Likely
	Sure
)

func (r *reading) pending() (int, Level) {
	last := r.lastOwn(len(r.sentences))
	if last < 0 || r.language == "" {
		return -1, Final
	}
	for i := range r.sentences {
		if r.sentences[i].does(Asks | Waits | HostError | Refuses) {
			return -1, Final
		}
	}
	switch s := &r.sentences[last]; {
	case s.Block == prose.Paragraph && s.does(cueNow|cueIntent):
		return last, Sure
	case s.does(cues):
		return last, Likely
	}
	return -1, Final
}
