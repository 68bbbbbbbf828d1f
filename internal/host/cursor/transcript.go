package cursor

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
	return v.Get("role").IsString() && v.Get("message").Get("content").Exists() || v.Get("type").Is("turn_ended")
}

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	content := v.Get("message").Get("content")
	switch role := v.Get("role"); {
	case role.Is("user"):
		// What lies outside the tags is injected, whatever it opens with.
		text := transcript.TextOf(content, transcript.WholeLimit)
		if i := strings.Index(text, "<user_query>"); i >= 0 {
			text = text[i:]
		}
		d.User(text)
	case role.Is("assistant"):
		d.assistant(content)
	case v.Get("type").Is("turn_ended"):
		d.Record.Edge = true
		if status := v.Get("status"); transcript.EndingOf(status) != transcript.Finished {
			text := v.Get("error").Or(status).Text(transcript.LabelLimit)
			if scan.ContainsAny(strings.ToLower(text), "abort", "interrupt", "cancel") {
				d.End(transcript.Interrupted, text)
			} else {
				d.End(transcript.FailureOf(text), text)
			}
		}
	default:
		d.Unknown()
	}
}

func (d reader) assistant(content value) {
	const hiddenReasoning = "[REDACTED]"
	if content.IsString() {
		d.Say(transcript.Agent, strings.TrimSuffix(strings.TrimSpace(content.Text(transcript.ReplyLimit)), hiddenReasoning))
	}
	for block := range content.Elements() {
		if block.Get("type").Is("text") {
			d.Say(transcript.Agent, strings.TrimSuffix(strings.TrimSpace(transcript.TextOf(block, transcript.ReplyLimit)), hiddenReasoning))
		} else {
			d.AgentContent(block)
		}
	}
}
