package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// adjustClaudeCall corrects the general reading of a call for what Claude Code does with it.
func adjustClaudeCall(c *call, content value) {
	switch {
	case c.tool == Edit && slices.ContainsFunc(c.changes, isPlanFile):
		c.tool, c.changes = TodoTool, nil
	case c.name == "SendMessage":
		input := content.First().Get("input")
		c.tool = Subagent
		if to := input.Any("to", "recipient").Text(labelLimit); to != "*" && input.Get("message").Or(input.Get("content")).IsString() &&
			!strings.Contains(input.Get("type").Word(), "shutdown") {
			c.job = to
		}
	}
}

// isPlanFile reports whether a change is to the plan that the host keeps outside the project.
func isPlanFile(c FileChange) bool { return containsAny(c.Path, "/.claude/plans/", `\.claude\plans\`) }

func (d *decoder) claudeResults(v, content value) {
	extra := v.Any("toolUseResult", "tool_use_result")
	for block := range content.Elements() {
		if !block.Get("type").Is("tool_result") {
			// The host pads a result that only loads a tool with these words.
			if text := textOf(block, promptLimit); text != "Tool loaded." {
				d.midTurn(text)
			}
			continue
		}
		r := &result{text: textOf(block.Get("content"), textLimit)}
		d.add(item{id: keyOf(block.Get("tool_use_id")), result: r, apply: settleClaudeCall})
		if block.Get("is_error").True() {
			r.readClaudeError(v, block)
		} else {
			r.readClaudeSuccess(extra)
		}
	}
	d.todos(todoList(refreshTodos, extra.Get("tasks")))
}

func (r *result) readClaudeError(v, block value) {
	r.readText()
	r.flag(block.Get("is_error"))
	r.refused = r.refused || v.Get("toolDenialKind").Exists() || strings.HasPrefix(r.text, "<tool_use_error>Blocked:")
	if hasAnyPrefix(r.text, "<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: parallel tool call") {
		r.host = Denied // it never ran
	}
}

// readClaudeSuccess goes by the host's fields, since the text is the command's own.
func (r *result) readClaudeSuccess(extra value) {
	r.host = Succeeded
	status := extra.Get("status")
	switch job := extra.Get("backgroundTaskId"); {
	case hasAnyPrefix(r.text, "<retrieval_status>", "<status>"):
		r.host = Returned
		r.readReport()
	case job.Exists():
		// Versions that name an output file also report the job's end.
		r.running, r.job, r.wakes = true, job.Text(labelLimit), containsAny(r.text, "notified", "Output is being written to")
	case status.Is("async_launched"), status.Is("teammate_spawned"), extra.Get("timeoutMs").Exists():
		r.running, r.job, r.wakes = true, extra.Any("taskId", "name", "agentId").Text(labelLimit), true
	case extra.Get("answers").Exists():
		r.words = answersOf(extra.Get("answers"))
	case extra.Get("persistedOutputPath").Exists():
		// The text has only a preview, and stdout much more.
		r.text = cmp.Or(extra.Get("stdout").Text(textLimit), r.text)
	case extra.Get("success").False():
		r.host = Failed
	case !extra.Exists():
		r.readLaunch(strings.ToLower(firstLine(r.text)))
	}
}

func settleClaudeCall(b *builder, it *item) {
	s, r := b.pending(it.id), *it.result
	// A teammate's reply, or a timer, starts a new turn.
	if s != nil && r.host == Succeeded && (s.Name == "SendMessage" && s.Job != "" || s.Name == "ScheduleWakeup" && !strings.Contains(s.Input, `"stop":true`)) {
		r.running, r.wakes = true, true
	}
	b.settle(s, &r)
}
