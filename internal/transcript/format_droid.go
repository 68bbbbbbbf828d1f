package transcript

import "strings"

func isDroid(v value) bool {
	switch v.Get("type").Word() {
	case "session_start", "todo_state", "compaction_state", "agent_turn_outcome":
		return true
	}
	return false
}

func decodeDroid(d *decoder, v value) {
	switch v.Get("type").Word() {
	case "session_start":
		d.about(v.Get("id"), value{}, v.Get("cwd"))
	case "message":
		d.droidMessage(v.Get("message"))
	case "todo_state":
		d.droidTodos(todoList(replaceTodos, v.Get("todos").Get("todos")))
	case "compaction_state":
		d.say(Summary, v.Get("summaryText").Text(textLimit))
	case "agent_turn_outcome":
		d.r.edge = true
		d.stopReason(v.Get("reason"))
	default:
		d.unknown()
	}
}

func (d *decoder) droidMessage(m value) {
	content, visibility := m.Get("content"), m.Get("visibility")
	switch {
	case visibility.Is("user_only"): // the model never saw it
	case m.Get("role").Is("assistant"):
		d.agentContent(content)
		d.r.more = d.r.has(Action)
	case visibility.Is("llm_only"):
		d.notUser(func() { d.userContent(content) })
		if report := textOf(content, labelLimit); strings.HasPrefix(report, "Background task ") {
			status, _, _ := strings.Cut(report[len("Background task "):], ".")
			d.jobEnded(droidTask(report), status, "")
		}
	default:
		d.userContent(content)
		for _, it := range d.r.items {
			if r := it.result; r != nil && !r.coded && strings.Contains(strings.ToLower(r.text[:min(len(r.text), labelLimit)]), "background") {
				if task := droidTask(r.text); task != "" {
					r.running, r.wakes, r.job = true, true, task
				}
			}
		}
	}
}

// droidTask returns the id of the background subagent that a short report is about.
func droidTask(report string) string {
	_, id, _ := strings.Cut(report[:min(len(report), labelLimit)], "task_id:")
	return leadingID(id)
}

// droidTodos credits the host's copy of the list to the call that last wrote it.
// Without such a call in sight, the list is an earlier objective's.
func (d *decoder) droidTodos(edit *todoEdit) {
	d.then(func(b *builder) {
		if n := len(b.todos); n > 0 {
			b.todos = append(b.todos, todoStep{edit: edit, slot: b.todos[n-1].slot, pos: b.pos})
		}
	})
}
