package request

// A Want is something that a request may order or forbid. Each is the name of
// a rule in the language files.
type Want string

// Deeds, which count only where the sentence orders or forbids them.
const (
	Commit      Want = "commit"
	Push        Want = "push"
	PullRequest Want = "pull-request"
	Merge       Want = "merge"
	Tag         Want = "tag"
	Publish     Want = "publish"
	Deploy      Want = "deploy"
	RunTests    Want = "run-tests"
	RunLint     Want = "run-lint"
	RunTypes    Want = "run-types"
	WriteTests  Want = "write-tests"
)

// Conditions, which count wherever they are stated.
const (
	PassTests      Want = "pass-tests"
	PassBuild      Want = "pass-build"
	PassLint       Want = "pass-lint"
	PassTypes      Want = "pass-types"
	FixTests       Want = "fix-tests"
	FailingTest    Want = "failing-test" // a red test is the deliverable
	EditTests      Want = "edit-tests"   // tests may be changed, skipped or removed
	KeepTests      Want = "keep-tests"   // tests must not be changed
	Outside        Want = "outside"      // the result of CI, a deploy or a long job
	Equivalence    Want = "equivalence"
	Superlative    Want = "superlative"
	Everything     Want = "everything" // all of some set, however many that is
	HandsOff       Want = "hands-off"  // a plan, review or answer only
	Checkpoint     Want = "checkpoint" // the agent must stop for approval at some point
	NoDependencies Want = "no-dependencies"
	InChat         Want = "in-chat"
	Awaits         Want = "awaits"      // wants to hear how something ends, whatever that is
	Composes       Want = "composes"    // a text for the user to use, such as an e-mail
	Rewords        Want = "rewords"     // the user's own text, translated or put another way
	Questions      Want = "questions"   // the things asked for are questions
	Stubs          Want = "stubs"       // unfinished code is the deliverable
	StopsShort     Want = "stops-short" // finish this part, and then stop
	Templates      Want = "templates"   // blanks to fill in are wanted
	NoAsking       Want = "no-asking"   // the agent is to go on without asking
	Silence        Want = "silence"     // no reply is wanted
	Removes        Want = "removes"     // a feature or code is to be removed
	Follows        Want = "follows"     // a plan or list that stands elsewhere is to be carried out
	Retraction     Want = "retraction"  // takes back part of what was asked earlier
)

var (
	deeds      = [...]Want{Commit, Push, PullRequest, Merge, Tag, Publish, Deploy, RunTests, RunLint, RunTypes, WriteTests}
	goals      = [...]Want{PassTests, PassBuild, PassLint, PassTypes, FixTests, Outside, Equivalence, Superlative}
	conditions = [...]Want{FailingTest, EditTests, KeepTests, Everything, HandsOff, Checkpoint, NoDependencies, InChat, Awaits, Composes, Rewords, Questions, Stubs, StopsShort, Templates, Retraction}
)
