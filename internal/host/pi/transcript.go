package pi

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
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

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	d.Record.ID, d.Record.Jump, d.Record.Target = transcript.KeyOf(v.Get("id")), transcript.AfterTarget, transcript.KeyOf(v.Get("parentId"))
	switch v.Get("type").Word() {
	case "session":
		d.About(v.Get("id"), v.Get("modelId"), v.Get("cwd"))
	case "message":
		d.message(v.Get("message"))
	case "custom_message":
		d.custom(v)
	case "compaction", "branch_summary":
		d.Say(transcript.Summary, v.Get("summary").Text(transcript.TextLimit))
	case "model_change":
		d.About(value{}, v.Get("modelId"), value{})
	case "custom", "thinking_level_change", "context_edit", "label", "usage", "session_info":
	default:
		d.Unknown()
	}
}

func (d reader) message(m value) {
	content := m.Get("content")
	switch m.Get("role").Word() {
	case "user":
		d.UserContent(content)
	case "assistant":
		reason := m.Get("stopReason")
		d.AgentContent(content)
		if d.Record.More = reason.Is("toolUse"); !d.Record.More {
			d.About(value{}, m.Get("model"), value{})
		}
		d.Record.Ends = reason.Is("stop") && !d.Record.Has(transcript.Action) // even if it says nothing
		ending, text := transcript.EndingOf(reason), m.Get("errorMessage").Or(reason).Text(transcript.LabelLimit)
		if ending == transcript.Errored {
			ending = transcript.FailureOf(text)
		}
		d.End(ending, text)
	case "toolresult":
		r := &transcript.Result{Text: transcript.TextOf(content, transcript.TextLimit)}
		if r.Flag(m.Get("isError")); r.Host == transcript.Failed {
			r.ReadFooter()
			r.Refused = strings.HasSuffix(r.Text, "Command aborted")
		}
		d.Add(transcript.Item{ID: transcript.KeyOf(m.Get("toolCallId")), Result: r})
	case "bashexecution":
		d.Say(transcript.Notice, "!"+m.Get("command").Text(transcript.InputLimit)+"\n"+m.Get("output").Text(transcript.TextLimit))
	case "custom", "hookmessage":
		d.custom(m)
	case "system":
		d.InstructionsIn(m.Get("sections").Get("project_context").Text(transcript.WholeLimit), "project_instructions")
	default:
		d.Unknown()
	}
}

func (d reader) custom(v value) {
	text := strings.TrimSpace(transcript.TextOf(v.Get("content"), transcript.TextLimit))
	if v.Get("customType").Is("doneyet") {
		d.Say(transcript.Nudge, text)
	} else {
		d.Injected(text)
	}
	d.Record.Edge = true
}
