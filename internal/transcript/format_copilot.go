package transcript

import "strings"

func isCopilot(v value) bool {
	switch v.Get("type").Word() {
	case "session.start", "user.message", "assistant.message", "tool.execution_start", "tool.execution_complete":
		return v.Get("data").IsObject()
	}
	return false
}

func decodeCopilot(d *decoder, v value) {
	data := v.Get("data")
	if v.Get("agentId").Exists() || data.Get("parentToolCallId").Exists() {
		return // a subagent's
	}
	switch kind := v.Get("type").Word(); kind {
	case "session.start", "session.resume":
		d.about(data.Get("sessionId"), data.Get("selectedModel"), data.Get("context").Get("cwd"))
	case "user.message":
		d.copilotUser(data)
	case "assistant.message":
		d.say(Thinking, data.Get("reasoningText").Text(textLimit))
		d.agentText(data.Get("content").Text(replyLimit))
		if d.r.more = data.Get("toolRequests").Len() > 0; !d.r.more {
			d.about(value{}, data.Get("model"), value{})
		}
	case "tool.execution_start":
		d.copilotCall(data)
	case "tool.execution_complete":
		d.copilotResult(data)
	case "hook.end":
		d.copilotHook(data)
	case "system.notification":
		text, about := data.Get("content").Text(textLimit), data.Get("kind")
		d.say(Notice, text)
		d.jobEnded(about.Any("shellId", "agentId").Text(labelLimit), "completed", "exit code "+about.Get("exitCode").Text(labelLimit))
	case "abort":
		d.end(Interrupted, data.Get("reason").Text(labelLimit))
	case "session.error":
		text := data.Get("message").Text(labelLimit)
		d.end(failureWith(data.Get("statusCode"), data.Get("errorType").Word()+" "+text), text)
	case "session.compaction_complete":
		if !data.Get("success").False() {
			d.say(Summary, data.Get("summaryContent").Text(textLimit))
		}
	case "session.mode_changed":
		d.copilotMode(data.Get("newMode"))
	case "session.task_complete":
		d.hostGoal(false)
	default:
		if !strings.Contains(kind, ".") {
			d.unknown()
		}
	}
}

// copilotMode treats autopilot as the host's own goal loop, which it is until the agent calls task_complete.
func (d *decoder) copilotMode(mode value) {
	d.planMode(mode.Is("plan"))
	d.hostGoal(mode.Is("autopilot"))
}

// copilotState holds the reason for which a hook blocked the last stop.
type copilotState struct{ reason string }

func (d *decoder) copilotHook(data value) {
	if !data.Get("hookType").Is("agentStop") {
		return
	}
	d.r.edge = true
	if reason := strings.TrimSpace(data.Get("output").Get("reason").Text(promptLimit)); reason != "" {
		d.then(func(b *builder) { stateOf[copilotState](b).reason = reason })
	}
}

func (d *decoder) copilotUser(data value) {
	text := data.Get("content").Text(wholeLimit)
	switch source, delivery := data.Get("source"), data.Get("delivery"); {
	case source.Exists() && !source.Is("user"):
		d.notUser(func() { d.user(text) })
		d.r.edge = true
	case delivery.Exists() && !delivery.Is("idle"):
		// A hook's reason is queued just as words typed during a turn are.
		d.midTurn(text)
		d.then(func(b *builder) {
			if n := len(b.c.Events); n > 0 && b.c.Events[n-1].Text == stateOf[copilotState](b).reason {
				b.disown()
			}
		})
	default:
		d.user(text)
	}
	if mode := data.Get("agentMode"); mode.Exists() {
		d.copilotMode(mode)
	}
}

func (d *decoder) copilotCall(data value) {
	args := data.Get("arguments")
	c := d.call(keyOf(data.Get("toolCallId")), data.Get("toolName").Text(labelLimit), args)
	switch c.name {
	case "sql":
		c.tool, c.todos = TodoTool, todosInSQL(args.Get("query").Text(commandLimit))
	case "task":
		c.background = args.Get("mode").Is("background")
	}
}

func (d *decoder) copilotResult(data value) {
	problem := data.Get("error")
	r := &result{text: data.Get("result").Get("content").Or(problem.Get("message")).Text(textLimit)}
	r.readText()
	r.exited(data.Get("shellExecution").Get("exitCode"))
	i := strings.LastIndexByte(r.text, '\n')
	footer := r.text[i+1:]
	switch code := problem.Get("code"); {
	case code.Is("denied"), code.Is("rejected"):
		r.host, r.byUser = Denied, code.Is("rejected")
	case data.Get("success").False():
		r.host = Failed
	case r.coded && strings.HasPrefix(footer, "<"):
		r.text = r.text[:max(i, 0)]
	case strings.HasPrefix(footer, "<command ") && strings.Contains(footer, "still running"):
		_, job, _ := strings.Cut(footer, "shellId")
		r.running, r.job = true, leadingID(job)
	default:
		r.host = Succeeded
	}
	r.wakes = r.running // the host reports the end of every shell, and the agent goes on
	d.add(item{id: keyOf(data.Get("toolCallId")), result: r})
}
