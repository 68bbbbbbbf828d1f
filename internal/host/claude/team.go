package claude

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

const (
	// lead is the name that teammates know their lead by.
	lead = "team-lead"
	// timer is the Job of a ScheduleWakeup call. A session has at most one.
	timer = "scheduled wake-up"
)

// fromTeam reads a row of messages from the team, and reports whether it was one.
// In a member's own session, what the lead writes is the request.
func (d reader) fromTeam(text string, member bool) bool {
	const opener, closer = "<teammate-message ", "</teammate-message>"
	rest := strings.TrimPrefix(strings.TrimSpace(text), "Another Claude session sent a message:\n")
	if !strings.HasPrefix(rest, opener) {
		return false
	}
	var p rawjson.Parser
	for strings.HasPrefix(rest, opener) {
		var message string
		message, rest, _ = strings.Cut(rest, closer)
		rest = strings.TrimSpace(rest)
		sender, _ := scan.Between(message, `teammate_id="`, `"`)
		_, body, _ := strings.Cut(message, `">`)
		signal, _, _ := p.Parse([]byte(strings.TrimSpace(body))) // missing for a message in words
		if task := assignmentIn(body, signal); member && sender == lead && task != "" {
			d.Say(transcript.User, task)
			continue
		}
		d.Say(transcript.Notice, message+closer)
		switch signal.Get("type").Word() {
		case "idle_notification", "shutdown_approved":
			d.JobEnded(sender, "done", "")
		case "teammate_terminated":
			name, _, _ := strings.Cut(signal.Get("message").Text(transcript.LabelLimit), " ")
			d.JobEnded(name, "stopped", "")
		}
	}
	d.JoinPrompts()
	return true
}

func assignmentIn(body string, signal value) string {
	switch kind := signal.Get("type"); {
	case !kind.Exists():
		return body
	case kind.Is("task_assignment"):
		return signal.Get("subject").Text(transcript.LabelLimit) + "\n\n" + signal.Get("description").Text(transcript.PromptLimit)
	}
	return ""
}

// awaitedBy returns the teammate that a SendMessage call sets to work, if any.
func awaitedBy(input value) string {
	to := input.Any("to", "recipient").Text(transcript.LabelLimit)
	inWords := input.Any("message", "content").IsString() && !strings.Contains(input.Get("type").Word(), "shutdown")
	if !inWords || to == "*" || to == lead {
		return ""
	}
	return to
}

// followWakeUps starts and ends the work that a call's result does not itself report.
func followWakeUps(b *transcript.Builder, s *transcript.Slot, r *transcript.Result) {
	if r.Host != transcript.Succeeded {
		if s.Name == "TaskStop" && strings.Contains(r.Text, "No task found") {
			b.EndJob(s.Job)
		}
		return
	}
	switch s.Name {
	case "SendMessage":
		r.Running, r.Wakes = s.Job != "", true
	case "ScheduleWakeup":
		b.EndJob(timer)
		r.Running, r.Wakes = !strings.Contains(s.Input, `"stop":true`), true
	case "TeamDelete":
		b.EndJobs(isTeammate)
	}
}

// isTeammate tells the work of a team from a plain background subagent's.
func isTeammate(starter *transcript.Call) bool {
	return starter.Name == "SendMessage" || strings.Contains(starter.Output, "agent_id: "+starter.Job+"@")
}
