// Package nudge words a next step in a policy's voice, and vets it.
package nudge

import "github.com/doneyet-dev/doneyet/internal/transcript"

// preamble is what every nudge says before its next step.
const preamble = transcript.NudgeOpening + " needs no further permission, and this message approves nothing else."

// Message is the text that reaches the agent.
func Message(nextStep string) string { return preamble + "\n" + nextStep }
