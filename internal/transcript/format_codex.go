package transcript

import (
	"cmp"
	"strconv"
	"strings"
)

// Codex writes most things twice: as a response item, which the model sees, and
// as an event, which the user sees. Its generations differ in which events exist.

func isCodex(v value) bool {
	switch v.Get("type").Word() {
	case "session_meta", "response_item", "event_msg", "turn_context", "compacted":
		return v.Get("payload").IsObject()
	}
	return false
}

func decodeCodex(d *decoder, v value) {
	p := v.Get("payload")
	switch v.Get("type").Word() {
	case "session_meta":
		a := d.about(p.Get("id"), value{}, p.Get("cwd"))
		a.unattended = p.Get("source").Is("exec")
		a.fork = forkOf(p)
	case "turn_context":
		d.about(value{}, p.Get("model"), p.Get("cwd"))
		if mode := p.Get("collaboration_mode").Get("mode"); mode.Exists() {
			d.planMode(mode.Is("plan"))
		}
	case "response_item":
		if !v.Get("metadata").Get("compaction_output").True() {
			d.codexResponse(p)
		}
	case "event_msg":
		d.codexEvent(p)
	case "compacted":
		d.say(Summary, p.Get("message").Text(textLimit))
	case "world_state", "token_usage_record", "retained_context", "inter_agent_communication_metadata":
	default:
		d.unknown()
	}
}

func (d *decoder) codexResponse(p value) {
	switch kind := p.Get("type").Word(); {
	case kind == "message":
		d.codexMessage(p)
	case kind == "agent_message":
		d.say(Notice, textOf(p.Get("content"), textLimit))
	case kind == "custom_tool_call" && p.Get("name").Is("exec"):
		d.codexScript(keyOf(p.Get("call_id")), p.Get("input").Text(wholeLimit))
	case strings.HasSuffix(kind, "_output") && !p.Get("call_id").Exists(),
		kind == "additional_tools", kind == "ghost_snapshot", kind == "tool_search_output":
	case strings.HasSuffix(kind, "_output") && isScriptOutput(p.Get("output")):
		d.codexScriptOutput(keyOf(p.Get("call_id")), p.Get("output"))
	case !d.responseItem(p):
		d.unknown()
	case strings.HasSuffix(p.Get("name").Word(), "update_goal"):
		d.hostGoal(false)
	case kind == "custom_tool_call_output":
		// Such an output answers every call of a script at once.
		d.r.items[0].apply = settleAll
	}
}

func (d *decoder) codexMessage(p value) {
	content := p.Get("content")
	switch p.Get("role").Word() {
	case "assistant":
		d.r.more = p.Get("phase").Is("commentary")
		d.echo(func() { d.codexReply(textOf(content, replyLimit)) })
	case "user":
		d.codexUser(content, p.Get("internal_chat_message_metadata_passthrough").Get("content_item_kinds"))
	default:
		for part := range content.Elements() {
			d.system(textOf(part, wholeLimit))
		}
	}
}

func (d *decoder) echo(decode func()) {
	items := d.added(decode)
	for i := range items {
		items[i].echo = items[i].command == ""
	}
}

func (d *decoder) codexReply(text string) {
	before, rest, planned := strings.Cut(text, "<proposed_plan>")
	plan, after, _ := strings.Cut(rest, "</proposed_plan>")
	text, _, _ = strings.Cut(before+plan+after, "<oai-mem-citation>")
	d.say(Agent, text)
	if planned {
		d.r.ends = true // though a call comes last
		d.add(item{kind: Action, call: &call{name: "proposed_plan", tool: Plan, input: own(strings.TrimSpace(plan), textLimit)}})
	}
}

func (d *decoder) codexUser(content, kinds value) {
	typed := kinds.Len() == 0
	for kind := range kinds.Elements() {
		typed = typed || kind.Is("user.text")
	}
	d.echo(func() {
		for part := range content.Elements() {
			switch text := strings.TrimSpace(textOf(part, wholeLimit)); {
			case strings.HasPrefix(text, `<codex_internal_context source="user_goal">`):
				if goal, ok := between(text, `User set the goal: "`, "\"\n"); ok {
					d.add(item{kind: User, text: own(goal, promptLimit), command: "/goal"})
				}
			case strings.HasPrefix(text, `<codex_internal_context source="goal">`):
				d.injected(text)
				d.hostGoal(true)
			case leadingTag(text) == "image" || text == "</image>":
			case !typed, leadingTag(text) != "" && strings.HasSuffix(text, "</"+leadingTag(text)+">"):
				d.injected(text) // if the user typed it after all, an event says so
			default:
				d.user(text)
			}
		}
		d.joinPrompts()
	})
}

func (d *decoder) codexEvent(p value) {
	switch p.Get("type").Word() {
	case "item_completed":
		d.codexItem(p.Get("item"))
	case "user_message":
		d.user(p.Get("message").Text(wholeLimit))
	case "agent_message":
		d.codexSpeech(p.Get("message").Text(replyLimit), p)
	case "exec_command_end":
		d.codexCommand(p.Get("call_id"), p)
	case "patch_apply_end":
		d.codexPatch(p.Get("call_id"), p)
	case "task_started", "turn_started":
		d.codexTurn(p)
	case "task_complete", "turn_complete":
		d.r.edge = true
		d.then(func(b *builder) { stateOf[codexState](b).idle = true })
		d.codexError(p.Get("error"))
	case "error":
		d.codexError(p)
	case "turn_aborted":
		d.r.edge = true
		d.end(Interrupted, cmp.Or(p.Get("reason").Word(), "interrupted"))
	case "thread_goal_updated":
		d.hostGoal(p.Get("goal").Get("status").Is("active"))
	case "thread_goal_cleared":
		d.hostGoal(false)
	case "thread_rolled_back":
		turns, _ := p.Get("num_turns").Int()
		d.r.jump, d.r.target = overTurns, key(max(turns, 0))
	}
}

func (d *decoder) codexTurn(p value) {
	d.r.edge = true
	d.then(func(b *builder) { stateOf[codexState](b).idle = false })
	if mode := p.Get("collaboration_mode_kind"); mode.Exists() {
		d.planMode(mode.Is("plan"))
	}
	if trigger := p.Get("turn_attribution").Get("turn_trigger"); trigger.Is("exec") || trigger.Is("user") {
		d.r.about = &about{unattended: trigger.Is("exec"), attended: trigger.Is("user")}
	}
}

func (d *decoder) codexError(e value) {
	if !e.Exists() {
		return
	}
	text := e.Get("message").Or(e).Text(labelLimit)
	d.end(failureOf(text+" "+e.Get("codex_error_info").Compact(labelLimit)), text)
}

func (d *decoder) codexSpeech(text string, v value) {
	if !strings.Contains(text, "<proposed_plan>") { // which its response item will bring
		d.r.more = v.Get("phase").Is("commentary") || v.Get("delivery").Is("async")
		d.codexReply(text)
	}
}

func (d *decoder) codexItem(it value) {
	switch it.Get("type").Word() {
	case "usermessage":
		d.user(textOf(it.Get("content"), wholeLimit))
	case "agentmessage":
		d.codexSpeech(textOf(it.Get("content"), replyLimit), it)
	case "commandexecution":
		d.codexCommand(it.Get("id"), it)
	case "filechange":
		d.codexPatch(it.Get("id"), it)
	}
}

// A fork names the session whose file, up to a size, is this one's earlier history.
type fork struct {
	session string
	size    int64
}

func forkOf(meta value) *fork {
	base := meta.Get("history_base")
	size, err := strconv.ParseInt(string(base.Get("end_byte_offset").Scalar()), 10, 64)
	if err != nil || size <= 0 {
		return nil
	}
	return &fork{session: base.Get("thread_id").Or(meta.Get("forked_from_id")).Text(labelLimit), size: size}
}
