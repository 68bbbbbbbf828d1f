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
		if last.readLine(); last.shape == paragraph {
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

// WithoutLineNumbers undoes the numbering that an agent's tool for reading files adds.
func WithoutLineNumbers(shown string) string {
	var bare strings.Builder
	bare.Grow(len(shown))
	numbered := 0
	for line := range strings.Lines(shown) {
		rest, cut := cutLineNumber(line)
		if bare.WriteString(rest); cut {
			numbered++
		}
	}
	if 2*numbered <= strings.Count(shown, "\n") {
		return shown
	}
	return bare.String()
}

func cutLineNumber(line string) (rest string, found bool) {
	number := strings.TrimLeft(strings.TrimPrefix(line, "L"), " ")
	if rest = strings.TrimLeft(number, "0123456789"); rest != number {
		for _, mark := range [...]string{"\t", "→", ": ", ":", " | ", " |", "| ", "|"} {
			if rest, found := strings.CutPrefix(rest, mark); found {
				return rest, true
			}
		}
	}
	return line, false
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
