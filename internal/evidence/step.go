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
		p := s.describeCall(number, e.Call, s.marks[i])
		p.structured = s.isPlan(i) || strings.HasSuffix(strings.ToLower(e.Call.Path), ".md")
		return p
	}
	if i == s.last {
		return &passage{heading: number + "AGENT, last message", body: Clean(s.facts.LastText)}
	}
	p := &passage{heading: number + speaker(e), body: Clean(e.Command + " " + e.Text)}
	p.structured = e.Kind == transcript.User || e.Kind == transcript.System || i < s.start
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

func (s *sheet) describeCall(number string, c *transcript.Call, m mark) *passage {
	p := &passage{heading: number + "TOOL " + word(c.Name) + ", " + outcome(c), detailLabel: "output"}
	if c.Tool == transcript.Ask || c.Tool == transcript.Plan {
		p.heading += ", addressed to the user"
	}
	body, detail := cmp.Or(c.Command, c.Input, c.Path), c.Output
	if len(c.Changes) > 0 && c.Command == "" {
		var edits string
		body, edits = describeChanges(c.Changes, s.facts.Conversation.Dir)
		if c.Outcome != transcript.Failed && c.Outcome != transcript.Denied && edits != "" {
			detail, p.detailLabel = edits, "content"
		}
	}
	p.body, p.detail, p.keyLine = Clean(body), Clean(detail), Clean(m.keyLine)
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

func describeChanges(changes []transcript.FileChange, dir string) (files, edits string) {
	var list, diff strings.Builder
	for _, c := range changes {
		verb := "edit"
		switch {
		case c.Deleted:
			verb = "delete"
		case c.Whole:
			verb = "write"
		}
		fmt.Fprintf(&list, "%s %s\n", verb, relative(c.Path, dir))
		if len(changes) > 1 && c.Old+c.New != "" {
			fmt.Fprintf(&diff, "in %s:\n", relative(c.Path, dir))
		}
		diff.WriteString(changedLines(c.Old, c.New))
	}
	return list.String(), diff.String()
}

// changedLines leaves out the lines that an edit repeats only to find its place,
// and puts the new text first, where a cut spares it.
func changedLines(before, after string) string {
	if before == "" {
		return after + "\n"
	}
	old, added := strings.Split(before, "\n"), strings.Split(after, "\n")
	for len(old) > 0 && len(added) > 0 && old[0] == added[0] {
		old, added = old[1:], added[1:]
	}
	for len(old) > 0 && len(added) > 0 && old[len(old)-1] == added[len(added)-1] {
		old, added = old[:len(old)-1], added[:len(added)-1]
	}
	return labelled("put in", added) + labelled("taken out", old)
}

func labelled(label string, lines []string) string {
	if text := strings.Join(lines, "\n"); text != "" {
		return label + ":\n" + text + "\n"
	}
	return ""
}

func relative(path, dir string) string {
	if dir == "" {
		return path
	}
	return strings.TrimPrefix(path, dir+"/")
}
