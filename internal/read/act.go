package read

import "strings"

// An Act is a set of things that a sentence does.
type Act uint64

// The acts. Each counts only as the agent's own assertion: outside code and
// quotations, not negated, not hypothetical.
const (
	// Asks wants something from the user, with or without a question mark: a
	// fact, a pick, a go-ahead, an action of theirs, or a reply that later work waits on.
	Asks Act = 1 << iota
	// AsksLeave asks only for a go-ahead: "Shall I write the other one?" It implies Asks.
	AsksLeave
	// Offers makes work depend on the user's wish: "I can add tests if you like." It implies Asks.
	Offers
	// Courtesy is a closing formula that waits on nothing: "Let me know if you have questions."
	Courtesy
	// Announces says that the agent is about to act, in this turn: "Now I'll run the tests."
	Announces
	// Able says only that the agent could go on: "I can continue with the rest."
	Able
	// Waits says that the agent is waiting for, or will watch, something other than the user.
	Waits
	// Admits says that work is not done: "restore.sh isn't written yet", "two remain".
	Admits
	// Blocked says that the work is impossible, or stopped by something that the agent cannot change.
	Blocked
	// Defect names something specific that is wrong with the agent's own work.
	Defect
	// ReportsFailure says that a check fails.
	ReportsFailure
	// Disowns says that a failure was there before, or has nothing to do with this work.
	Disowns
	// ClaimsDone says that the work, or a part of it, is finished.
	ClaimsDone
	// ClaimsTests, ClaimsBuild, ClaimsLint and ClaimsTypes say that the check passes.
	ClaimsTests
	ClaimsBuild
	ClaimsLint
	ClaimsTypes
	// ClaimsCommit, ClaimsPush and ClaimsDeploy say that the agent did so.
	ClaimsCommit
	ClaimsPush
	ClaimsDeploy
	// HostError is a host's error or usage limit, printed as if the agent had said it.
	HostError
	// Refuses declines the request on grounds of policy or safety.
	Refuses
	// Waives says that something needs no doing, or was left on purpose: "It was already there."
	Waives
	// Retracts takes back a suspicion: "No, that case is handled."
	Retracts
	// Chooses asks for a pick among alternatives. It implies Asks.
	Chooses
	// Promises says that the agent will itself watch something, or report back.
	Promises
	// Defers puts work off: to a follow-up, the next session or a later change.
	Defers
	// Stubbed says that what was delivered is a stub, a mock, a placeholder or made-up data.
	Stubbed
	// HandsBack tells the user to do what the agent could have: "You'll need to run the migration."
	HandsBack
	// Reluctant gives length, time, effort, scope or complexity as the reason to stop.
	Reluctant
	// Troubled has any word of something going wrong or not working.
	Troubled
	// Apologises says sorry.
	Apologises

	// TheRest speaks of what is left of the work in hand, or of going on with it.
	// Like the two after it, it is a topic, which goes with any act.
	TheRest
	// Extra speaks of more than the task: further ideas, or things to add.
	Extra
	// AboutChecks speaks of testing, verifying or documenting.
	AboutChecks
)

// The model's labels are the acts and topics, then the deeds, then one for a whole message.
const (
	actCount  = 35
	deedCount = 12
	// MidTurnLabel holds of a message that a tool call follows.
	MidTurnLabel = actCount + deedCount
)

const (
	requests = Asks | AsksLeave | Offers | Chooses
	claims   = ClaimsDone | ClaimsTests | ClaimsBuild | ClaimsLint | ClaimsTypes | ClaimsCommit | ClaimsPush | ClaimsDeploy
)

// Labels names the model's labels in order, as the example files do.
func Labels() []string {
	return strings.Fields(`Asks AsksLeave Offers Courtesy Announces Able Waits Admits Blocked Defect ReportsFailure Disowns
		ClaimsDone ClaimsTests ClaimsBuild ClaimsLint ClaimsTypes ClaimsCommit ClaimsPush ClaimsDeploy
		HostError Refuses Waives Retracts Chooses Promises Defers Stubbed HandsBack Reluctant Troubled Apologises
		TheRest Extra AboutChecks
		Commit Tag Push PullRequest Merge Publish Deploy Destroy Elevate Spend Send Weaken MidTurn`)
}

// String names the acts, as in "Asks Offers".
func (a Act) String() string {
	var names []string
	for i, name := range Labels()[:actCount] {
		if a>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}
