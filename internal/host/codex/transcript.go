package codex

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// Codex writes most things twice: as a response item, which the model sees, and
// as an event, which the user sees. Its generations differ in which events exist.

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
	switch v.Get("type").Word() {
	case "session_meta", "response_item", "event_msg", "turn_context", "compacted":
		return v.Get("payload").IsObject()
	}
	return false
}

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	p := v.Get("payload")
	switch v.Get("type").Word() {
	case "session_meta":
		a := d.About(p.Get("id"), value{}, p.Get("cwd"))
		a.Unattended = p.Get("source").Is("exec")
		a.Fork = forkOf(p)
	case "turn_context":
		d.About(value{}, p.Get("model"), p.Get("cwd"))
		if mode := p.Get("collaboration_mode").Get("mode"); mode.Exists() {
			d.PlanMode(mode.Is("plan"))
		}
	case "response_item":
		if !v.Get("metadata").Get("compaction_output").True() {
			d.response(p)
		}
	case "event_msg":
		d.event(p)
	case "compacted":
		d.Say(transcript.Summary, p.Get("message").Text(transcript.TextLimit))
	case "world_state", "token_usage_record", "retained_context", "inter_agent_communication_metadata":
	default:
		d.Unknown()
	}
}

func (d reader) response(p value) {
	switch kind := p.Get("type").Word(); {
	case kind == "message":
		d.message(p)
	case kind == "agent_message":
		d.Say(transcript.Notice, transcript.TextOf(p.Get("content"), transcript.TextLimit))
	case kind == "custom_tool_call" && p.Get("name").Is("exec"):
		d.script(transcript.KeyOf(p.Get("call_id")), p.Get("input").Text(transcript.WholeLimit))
	case strings.HasSuffix(kind, "_output") && !p.Get("call_id").Exists(),
		kind == "additional_tools", kind == "ghost_snapshot", kind == "tool_search_output":
	case strings.HasSuffix(kind, "_output") && isScriptOutput(p.Get("output")):
		d.scriptOutput(transcript.KeyOf(p.Get("call_id")), p.Get("output"))
	case !d.ResponseItem(p):
		d.Unknown()
	case kind == "function_call" && strings.HasPrefix(p.Get("namespace").Word(), "mcp"):
		d.Record.Items[0].Call.NotHosts()
	case strings.HasSuffix(p.Get("name").Word(), "update_goal"):
		d.HostGoal(false)
	case kind == "custom_tool_call_output":
		// Such an output answers every call of a script at once.
		d.Record.Items[0].Apply = settleAll
	}
}

func (d reader) message(p value) {
	content := p.Get("content")
	switch p.Get("role").Word() {
	case "assistant":
		d.Record.More = p.Get("phase").Is("commentary")
		d.echo(func() { d.reply(transcript.TextOf(content, transcript.ReplyLimit)) })
	case "user":
		d.user(content, p.Get("internal_chat_message_metadata_passthrough").Get("content_item_kinds"))
	default:
		for part := range content.Elements() {
			d.System(transcript.TextOf(part, transcript.WholeLimit))
		}
	}
}

func (d reader) echo(decode func()) {
	items := d.Added(decode)
	for i := range items {
		items[i].Echo = items[i].Command == ""
	}
}

func (d reader) reply(text string) {
	before, rest, planned := strings.Cut(text, "<proposed_plan>")
	plan, after, _ := strings.Cut(rest, "</proposed_plan>")
	text, _, _ = strings.Cut(before+plan+after, "<oai-mem-citation>")
	d.Say(transcript.Agent, text)
	if planned {
		d.Record.Ends = true // though a call comes last
		d.Add(transcript.Item{Kind: transcript.Action, Call: &transcript.Use{Name: "proposed_plan", Tool: transcript.Plan, Input: transcript.Own(strings.TrimSpace(plan), transcript.TextLimit)}})
	}
}

func (d reader) user(content, kinds value) {
	typed := kinds.Len() == 0
	for kind := range kinds.Elements() {
		typed = typed || kind.Is("user.text")
	}
	d.echo(func() {
		for part := range content.Elements() {
			switch text := strings.TrimSpace(transcript.TextOf(part, transcript.WholeLimit)); {
			case strings.HasPrefix(text, `<codex_internal_context source="user_goal">`):
				if goal, ok := scan.Between(text, `User set the goal: "`, "\"\n"); ok {
					d.Add(transcript.Item{Kind: transcript.User, Text: transcript.Own(goal, transcript.PromptLimit), Command: "/goal"})
				}
			case strings.HasPrefix(text, `<codex_internal_context source="goal">`):
				d.Injected(text)
				d.HostGoal(true)
			case strings.HasPrefix(text, "# AGENTS.md instructions"):
				d.InstructionsIn(text, "INSTRUCTIONS")
			case scan.LeadingTag(text) == "image" || text == "</image>":
			case !typed, scan.LeadingTag(text) != "" && strings.HasSuffix(text, "</"+scan.LeadingTag(text)+">"):
				d.Injected(text) // if the user typed it after all, an event says so
			default:
				d.User(text)
			}
		}
		d.JoinPrompts()
	})
}

func (d reader) event(p value) {
	switch p.Get("type").Word() {
	case "item_completed":
		d.item(p.Get("item"))
	case "user_message":
		d.User(p.Get("message").Text(transcript.WholeLimit))
	case "agent_message":
		d.speech(p.Get("message").Text(transcript.ReplyLimit), p)
	case "exec_command_end":
		d.command(p.Get("call_id"), p)
	case "patch_apply_end":
		d.patch(p.Get("call_id"), p)
	case "task_started", "turn_started":
		d.turn(p)
	case "task_complete", "turn_complete":
		d.Record.Edge = true
		d.Then(func(b *transcript.Builder) { transcript.StateOf[state](b).idle = true })
		d.error(p.Get("error"))
	case "error":
		d.error(p)
	case "turn_aborted":
		d.Record.Edge = true
		d.End(transcript.Interrupted, cmp.Or(p.Get("reason").Word(), "interrupted"))
	case "thread_goal_updated":
		d.HostGoal(p.Get("goal").Get("status").Is("active"))
	case "thread_goal_cleared":
		d.HostGoal(false)
	case "thread_rolled_back":
		turns, _ := p.Get("num_turns").Int()
		d.Record.Jump, d.Record.Target = transcript.OverTurns, transcript.Key(max(turns, 0))
	}
}

func (d reader) turn(p value) {
	d.Record.Edge = true
	d.Then(func(b *transcript.Builder) { transcript.StateOf[state](b).idle = false })
	if mode := p.Get("collaboration_mode_kind"); mode.Exists() {
		d.PlanMode(mode.Is("plan"))
	}
	if trigger := p.Get("turn_attribution").Get("turn_trigger"); trigger.Is("exec") || trigger.Is("user") {
		d.Record.About = &transcript.About{Unattended: trigger.Is("exec"), Attended: trigger.Is("user")}
	}
}

func (d reader) error(e value) {
	if !e.Exists() {
		return
	}
	text := e.Get("message").Or(e).Text(transcript.LabelLimit)
	d.End(transcript.FailureOf(text+" "+e.Get("codex_error_info").Compact(transcript.LabelLimit)), text)
}

func (d reader) speech(text string, v value) {
	if !strings.Contains(text, "<proposed_plan>") { // which its response item will bring
		d.Record.More = v.Get("phase").Is("commentary") || v.Get("delivery").Is("async")
		d.reply(text)
	}
}

func (d reader) item(it value) {
	switch it.Get("type").Word() {
	case "usermessage":
		d.User(transcript.TextOf(it.Get("content"), transcript.WholeLimit))
	case "agentmessage":
		d.speech(transcript.TextOf(it.Get("content"), transcript.ReplyLimit), it)
	case "commandexecution":
		d.command(it.Get("id"), it)
	case "filechange":
		d.patch(it.Get("id"), it)
	}
}
