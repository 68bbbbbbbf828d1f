package hoststest

import (
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

var (
	kindNames    = []string{"", "user", "agent", "think", "", "nudge", "notice", "system", "summary", "interrupt"}
	toolNames    = []string{"other", "shell", "poll", "edit", "look", "todo", "ask", "plan", "subagent", "finish"}
	outcomeNames = []string{"none", "returned", "ok", "failed", "denied", "running"}
	endingNames  = []string{"finished", "cut-off", "interrupted", "errored", "usage-limit", "refused", "malformed"}
)

// Outline gives the shape of c in one line, such as "user shell:failed(1) agent | todo:pending".
// Notices and system messages are left out unless all is set.
func Outline(c *transcript.Conversation, all bool) string {
	var words []string
	for _, e := range c.Events {
		switch {
		case e.Call != nil:
			word := toolNames[e.Call.Tool] + ":" + outcomeNames[e.Call.Outcome]
			if e.Call.ExitCode != 0 {
				word += fmt.Sprintf("(%d)", e.Call.ExitCode)
			}
			words = append(words, word)
		case e.MidTurn:
			words = append(words, "mid-turn")
		case all || e.Kind != transcript.Notice && e.Kind != transcript.System:
			words = append(words, kindNames[e.Kind]+e.Command)
		}
	}
	if state := State(c); len(state) > 0 {
		words = append(append(words, "|"), state...)
	}
	return strings.Join(words, " ")
}

// State names what holds at the end of c.
func State(c *transcript.Conversation) (words []string) {
	add := func(on bool, word string) {
		if on {
			words = append(words, word)
		}
	}
	add(c.Ending != transcript.Finished, endingNames[c.Ending])
	add(c.PlanMode, "plan-mode")
	add(c.HostGoal, "goal")
	add(c.Clipped, "clipped")
	add(c.Skipped > 0, fmt.Sprint("skipped:", c.Skipped))
	add(len(c.Disabled) > 0, "disabled:"+strings.Join(c.Disabled, ","))
	for _, todo := range c.Todos {
		add(true, "todo:"+todo.Status)
	}
	for _, w := range c.WakeUps {
		add(true, "wakes:"+w.What)
	}
	return words
}

// Texts returns what the events of one kind say.
func Texts(c *transcript.Conversation, kind transcript.Kind) (said []string) {
	for _, e := range c.Events {
		if e.Kind == kind {
			said = append(said, e.Text)
		}
	}
	return said
}

// Calls returns the calls in c.
func Calls(c *transcript.Conversation) (made []*transcript.Call) {
	for _, e := range c.Events {
		if e.Call != nil {
			made = append(made, e.Call)
		}
	}
	return made
}

// ToolName is the word that an Outline has for a tool.
func ToolName(tool transcript.Tool) string { return toolNames[tool] }
