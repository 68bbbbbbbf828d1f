package droid

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
	switch v.Get("type").Word() {
	case "session_start", "todo_state", "compaction_state", "agent_turn_outcome":
		return true
	}
	return false
}

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	switch v.Get("type").Word() {
	case "session_start":
		d.About(v.Get("id"), value{}, v.Get("cwd"))
	case "message":
		d.message(v.Get("message"))
	case "todo_state":
		d.CopyOfTodos(transcript.TodoList(transcript.ReplaceTodos, v.Get("todos").Get("todos")))
	case "compaction_state":
		d.Say(transcript.Summary, v.Get("summaryText").Text(transcript.TextLimit))
	case "agent_turn_outcome":
		d.Record.Edge = true
		reason := v.Get("reason").Word()
		d.End(endingOf(reason), reason)
	default:
		d.Unknown()
	}
}

func (d reader) message(m value) {
	content, visibility := m.Get("content"), m.Get("visibility")
	switch {
	case visibility.Is("user_only"): // the model never saw it
	case m.Get("role").Is("assistant"):
		d.AgentContent(content)
		d.Record.More = d.Record.Has(transcript.Action)
	case visibility.Is("llm_only"):
		d.NotUser(func() { d.UserContent(content) })
		if report := transcript.TextOf(content, transcript.LabelLimit); strings.HasPrefix(report, "Background task ") {
			status, _, _ := strings.Cut(report[len("Background task "):], ".")
			d.JobEnded(task(report), status, "")
		}
	default:
		d.UserContent(content)
		for _, it := range d.Record.Items {
			if r := it.Result; r != nil && !r.Coded && strings.Contains(strings.ToLower(r.Text[:min(len(r.Text), transcript.LabelLimit)]), "background") {
				if task := task(r.Text); task != "" {
					r.Running, r.Wakes, r.Job = true, true, task
				}
			}
		}
	}
}

// task returns the id of the background subagent that a short report is about.
func task(report string) string {
	_, id, _ := strings.Cut(report[:min(len(report), transcript.LabelLimit)], "task_id:")
	return scan.LeadingID(id)
}

// endingOf takes an unknown reason for a fault, since all but a few of Droid's are.
func endingOf(reason string) transcript.Ending {
	switch reason {
	case "completed", "spec_handoff", "":
		return transcript.Finished
	case "cancelled", "permission_rejected", "no_approver_available", "process_exit":
		return transcript.Interrupted
	case "model_usage_exhausted", "model_rate_limited":
		return transcript.UsageLimit
	}
	return transcript.Errored
}
