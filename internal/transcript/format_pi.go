package transcript

import "strings"

func isPi(v value) bool {
	switch v.Get("type").Word() {
	case "session":
		return v.Get("cwd").Exists()
	case "model_change", "thinking_level_change", "custom_message":
		return true
	case "message":
		message := v.Get("message")
		return message.Get("stopReason").Exists() || message.Get("role").Is("toolResult")
	}
	return false
}

func decodePi(d *decoder, v value) {
	d.r.id, d.r.jump, d.r.target = keyOf(v.Get("id")), afterTarget, keyOf(v.Get("parentId"))
	switch v.Get("type").Word() {
	case "session":
		d.about(v.Get("id"), v.Get("modelId"), v.Get("cwd"))
	case "message":
		d.piMessage(v.Get("message"))
	case "custom_message":
		d.piCustom(v)
	case "compaction", "branch_summary":
		d.say(Summary, v.Get("summary").Text(textLimit))
	case "model_change":
		d.about(value{}, v.Get("modelId"), value{})
	case "custom", "thinking_level_change", "context_edit", "label", "usage", "session_info":
	default:
		d.unknown()
	}
}

func (d *decoder) piMessage(m value) {
	content := m.Get("content")
	switch m.Get("role").Word() {
	case "user":
		d.userContent(content)
	case "assistant":
		reason := m.Get("stopReason")
		d.agentContent(content)
		if d.r.more = reason.Is("toolUse"); !d.r.more {
			d.about(value{}, m.Get("model"), value{})
		}
		d.r.ends = reason.Is("stop") && !d.r.has(Action) // even if it says nothing
		ending, text := endingOf(reason), m.Get("errorMessage").Or(reason).Text(labelLimit)
		if ending == Errored {
			ending = failureOf(text)
		}
		d.end(ending, text)
	case "toolresult":
		r := &result{text: textOf(content, textLimit)}
		if r.flag(m.Get("isError")); r.host == Failed {
			r.readFooter()
			r.refused = strings.HasSuffix(r.text, "Command aborted")
		}
		d.add(item{id: keyOf(m.Get("toolCallId")), result: r})
	case "bashexecution":
		d.say(Notice, "!"+m.Get("command").Text(inputLimit)+"\n"+m.Get("output").Text(textLimit))
	case "custom", "hookmessage":
		d.piCustom(m)
	case "system":
	default:
		d.unknown()
	}
}

func (d *decoder) piCustom(v value) {
	text := strings.TrimSpace(textOf(v.Get("content"), textLimit))
	if v.Get("customType").Is("doneyet") {
		d.say(Nudge, text)
	} else {
		d.injected(text)
	}
	d.r.edge = true
}
