package copilot

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
	switch v.Get("type").Word() {
	case "session.start", "user.message", "assistant.message", "tool.execution_start", "tool.execution_complete":
		return v.Get("data").IsObject()
	}
	return false
}

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	data := v.Get("data")
	if v.Get("agentId").Exists() || data.Get("parentToolCallId").Exists() {
		return // a subagent's
	}
	switch kind := v.Get("type").Word(); kind {
	case "session.start", "session.resume":
		d.About(data.Get("sessionId"), data.Get("selectedModel"), data.Get("context").Get("cwd"))
	case "user.message":
		d.user(data)
	case "assistant.message":
		d.Say(transcript.Thinking, data.Get("reasoningText").Text(transcript.TextLimit))
		d.AgentText(data.Get("content").Text(transcript.ReplyLimit))
		if d.Record.More = data.Get("toolRequests").Len() > 0; !d.Record.More {
			d.About(value{}, data.Get("model"), value{})
		}
	case "tool.execution_start":
		d.call(data)
	case "tool.execution_complete":
		d.result(data)
	case "hook.end":
		d.hook(data)
	case "system.notification":
		text, about := data.Get("content").Text(transcript.TextLimit), data.Get("kind")
		d.Say(transcript.Notice, text)
		d.JobEnded(about.Any("shellId", "agentId").Text(transcript.LabelLimit), "completed", "exit code "+about.Get("exitCode").Text(transcript.LabelLimit))
	case "system.message":
		d.InstructionsIn(data.Get("content").Text(transcript.WholeLimit), "custom_instruction")
	case "abort":
		d.End(transcript.Interrupted, data.Get("reason").Text(transcript.LabelLimit))
	case "session.error":
		text := data.Get("message").Text(transcript.LabelLimit)
		d.End(transcript.FailureWith(data.Get("statusCode"), data.Get("errorType").Word()+" "+text), text)
	case "session.compaction_complete":
		if !data.Get("success").False() {
			d.Say(transcript.Summary, data.Get("summaryContent").Text(transcript.TextLimit))
		}
	case "session.mode_changed":
		d.mode(data.Get("newMode"))
	case "session.task_complete":
		d.HostGoal(false)
	default:
		if !strings.Contains(kind, ".") {
			d.Unknown()
		}
	}
}

// mode treats autopilot as the host's own goal loop, which it is until the agent calls task_complete.
func (d reader) mode(mode value) {
	d.PlanMode(mode.Is("plan"))
	d.HostGoal(mode.Is("autopilot"))
}

// state holds the reason for which a hook blocked the last stop.
type state struct{ reason string }

func (d reader) hook(data value) {
	if !data.Get("hookType").Is("agentStop") {
		return
	}
	d.Record.Edge = true
	if reason := strings.TrimSpace(data.Get("output").Get("reason").Text(transcript.PromptLimit)); reason != "" {
		d.Then(func(b *transcript.Builder) { transcript.StateOf[state](b).reason = reason })
	}
}

func (d reader) user(data value) {
	text := data.Get("content").Text(transcript.WholeLimit)
	switch source, delivery := data.Get("source"), data.Get("delivery"); {
	case source.Exists() && !source.Is("user"):
		d.NotUser(func() { d.User(text) })
		d.Record.Edge = true
	case delivery.Exists() && !delivery.Is("idle"):
		// A hook's reason is queued just as words typed during a turn are.
		d.MidTurn(text)
		d.Then(func(b *transcript.Builder) {
			if n := len(b.Conversation.Events); n > 0 && b.Conversation.Events[n-1].Text == transcript.StateOf[state](b).reason {
				b.Disown()
			}
		})
	default:
		d.User(text)
	}
	if mode := data.Get("agentMode"); mode.Exists() {
		d.mode(mode)
	}
}

func (d reader) call(data value) {
	args := data.Get("arguments")
	c := d.Call(transcript.KeyOf(data.Get("toolCallId")), data.Get("toolName").Text(transcript.LabelLimit), args)
	if data.Get("mcpServerName").Exists() {
		c.NotHosts()
	}
	switch c.Name {
	case "sql":
		c.Tool, c.Todos = transcript.TodoTool, todosInSQL(args.Get("query").Text(transcript.CommandLimit))
	case "task":
		c.Background = args.Get("mode").Is("background")
	}
}

func (d reader) result(data value) {
	problem := data.Get("error")
	r := &transcript.Result{Text: data.Get("result").Get("content").Or(problem.Get("message")).Text(transcript.TextLimit)}
	r.ReadText()
	r.Exited(data.Get("shellExecution").Get("exitCode"))
	i := strings.LastIndexByte(r.Text, '\n')
	footer := r.Text[i+1:]
	switch code := problem.Get("code"); {
	case code.Is("denied"), code.Is("rejected"):
		r.Host, r.ByUser = transcript.Denied, code.Is("rejected")
	case data.Get("success").False():
		r.Host = transcript.Failed
	case r.Coded && strings.HasPrefix(footer, "<"):
		r.Text = r.Text[:max(i, 0)]
	case strings.HasPrefix(footer, "<command ") && strings.Contains(footer, "still running"):
		_, job, _ := strings.Cut(footer, "shellId")
		r.Running, r.Job = true, scan.LeadingID(job)
	default:
		r.Host = transcript.Succeeded
	}
	r.Wakes = r.Running // the host reports the end of every shell, and the agent goes on
	d.Add(transcript.Item{ID: transcript.KeyOf(data.Get("toolCallId")), Result: r})
}
