// Package nudge builds next steps. A step is made only of fixed wording, the
// user's own words, plain names and commands that are nothing but checks, so that
// it can approve nothing and pass on no order from a tool's output.
package nudge

import "github.com/doneyet-dev/doneyet/internal/transcript"

// preamble is what every nudge says before its next step.
const preamble = transcript.NudgeOpening + " needs no further permission, and this message approves nothing else."

// Message is the text that reaches the agent.
func Message(nextStep string) string { return preamble + "\n" + nextStep }
