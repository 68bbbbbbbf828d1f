package plan

import (
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/doneyet-dev/doneyet/internal/memo"
)

// Around returns the words with which a message introduces and follows the plan p that it holds.
func Around(message string, p Plan) string {
	lines := strings.Split(strings.TrimSpace(message), "\n")
	start := 0
	for start < len(lines) && start < p[0].Line-1 && !strings.HasPrefix(lines[start], "#") {
		start++
	}
	around := strings.Join(lines[:start], "\n")
	last := block{text: lines[len(lines)-1]}
	if len(lines) > p[len(p)-1].Line && last.text == strings.TrimLeft(last.text, " \t`") {
		if last.readLine(); last.shape == paragraph && !isConditional(last.text) {
			around += "\n" + last.text
		}
	}
	return around
}

// Pauses reports whether a plan or a workflow has the agent stop between its parts, for a person's word.
func Pauses(text string) bool { return pauses.Get(text, findPause) }

var pauses memo.Recent[bool]

func findPause(text string) bool {
	text = strings.ToLower(text)
	return mentions(text, "pause here|pause for|ready for feedback|stop after each|between batches") ||
		strings.Contains(text, "wait for ") && mentions(text, "wait for feedback|wait for approval|wait for explicit|wait for confirmation") ||
		strings.Contains(text, "per") && mentions(text, "one task per|one story per|one item per|one phase per")
}

// IssueBody returns the description of an issue that a tool printed as JSON, and any other text as it is.
func IssueBody(shown string) string {
	var issue struct {
		Body        string `json:"body"`
		Description string `json:"description"`
	}
	if json.Unmarshal([]byte(shown), &issue) != nil {
		return shown
	}
	return issue.Body + issue.Description
}
