package transcript

import (
	"slices"
	"strings"
)

func isClaude(v value) bool {
	switch kind := v.Get("type").Word(); kind {
	case "user", "assistant":
		return v.Get("message").Get("content").Exists()
	case "attachment", "progress":
		return v.Get("uuid").Exists()
	case "system":
		return v.Get("isSidechain").Exists()
	case "summary":
		return v.Get("leafUuid").Exists()
	default:
		return kind == "queue-operation" || kind == "file-history-snapshot" || kind == "permission-mode"
	}
}

func decodeClaude(d *decoder, v value) {
	d.r.id, d.r.side = keyOf(v.Get("uuid")), v.Get("isSidechain").True() || v.Get("parent_tool_use_id").Exists()
	switch kind := v.Get("type").Word(); kind {
	case "user":
		d.claudeUser(v)
	case "assistant":
		d.claudeAssistant(v)
	case "attachment":
		d.claudeAttachment(v.Get("attachment"))
	case "system":
		subtype := v.Get("subtype")
		d.r.edge = subtype.Is("stop_hook_summary") || subtype.Is("turn_duration")
	case "queue-operation":
		d.claudeQueue(v)
	case "permission-mode":
		d.planMode(v.Get("permissionMode").Is("plan"))
	case "progress", "summary", "result", "last-prompt", "call-started", "declined-call", "tools-used", "atis-latch", "cost-state",
		"mode", "ai-title", "custom-title", "agent-name", "agent-color", "agent-setting", "tag", "pr-link", "bridge-session", "worktree-state":
	default:
		if !hasAnyPrefix(kind, "api-request", "file-history-") {
			d.unknown()
		}
	}
}

func (d *decoder) claudeUser(v value) {
	content := v.Get("message").Get("content")
	origin := v.Get("origin").Get("kind")
	switch {
	case v.Get("isCompactSummary").True():
		d.say(Summary, textOf(content, textLimit))
		return
	case hasBlock(content, "tool_result"):
		d.claudeResults(v, content)
		return
	case v.Get("isMeta").True():
		d.claudeMeta(v, textOf(content, 4*textLimit))
	case origin.Exists() && !origin.Is("human"):
		d.notUser(func() { d.userContent(content) })
	default:
		d.userContent(content)
	}
	if !v.Get("isMeta").True() {
		d.r.edge = true
	}
	if d.r.hasPrompt() || len(d.r.items) > 0 && strings.HasPrefix(d.r.items[0].text, "<local-command-caveat>") {
		d.r.jump, d.r.target = afterTargetIfPrompt, keyOf(v.Get("parentUuid"))
	}
	if d.r.hasPrompt() {
		d.claudeSession(v, value{})
		if mode := v.Get("permissionMode"); mode.Exists() {
			d.planMode(mode.Is("plan"))
		}
	}
}

func hasBlock(content value, kind string) bool {
	for block := range content.Elements() {
		if block.Get("type").Is(kind) {
			return true
		}
	}
	return false
}

// notUser decodes text that the host marks as its own, however much it reads like a prompt.
func (d *decoder) notUser(decode func()) {
	items := d.added(decode)
	for i := range items {
		if it := &items[i]; it.kind == User {
			it.kind, it.command = Notice, ""
			shorten(&it.text, textLimit)
		}
	}
}

func (d *decoder) claudeMeta(v value, text string) {
	text = strings.TrimSpace(text)
	if text == "" || isHookFeedback(text) || isInjectedTag(leadingTag(text)) || strings.HasPrefix(text, NudgePrefix) {
		d.injected(text)
		return
	}
	d.add(item{kind: Notice, text: text, expands: !v.Get("sourceToolUseID").Exists() && !strings.HasPrefix(text, "[Image")})
}

func (d *decoder) claudeSession(v, model value) {
	a := d.about(v.Any("sessionId", "session_id"), model, v.Get("cwd"))
	// Editors and the desktop app use the SDK too, but have a person at them.
	if entrypoint := v.Get("entrypoint"); entrypoint.Exists() {
		a.unattended = entrypoint.Is("sdk-cli")
		a.attended = !a.unattended
	}
}

func (d *decoder) claudeAssistant(v value) {
	message := v.Get("message")
	content, model, reason := message.Get("content"), message.Get("model"), message.Get("stop_reason")
	if v.Get("isApiErrorMessage").True() || model.Is("<synthetic>") {
		text := textOf(content, labelLimit)
		switch {
		case reason.Is("refusal"):
			d.end(Refused, text)
		case v.Get("isApiErrorMessage").True() || text != "No response requested.":
			d.end(failureOf(v.Get("error").Word()+" "+text), text)
		}
		return
	}
	d.agentContent(content)
	d.r.items = slices.DeleteFunc(d.r.items, func(it item) bool { return it.kind == Agent && it.text == "(no content)" })
	for _, it := range d.r.items {
		if it.call != nil {
			adjustClaudeCall(it.call, content)
		}
	}
	if d.r.has(Agent) {
		d.claudeSession(v, model)
	}
	d.r.more, d.r.ends = reason.Is("tool_use"), reason.Is("end_turn") && !d.r.has(Action)
	d.stopReason(reason)
}

func (d *decoder) claudeAttachment(a value) {
	switch a.Get("type").Word() {
	case "queued_command":
		text := textOf(a.Get("prompt"), promptLimit)
		mode, origin := a.Get("commandMode"), a.Get("origin").Get("kind")
		human := (!mode.Exists() || mode.Is("prompt")) && (!origin.Exists() || origin.Is("human")) && !a.Get("isMeta").True()
		d.queued(text, human)
		d.then(func(b *builder) { stateOf[claudeQueue](b).attached(text) })
	case "hook_additional_context":
		for text := range a.Get("content").Elements() {
			d.injected(text.Text(textLimit))
		}
	case "plan_mode", "plan_mode_reentry":
		d.planMode(true)
	case "plan_mode_exit":
		d.planMode(false)
	case "goal_status":
		d.hostGoal(a.Get("met").False() && !a.Any("failed", "impossible").True())
	case "task_reminder":
		d.todos(todoList(refreshTodos, a.Get("content")))
	}
}
