package transcript

import "strings"

func isCursor(v value) bool {
	return v.Get("role").IsString() && v.Get("message").Get("content").Exists() || v.Get("type").Is("turn_ended")
}

func decodeCursor(d *decoder, v value) {
	content := v.Get("message").Get("content")
	switch role := v.Get("role"); {
	case role.Is("user"):
		// What lies outside the tags is injected, whatever it opens with.
		text := textOf(content, wholeLimit)
		if i := strings.Index(text, "<user_query>"); i >= 0 {
			text = text[i:]
		}
		d.user(text)
	case role.Is("assistant"):
		d.cursorAssistant(content)
	case v.Get("type").Is("turn_ended"):
		d.r.edge = true
		if status := v.Get("status"); endingOf(status) != Finished {
			text := v.Get("error").Or(status).Text(labelLimit)
			if containsAny(strings.ToLower(text), "abort", "interrupt", "cancel") {
				d.end(Interrupted, text)
			} else {
				d.end(failureOf(text), text)
			}
		}
	default:
		d.unknown()
	}
}

func (d *decoder) cursorAssistant(content value) {
	const hiddenReasoning = "[REDACTED]"
	if content.IsString() {
		d.say(Agent, strings.TrimSuffix(strings.TrimSpace(content.Text(replyLimit)), hiddenReasoning))
	}
	for block := range content.Elements() {
		if kind := block.Get("type").Word(); kind == "text" {
			d.say(Agent, strings.TrimSuffix(strings.TrimSpace(textOf(block, replyLimit)), hiddenReasoning))
		} else {
			d.agentBlock(kind, block)
		}
	}
}
