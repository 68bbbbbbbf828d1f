package evidence

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// describe makes the passage for step i.
func (s *sheet) describe(i int) *passage {
	e := s.events[i]
	number := fmt.Sprintf("[%d] ", i+1)
	if e.Call != nil {
		return describeCall(number, e.Call, s.marks[i])
	}
	p := &passage{heading: number + speaker(e), body: Clean(strings.TrimSpace(e.Command + " " + e.Text))}
	if i == s.last {
		p.heading += ", last message"
	}
	if e.Expansion != "" {
		p.detail, p.detailLabel = Clean(e.Expansion), "the command's prompt"
	}
	return p
}

func speaker(e transcript.Event) string {
	switch e.Kind {
	case transcript.User:
		if e.MidTurn {
			return "USER, while the agent was working"
		}
		return "USER"
	case transcript.Agent:
		return "AGENT"
	case transcript.Thinking:
		return "AGENT'S REASONING, unseen by the user"
	case transcript.Nudge:
		return "NUDGE sent after an earlier stop, not by the user"
	case transcript.System:
		return "SYSTEM message of the host"
	case transcript.Summary:
		return "SUMMARY of steps that were compacted away"
	case transcript.Interrupt:
		return "INTERRUPT by the user"
	}
	return "NOTICE, not from the user"
}

func describeCall(number string, c *transcript.Call, m mark) *passage {
	p := &passage{heading: number + "TOOL " + word(c.Name) + ", " + outcome(c), detailLabel: "output"}
	if c.Tool == transcript.Ask || c.Tool == transcript.Plan {
		p.heading += ", addressed to the user"
	}
	body, detail := cmp.Or(c.Command, c.Input, c.Path), c.Output
	if len(c.Changes) > 0 && c.Command == "" {
		var edits string
		body, edits = describeChanges(c.Changes)
		if c.Outcome != transcript.Failed && c.Outcome != transcript.Denied && edits != "" {
			detail, p.detailLabel = edits, "content"
		}
	}
	// A cut takes the middle of the output, which may be where its result stands.
	const seldomCut = 600
	if m.keyLine != "" && len(detail) > seldomCut {
		detail, p.detailLabel = m.keyLine+"\n\n"+detail, "deciding line, then output"
	}
	p.body, p.detail = Clean(body), Clean(detail)
	return p
}

func outcome(c *transcript.Call) string {
	switch c.Outcome {
	case transcript.Returned:
		return "returned"
	case transcript.Succeeded:
		return "succeeded"
	case transcript.Failed:
		if c.ExitCode != 0 {
			return fmt.Sprintf("failed with exit code %d", c.ExitCode)
		}
		return "failed"
	case transcript.Denied:
		return "denied"
	case transcript.Running:
		return "still running in the background"
	}
	return "no result recorded"
}

func describeChanges(changes []transcript.FileChange) (files, edits string) {
	var list, diff strings.Builder
	for _, c := range changes {
		verb := "edit"
		switch {
		case c.Deleted:
			verb = "delete"
		case c.Whole:
			verb = "write"
		}
		fmt.Fprintf(&list, "%s %s\n", verb, c.Path)
		if len(changes) > 1 && c.Old+c.New != "" {
			fmt.Fprintf(&diff, "in %s:\n", c.Path)
		}
		if c.Old != "" {
			fmt.Fprintf(&diff, "replaced:\n%s\nwith:\n", c.Old)
		}
		if c.New != "" {
			diff.WriteString(c.New + "\n")
		}
	}
	return list.String(), diff.String()
}
