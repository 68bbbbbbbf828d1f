package claude

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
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

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	d.Record.ID, d.Record.Side = transcript.KeyOf(v.Get("uuid")), v.Get("isSidechain").True() || v.Get("parent_tool_use_id").Exists()
	switch kind := v.Get("type").Word(); kind {
	case "user":
		d.user(v)
	case "assistant":
		d.assistant(v)
	case "attachment":
		d.attachment(v.Get("attachment"))
	case "system":
		subtype := v.Get("subtype")
		d.Record.Edge = subtype.Is("stop_hook_summary") || subtype.Is("turn_duration")
		if subtype.Is("scheduled_task_fire") {
			d.JobEnded(timer, "done", "")
		}
	case "queue-operation":
		d.queue(v)
	case "permission-mode":
		d.PlanMode(v.Get("permissionMode").Is("plan"))
	case "progress", "summary", "result", "last-prompt", "call-started", "declined-call", "tools-used", "atis-latch", "cost-state",
		"mode", "ai-title", "custom-title", "agent-name", "agent-color", "agent-setting", "tag", "pr-link", "bridge-session", "worktree-state":
	default:
		if !scan.HasAnyPrefix(kind, "api-request", "file-history-") {
			d.Unknown()
		}
	}
}

func (d reader) user(v value) {
	content := v.Get("message").Get("content")
	origin := v.Get("origin").Get("kind")
	switch {
	case v.Get("isCompactSummary").True():
		d.Say(transcript.Summary, transcript.TextOf(content, transcript.TextLimit))
		return
	case hasBlock(content, "tool_result"):
		d.results(v, content)
		return
	case v.Get("isMeta").True():
		d.meta(v, transcript.TextOf(content, 4*transcript.TextLimit))
	case !origin.Is("human") && d.fromTeam(transcript.TextOf(content, transcript.PromptLimit), isMember(v)):
	case origin.Exists() && !origin.Is("human"):
		d.NotUser(func() { d.UserContent(content) })
	default:
		d.UserContent(content)
	}
	if !v.Get("isMeta").True() {
		d.Record.Edge = true
	}
	if d.Record.HasPrompt() || len(d.Record.Items) > 0 && strings.HasPrefix(d.Record.Items[0].Text, "<local-command-caveat>") {
		d.Record.Jump, d.Record.Target = transcript.AfterTargetIfPrompt, transcript.KeyOf(v.Get("parentUuid"))
	}
	if d.Record.HasPrompt() {
		d.session(v, value{})
		if mode := v.Get("permissionMode"); mode.Exists() {
			d.PlanMode(mode.Is("plan"))
		}
	}
}

// isMember reports whether a row is from the session of a teammate or subagent.
func isMember(v value) bool { return v.Get("agentName").Exists() || v.Get("isSidechain").True() }

func hasBlock(content value, kind string) bool {
	for block := range content.Elements() {
		if block.Get("type").Is(kind) {
			return true
		}
	}
	return false
}

func (d reader) meta(v value, text string) {
	text = strings.TrimSpace(text)
	if text == "" || transcript.IsHookFeedback(text) || transcript.IsInjectedTag(scan.LeadingTag(text)) || strings.HasPrefix(text, transcript.NudgePrefix) {
		d.Injected(text)
		return
	}
	d.Add(transcript.Item{Kind: transcript.Notice, Text: text, Expands: !v.Get("sourceToolUseID").Exists() && !strings.HasPrefix(text, "[Image")})
}

func (d reader) session(v, model value) {
	a := d.About(v.Any("sessionId", "session_id"), model, v.Get("cwd"))
	// Editors and the desktop app use the SDK too, but have a person at them.
	if entrypoint := v.Get("entrypoint"); entrypoint.Exists() {
		a.Unattended = entrypoint.Is("sdk-cli")
		a.Attended = !a.Unattended
	}
}

func (d reader) assistant(v value) {
	message := v.Get("message")
	content, model, reason := message.Get("content"), message.Get("model"), message.Get("stop_reason")
	if v.Get("isApiErrorMessage").True() || model.Is("<synthetic>") {
		text := transcript.TextOf(content, transcript.LabelLimit)
		switch {
		case reason.Is("refusal"):
			d.End(transcript.Refused, text)
		case v.Get("isApiErrorMessage").True() || text != "No response requested.":
			d.End(transcript.FailureOf(v.Get("error").Word()+" "+text), text)
		}
		return
	}
	d.AgentContent(content)
	d.Record.Items = slices.DeleteFunc(d.Record.Items, func(it transcript.Item) bool { return it.Kind == transcript.Agent && it.Text == "(no content)" })
	for _, it := range d.Record.Items {
		if it.Call != nil {
			adjustCall(it.Call, content)
		}
	}
	if d.Record.Has(transcript.Agent) {
		d.session(v, model)
	}
	d.Record.More, d.Record.Ends = reason.Is("tool_use"), reason.Is("end_turn") && !d.Record.Has(transcript.Action)
	d.StopReason(reason)
}

func (d reader) attachment(a value) {
	switch a.Get("type").Word() {
	case "queued_command":
		text := transcript.TextOf(a.Get("prompt"), transcript.PromptLimit)
		mode, origin := a.Get("commandMode"), a.Get("origin").Get("kind")
		human := (!mode.Exists() || mode.Is("prompt")) && (!origin.Exists() || origin.Is("human")) && !a.Get("isMeta").True()
		d.queued(text, human)
		d.Then(func(b *transcript.Builder) { transcript.StateOf[queue](b).attached(text) })
	case "hook_additional_context":
		for text := range a.Get("content").Elements() {
			d.Injected(text.Text(transcript.TextLimit))
		}
	case "instructions":
		for file := range a.Get("files").Elements() {
			d.instructions(file)
		}
	case "nested_memory":
		d.instructions(a.Get("content"))
	case "file":
		path := a.Get("filename").Text(transcript.LabelLimit)
		d.Attached(path, a.Get("content").Get("file").Get("content").Text(transcript.LimitFor(path)))
	case "plan_mode", "plan_mode_reentry":
		d.PlanMode(true)
	case "plan_mode_exit":
		d.PlanMode(false)
	case "goal_status":
		d.HostGoal(a.Get("met").False() && !a.Any("failed", "impossible").True())
	case "task_reminder":
		d.Todos(transcript.TodoList(transcript.RefreshTodos, a.Get("content")))
	}
}

// instructions leaves out the notes that the agent keeps for itself.
func (d reader) instructions(file value) {
	if !file.Get("type").Is("AutoMem") {
		d.Instructions(file.Get("content").Text(transcript.TextLimit))
	}
}
