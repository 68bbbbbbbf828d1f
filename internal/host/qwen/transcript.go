package qwen

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host/gemini"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
	return v.Get("uuid").Exists() && (v.Get("message").Get("parts").Exists() || v.Get("systemPayload").Exists())
}

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	d.Record.ID, d.Record.Side = transcript.KeyOf(v.Get("uuid")), v.Get("isSidechain").True()
	parts := v.Get("message").Get("parts")
	switch v.Get("type").Word() {
	case "user":
		d.user(v, transcript.TextOf(parts, transcript.WholeLimit))
	case "assistant":
		d.reply(v, parts)
	case "tool_result":
		d.results(v.Get("toolCallResult"), parts)
	case "system":
		d.system(v, v.Get("systemPayload"))
	default:
		d.Unknown()
	}
}

func (d reader) user(v value, text string) {
	text, files, _ := strings.Cut(text, transcript.References)
	defer d.AttachedIn(files)
	switch provenance, subtype := v.Get("provenance"), v.Get("subtype"); {
	case subtype.Is("mid_turn_user_message"):
		d.MidTurn(text)
	case provenance.Exists() && !provenance.Is("real_user"), subtype.Is("notification"), subtype.Is("cron"):
		d.NotUser(func() { d.User(text) })
		d.Record.Edge = true
	default:
		d.User(text)
		d.Record.Jump, d.Record.Target = transcript.AfterTargetIfPrompt, transcript.KeyOf(v.Get("parentUuid"))
		d.About(v.Get("sessionId"), value{}, v.Get("cwd"))
	}
}

func (d reader) reply(v, parts value) {
	d.ReplyAfterSilentHooks(func() { d.AgentContent(parts) })
	if d.Record.Has(transcript.Agent) {
		d.About(v.Get("sessionId"), v.Get("model"), v.Get("cwd"))
	}
}

func (d reader) results(call, parts value) {
	status, display := call.Get("status"), call.Get("resultDisplay")
	for part := range parts.Elements() {
		response := part.Get("functionResponse")
		if !response.Exists() {
			continue
		}
		r := gemini.AddResult(d.Decoder, transcript.KeyOf(response.Get("id").Or(call.Get("callId"))), response.Get("name").Text(transcript.LabelLimit), status, response.Get("response"))
		r.Exited(display.Get("exitCode"))
		r.Words = transcript.AnswersOf(display.Get("answers"))
		r.Running = r.Running || display.Get("executionMode").Is("background")
		r.Wakes = r.Running // the host reports each job's end, unless it has exited by then
	}
	if status.Is("cancelled") {
		d.End(transcript.Interrupted, "")
	}
}

func (d reader) system(v, payload value) {
	switch v.Get("subtype").Word() {
	case "chat_compression":
		d.Say(transcript.Summary, transcript.TextOf(payload.Get("compressedHistory").First().Get("parts"), transcript.TextLimit))
	case "rewind":
		d.Record.Jump, d.Record.Target = transcript.AfterTarget, transcript.KeyOf(v.Get("parentUuid"))
	case "ui_telemetry":
		// Side requests and subagents log their errors too, but under other prompt ids.
		event := payload.Get("uiEvent")
		if event.Get("event.name").Is("qwen-code.api_error") && strings.Contains(event.Get("prompt_id").Text(transcript.LabelLimit), "########") {
			text := event.Any("error_message", "error").Text(transcript.LabelLimit)
			d.End(transcript.FailureWith(event.Get("status_code"), text), text)
		}
	}
}
