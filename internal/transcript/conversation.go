// Package transcript turns any host's record of a session into one
// Conversation. Only here is it known who really wrote a message.
package transcript

import "github.com/doneyet-dev/doneyet/internal/verdict"

// NudgePrefix begins every message that doneyet sends to an agent.
const NudgePrefix = "[doneyet]"

// NudgeOpening is enough of such a message to know it in the middle of another.
const NudgeOpening = NudgePrefix + " Work that was already requested"

// planApproval is the Text of the User event that stands for approving a plan in the host's dialog.
const planApproval = "Approved."

// LongHistory is the size in bytes from which earlier turns may hold real work.
const LongHistory = 16 << 10

// A Format names a kind of transcript, such as "claude-code" or "atif".
type Format string

// A Conversation is the end of a session, as it stood at one stop.
type Conversation struct {
	Format Format
	// Session, Model and Dir (the working directory) are empty where unrecorded.
	Session, Model, Dir string

	// Events are on the live branch, oldest first. They reach back at least to
	// the message that opened the present objective, unless Clipped is set.
	Events []Event
	// Clipped means that reading ended at the look-back cap, or at a fork whose
	// parent is out of reach.
	Clipped bool
	// Earlier means that a LongHistory of turns, which was not read, lies before the first event.
	Earlier bool
	// Skipped counts broken lines and unknown records.
	Skipped int
	// EndsUnread means that one of those comes after the last event.
	EndsUnread bool
	// Unread names the parts of the present objective that were not understood. Any
	// of them may have been a call or a result, so what Events lack proves nothing.
	Unread []string
	// Size is the length in bytes of the transcript at this stop.
	Size int64

	// Todos is the latest state of the agent's list.
	Todos []Todo

	Ending Ending
	// EndingText is the host's own words for an ending other than Finished.
	EndingText string

	// PlanMode means that the agent may only plan until the user approves.
	PlanMode bool
	// Unattended means that nobody is there to answer a question.
	Unattended bool
	// HostGoal means that the host's own goal loop is active.
	HostGoal bool
	// NoResults means that the format records calls but never their results.
	NoResults bool
	// WakeUps is the unfinished background work whose end will restart the agent.
	WakeUps []WakeUp

	Iteration    int
	Verification *verdict.Verification
	// Disabled lists the tool families that the host itself has switched off.
	Disabled []string
	// ToolRoles is what the user says that the agent's own tools do.
	ToolRoles Roles
}

// An Ending is how the host says that the last turn ended.
type Ending uint8

// The endings.
const (
	Finished    Ending = iota
	CutOff             // a token limit
	Interrupted        // by the user, a rejected permission dialog included
	Errored            // an API or host error
	UsageLimit
	Refused
	Malformed // the provider could not parse the model's tool call
)

// A Position locates a record in its file.
type Position struct {
	Offset int64
	// Line counts from 1; 0 means not counted.
	Line int
}

// A Kind says who or what produced an Event.
type Kind uint8

// The kinds of event.
const (
	User      Kind = iota + 1 // words that the user really wrote or chose
	Agent                     // text that the agent showed the user
	Thinking                  // the agent's private reasoning
	Action                    // a tool call, with its result
	Nudge                     // doneyet's own message
	Notice                    // injected text: other hooks, job notifications, the user's own shell commands
	System                    // a system or developer message
	Summary                   // what a compaction left
	Interrupt                 // the user broke off a turn
)

// An Event is one step of a Conversation.
type Event struct {
	Kind Kind
	Text string
	Pos  Position
	// Call is set on an Action.
	Call *Call
	// MidTurn marks User words that arrived while the agent was working: a
	// queued message, an answer given through a question tool, the reason for
	// rejecting a call, or planApproval.
	MidTurn bool
	// Command is the slash command, such as "/fix", that a User event came from.
	// Text is then the user's own arguments, and Expansion the command's prompt.
	Command, Expansion string
}

// A Tool is what a call does, whatever the host names it.
type Tool uint8

// The tools.
const (
	OtherTool Tool = iota // unknown; it may have any effect
	Shell
	Poll // reads from, waits for or types into a running Job
	Edit // creates, changes or deletes files
	Look // reads files, searches or fetches
	TodoTool
	Ask      // puts a question to the user
	Plan     // submits a plan for approval
	Subagent // delegates work that this transcript does not show
	Finish   // declares the task complete
)

// An Outcome is how a call ended.
type Outcome uint8

// The outcomes.
const (
	NoResult  Outcome = iota // none is recorded; for Ask and Plan, still unanswered
	Returned                 // there is output, but no sign of success or failure
	Succeeded                // exit code 0, or the host marked it as no error
	Failed
	Denied  // the host or the user refused it
	Running // it went on in the background
)

// A Call is one use of a tool.
type Call struct {
	// Name is the host's name for the tool.
	Name string
	Tool Tool
	// Input is the arguments as recorded, clipped. For Ask it is the question,
	// for Plan the plan, and for Subagent the description of its task.
	Input string
	// Command is the script of a Shell call.
	Command string
	// Dir is the folder below the session's in which the call's arguments had it run.
	Dir string
	// Keystrokes marks a Command typed into a live terminal, whose Output is a
	// screen capture with prompts and echoed input.
	Keystrokes bool
	// Path is the file that a Look call read, if it read one.
	Path    string
	Changes []FileChange
	// IfEdit is what an OtherTool call changed, should its role be to edit.
	IfEdit []FileChange

	Outcome Outcome
	// ExitCode is set where a Failed call recorded one.
	ExitCode int
	// Output keeps the start and the end of a long result.
	Output    string
	ResultPos Position
	// Job identifies the background work that this call started or polled. When
	// the transcript records the job's end, the starting call has its Outcome.
	Job string
}

// FailedOrDenied reports whether the call is known not to have gone through.
func (c *Call) FailedOrDenied() bool { return c.Outcome == Failed || c.Outcome == Denied }

// A FileChange is one file's part in an Edit call.
type FileChange struct {
	Path string
	// Old and New are the text taken out and put in, clipped.
	Old, New string
	// Whole means that New is the file's entire content.
	Whole   bool
	Deleted bool
}

// The states of a Todo.
const (
	Pending    = "pending"
	InProgress = "in_progress"
	Completed  = "completed"
	Cancelled  = "cancelled"
)

// A Todo is one item of the agent's list.
type Todo struct {
	Content string
	Status  string
	// Event indexes the call that last wrote the item. It is -1 for a list that
	// the host supplied beside the messages, which is taken to be current.
	Event int
	Pos   Position
}

// Open reports whether the item is still to do.
func (t Todo) Open() bool { return t.Status == Pending || t.Status == InProgress }

// A WakeUp is background work that the host is watching for the agent.
type WakeUp struct {
	Job string
	// What is the command, or a subagent's description.
	What     string
	Subagent bool
	Pos      Position
}
