package nudge

import "github.com/doneyet-dev/doneyet/internal/verdict"

// fullAnswer keeps a short receipt from taking the place of the real answer.
const fullAnswer = " When the request is met, end with your full answer."

// Word puts a gap into a policy's voice: a user gives one instruction, a gate
// names the gap and then the action, and a developer also says how to end.
func Word(p verdict.Policy, problem, action string) string {
	switch p {
	case verdict.Mission:
		return action
	case verdict.Evidence:
		return problem + " " + action
	}
	return problem + " " + action + fullAnswer
}
