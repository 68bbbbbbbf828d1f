package transcript

import "strings"

func isQwen(v value) bool {
	return v.Get("uuid").Exists() && (v.Get("message").Get("parts").Exists() || v.Get("systemPayload").Exists())
}

func decodeQwen(d *decoder, v value) {
	d.r.id, d.r.side = keyOf(v.Get("uuid")), v.Get("isSidechain").True()
	parts := v.Get("message").Get("parts")
	switch v.Get("type").Word() {
	case "user":
		d.qwenUser(v, textOf(parts, wholeLimit))
	case "assistant":
		d.qwenReply(v, parts)
	case "tool_result":
		d.qwenResults(v.Get("toolCallResult"), parts)
	case "system":
		d.qwenSystem(v, v.Get("systemPayload"))
	default:
		d.unknown()
	}
}

func (d *decoder) qwenUser(v value, text string) {
	text, _, _ = strings.Cut(text, "--- Content from referenced files ---")
	switch provenance, subtype := v.Get("provenance"), v.Get("subtype"); {
	case subtype.Is("mid_turn_user_message"):
		d.midTurn(text)
	case provenance.Exists() && !provenance.Is("real_user"), subtype.Is("notification"), subtype.Is("cron"):
		d.notUser(func() { d.user(text) })
		d.r.edge = true
	default:
		d.user(text)
		d.r.jump, d.r.target = afterTargetIfPrompt, keyOf(v.Get("parentUuid"))
		d.about(v.Get("sessionId"), value{}, v.Get("cwd"))
	}
}

// sentBack stands for a stop hook's message, which Qwen Code does not record.
const sentBack = "A stop hook sent the agent back."

// qwenState is set while the last reply was one that called no tool.
type qwenState struct{ stopped bool }

func (d *decoder) qwenReply(v, parts value) {
	// Any reply may open a turn, since all that shows of a blocked stop is one reply following another.
	d.r.edge = true
	d.then(func(b *builder) {
		if n := len(b.c.Events); stateOf[qwenState](b).stopped && n > 0 && b.c.Events[n-1].Kind == Agent {
			b.event(Event{Kind: Notice, Text: sentBack, Pos: b.pos})
		}
	})
	d.agentContent(parts)
	stopped := !d.r.has(Action)
	d.r.more = !stopped
	d.then(func(b *builder) { stateOf[qwenState](b).stopped = stopped })
	if d.r.has(Agent) {
		d.about(v.Get("sessionId"), v.Get("model"), v.Get("cwd"))
	}
}

func (d *decoder) qwenResults(call, parts value) {
	status, display := call.Get("status"), call.Get("resultDisplay")
	for part := range parts.Elements() {
		response := part.Get("functionResponse")
		if !response.Exists() {
			continue
		}
		r := d.geminiResult(keyOf(response.Get("id").Or(call.Get("callId"))), response.Get("name").Text(labelLimit), status, response.Get("response"))
		r.exited(display.Get("exitCode"))
		r.words = answersOf(display.Get("answers"))
		r.running = r.running || display.Get("executionMode").Is("background")
		r.wakes = r.running // the host reports each job's end, unless it has exited by then
	}
	if status.Is("cancelled") {
		d.end(Interrupted, "")
	}
}

func (d *decoder) qwenSystem(v, payload value) {
	switch v.Get("subtype").Word() {
	case "chat_compression":
		d.say(Summary, textOf(payload.Get("compressedHistory").First().Get("parts"), textLimit))
	case "rewind":
		d.r.jump, d.r.target = afterTarget, keyOf(v.Get("parentUuid"))
	case "ui_telemetry":
		// Side requests and subagents log their errors too, but under other prompt ids.
		event := payload.Get("uiEvent")
		if event.Get("event.name").Is("qwen-code.api_error") && strings.Contains(event.Get("prompt_id").Text(labelLimit), "########") {
			text := event.Any("error_message", "error").Text(labelLimit)
			d.end(failureWith(event.Get("status_code"), text), text)
		}
	}
}

// failureWith is failureOf for a host that also records the HTTP status.
func failureWith(status value, message string) Ending {
	if code, _ := status.Int(); code == 429 || code == 402 {
		return UsageLimit
	}
	return failureOf(message)
}
