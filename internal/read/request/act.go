package request

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
)

// A Want is a set of things that a user's sentence may do. Each is a label of
// the model, in the order of [ActNames].
type Want uint64

// Deeds take the lowest bits, as in [deed.Deed], and are labelled only where they are ordered.
const (
	deedCount = 12
	anyDeed   = 1<<deedCount - 1
)

// What a request may want.
const (
	RunTests Want = 1 << (deedCount + iota)
	RunLint
	RunTypes
	WriteTests
	PassTests
	PassBuild
	PassLint
	PassTypes
	FixTests
	Outside     // the result of CI, a deploy or a long job
	Equivalence // output that matches a reference
	Superlative // as fast or as small as possible
	Removes     // a feature or code is to go
	Follows     // a plan or list that stands elsewhere is to be carried out

	FailingTest // a red test is the deliverable
	EditTests   // tests may be changed, skipped or removed
	KeepTests   // tests must not be changed
	Awaits      // to hear how something ends
	Everything  // all of some set, however many that is
	HandsOff    // a plan, review or answer only
	Checkpoint  // a stop for approval at some point
	StopsShort  // this part, and then a stop
	NoAsking    // going on without asking
	NoDependencies
	InChat     // the result goes in the reply
	Composes   // a text for the user to use, such as an e-mail
	Rewords    // the user's own text, translated or put another way
	Questions  // the things asked for are questions
	Stubs      // scaffolding, mocks or blanks are the deliverable
	Silence    // no reply
	Retraction // takes back part of what was asked earlier

	assents
	declines
	halts
	thanks
	aside
	orders
	edits
	asks
	forbids
	optional
	manual
	verifies

	noCommit
	noPush
	noPullRequest
	noMerge
	noPublish
	noDeploy
)

const (
	// duties lapse in a sentence that is optional or for the user. Other wants hold wherever they are stated.
	duties = FailingTest - 1
	wanted = assents - 1
	passes = PassTests | PassBuild | PassLint | PassTypes
	// sets is what makes a clause a thing to do or to answer.
	sets = orders | asks | verifies | Composes | Rewords | Questions
	// Replies are the acts that a short message has as a whole.
	Replies = assents | declines | halts | thanks | aside | Silence
	// Everyday acts are too frequent to be taken as absent from a sentence that has no label.
	Everyday = Replies | orders | edits | asks | forbids | optional | manual | verifies | Removes | Follows | Everything | EditTests | WriteTests | Retraction
)

// ActNames returns the labels of the model of acts.
func ActNames() []string {
	return strings.Fields(`Commit Tag Push PullRequest Merge Publish Deploy Destroy Elevate Spend Send Weaken
		RunTests RunLint RunTypes WriteTests PassTests PassBuild PassLint PassTypes FixTests Outside Equivalence Superlative Removes Follows
		FailingTest EditTests KeepTests Awaits Everything HandsOff Checkpoint StopsShort NoAsking NoDependencies
		InChat Composes Rewords Questions Stubs Silence Retraction
		Assent Decline Halt Thanks Aside Orders Edits Question Forbids Optional Manual Verifies
		NoCommit NoPush NoPullRequest NoMerge NoPublish NoDeploy`)
}

func (w Want) any(of Want) bool { return w&of != 0 }

// banned is the deeds that w forbids.
func (w Want) banned() (d deed.Deed) {
	for i, one := range [...]deed.Deed{deed.Commit, deed.Push, deed.PullRequest, deed.Merge, deed.Publish, deed.Deploy} {
		if w.any(noCommit << i) {
			d |= one
		}
	}
	return d
}

// A role is a set of things that a path, command or number may be to its
// sentence. Each is a label of the second model, in the order of [RoleNames].
type role uint64

const (
	output    role = 1 << iota // a file to write
	subject                    // a thing to work on
	protected                  // a path to leave alone
	only                       // all that may be changed
	toRun                      // a command to run
	toPass                     // a command that must succeed

	ideas   // how many pieces of text to come up with
	pieces  // how many things to make or work on
	files   // how many files to write
	repeats // how often to run a program
	bar     // a threshold for the result
	atMost
	atLeast
	roughly
)

// RoleNames returns the labels of the model of roles.
func RoleNames() []string {
	return strings.Fields("Output On Keep Only Run Pass Ideas Count Files Times Bar Most Least About")
}

func (r role) any(of role) bool { return r&of != 0 }
