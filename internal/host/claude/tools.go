package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// adjustCall corrects the general reading of a call for what Claude Code does with it.
func adjustCall(c *transcript.Use, content value) {
	switch {
	case c.Tool == transcript.Edit && slices.ContainsFunc(c.Changes, isPlanFile):
		c.Tool, c.Changes = transcript.TodoTool, nil
	case c.Name == "SendMessage":
		input := content.First().Get("input")
		c.Tool = transcript.Subagent
		if to := input.Any("to", "recipient").Text(transcript.LabelLimit); to != "*" && input.Get("message").Or(input.Get("content")).IsString() &&
			!strings.Contains(input.Get("type").Word(), "shutdown") {
			c.Job = to
		}
	}
}

// isPlanFile reports whether a change is to the plan that the host keeps outside the project.
func isPlanFile(c transcript.FileChange) bool {
	return scan.ContainsAny(c.Path, "/.claude/plans/", `\.claude\plans\`)
}

func (d reader) results(v, content value) {
	extra := v.Any("toolUseResult", "tool_use_result")
	for block := range content.Elements() {
		if !block.Get("type").Is("tool_result") {
			// The host pads a result that only loads a tool with these words.
			if text := transcript.TextOf(block, transcript.PromptLimit); text != "Tool loaded." {
				d.MidTurn(text)
			}
			continue
		}
		r := &transcript.Result{Text: transcript.TextOf(block.Get("content"), transcript.TextLimit)}
		d.Add(transcript.Item{ID: transcript.KeyOf(block.Get("tool_use_id")), Result: r, Apply: settleCall})
		if block.Get("is_error").True() {
			readError(r, v, block)
		} else {
			readSuccess(r, extra)
		}
	}
	d.Todos(transcript.TodoList(transcript.RefreshTodos, extra.Get("tasks")))
}

func readError(r *transcript.Result, v, block value) {
	r.ReadText()
	r.Flag(block.Get("is_error"))
	r.Refused = r.Refused || v.Get("toolDenialKind").Exists() || strings.HasPrefix(r.Text, "<tool_use_error>Blocked:")
	if scan.HasAnyPrefix(r.Text, "<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: parallel tool call") {
		r.Host = transcript.Denied // it never ran
	}
}

// readSuccess goes by the host's fields, since the text is the command's own.
func readSuccess(r *transcript.Result, extra value) {
	r.Host = transcript.Succeeded
	status := extra.Get("status")
	switch job := extra.Get("backgroundTaskId"); {
	case scan.HasAnyPrefix(r.Text, "<retrieval_status>", "<status>"):
		r.Host = transcript.Returned
		r.ReadReport()
	case job.Exists():
		// Versions that name an output file also report the job's end.
		r.Running, r.Job, r.Wakes = true, job.Text(transcript.LabelLimit), scan.ContainsAny(r.Text, "notified", "Output is being written to")
	case status.Is("async_launched"), status.Is("teammate_spawned"), extra.Get("timeoutMs").Exists():
		r.Running, r.Job, r.Wakes = true, extra.Any("taskId", "name", "agentId").Text(transcript.LabelLimit), true
	case extra.Get("answers").Exists():
		r.Words = transcript.AnswersOf(extra.Get("answers"))
	case extra.Get("persistedOutputPath").Exists():
		// The text has only a preview, and stdout much more.
		r.Text = cmp.Or(extra.Get("stdout").Text(transcript.TextLimit), r.Text)
	case extra.Get("success").False():
		r.Host = transcript.Failed
	case !extra.Exists():
		r.ReadLaunch(strings.ToLower(scan.FirstLine(r.Text)))
	}
}

func settleCall(b *transcript.Builder, it *transcript.Item) {
	s, r := b.Pending(it.ID), *it.Result
	// A teammate's reply, or a timer, starts a new turn.
	if s != nil && r.Host == transcript.Succeeded && (s.Name == "SendMessage" && s.Job != "" || s.Name == "ScheduleWakeup" && !strings.Contains(s.Input, `"stop":true`)) {
		r.Running, r.Wakes = true, true
	}
	b.Settle(s, &r)
}
