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
		c.Tool, c.Job = transcript.Subagent, awaitedBy(content.First().Get("input"))
	case c.Name == "TaskStop":
		c.Job, _, _ = strings.Cut(c.Job, "@") // a teammate's ID ends in its team
	case c.Name == "ScheduleWakeup":
		c.Job = timer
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
		limit := transcript.LimitFor(extra.Get("file").Get("filePath").Text(transcript.LabelLimit))
		r := &transcript.Result{Text: transcript.TextOf(block.Get("content"), limit)}
		settle := settleUnmarked
		if v.Get("toolDenialKind").Is("user-rejected") {
			settle = settleCall
		}
		d.Add(transcript.Item{ID: transcript.KeyOf(block.Get("tool_use_id")), Result: r, Apply: settle})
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
	if r.ByUser {
		r.Words = reasonIn(r.Text)
	}
	if scan.HasAnyPrefix(r.Text, "<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: parallel tool call") {
		r.Host = transcript.Denied // it never ran
	}
}

// reasonIn returns what the user typed on turning a call down.
func reasonIn(rejection string) string {
	_, words, _ := strings.Cut(rejection, "To tell you how to proceed, the user said:")
	words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
	if words = strings.TrimSpace(words); strings.HasPrefix(words, "The user wants to clarify") {
		return ""
	}
	return words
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

// settleUnmarked settles a call that the host does not mark as rejected. Older
// versions mark none, but they word the errors of their own tools themselves.
func settleUnmarked(b *transcript.Builder, it *transcript.Item) {
	if s := b.Pending(it.ID); s != nil && it.Result.ByUser && strings.Contains(strings.ToLower(s.Name), "mcp") {
		r := *it.Result
		r.Words = ""
		b.Settle(s, &r)
		return
	}
	settleCall(b, it)
}

func settleCall(b *transcript.Builder, it *transcript.Item) {
	s, r := b.Pending(it.ID), *it.Result
	if s != nil {
		followWakeUps(b, s, &r)
	}
	b.Settle(s, &r)
}
