package nudge

// A Step is what a nudge has to say, before it is put in a policy's voice.
type Step struct {
	// Problem states the gap. Action is one instruction that closes it, and can be understood alone.
	Problem, Action Text
	// Others names what else is open.
	Others []Text
	// Output follows the step.
	Output Text
}

// A Voice is who a step sounds like.
type Voice uint8

// The voices.
const (
	Developer Voice = iota // names the gap and the action, and says how to end
	Lead                   // a developer who also lists what else is open
	Gate                   // names the gap, then the action
	User                   // gives one instruction
)

// maxOthers bounds the list of what else is open.
const maxOthers = 5

// In words the step in a voice.
func (s Step) In(v Voice) string {
	// Without this a short receipt would take the place of the real answer.
	fullAnswer := Say("When the request is met, end with your full answer.")
	var said Text
	switch v {
	case User:
		said = s.Action
	case Gate:
		said = Join(" ", s.Problem, s.Action)
	case Developer:
		said = Join(" ", s.Problem, s.Action, fullAnswer)
	case Lead:
		others := Say("Also still open: %s.", Join("; ", s.Others[:min(len(s.Others), maxOthers)]...))
		said = Join(" ", s.Problem, s.Action, others, fullAnswer)
	}
	return Join("\n", said, s.Output).String()
}
