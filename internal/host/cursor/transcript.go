package cursor

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	case v.Get("type").Is("metadata"):
	default:
		d.Unknown()
	}
}

func (d reader) assistant(content value) {
	if content.IsString() {
		d.speech(content.Text(transcript.ReplyLimit))
	}
	for block := range content.Elements() {
		if block.Get("type").Is("text") {
			d.speech(transcript.TextOf(block, transcript.ReplyLimit))
		} else {
			d.AgentContent(block)
		}
	}
}

// speech reads a text block, which is the reply, a blank line and then the
// reasoning. Unless that is redacted, only its manner shows where it starts.
func (d reader) speech(text string) {
	if reply, redacted := strings.CutSuffix(strings.TrimSpace(text), "[REDACTED]"); redacted {
		d.Say(transcript.Agent, reply)
		return
	}
	paragraphs := strings.Split(text, "\n\n")
	start, inCode := 0, false
	for ; start < len(paragraphs) && (inCode || !opensReasoning(paragraphs[start:])); start++ {
		inCode = inCode != (strings.Count(paragraphs[start], "```")%2 == 1)
	}
	d.Say(transcript.Thinking, strings.Join(paragraphs[start:], "\n\n"))
	d.Say(transcript.Agent, strings.Join(paragraphs[:start], "\n\n"))
}

// opensReasoning knows two forms of providers' summaries: one begins with a
// space, and the other has a title in bold over a paragraph that starts with "I".
func opensReasoning(paragraphs []string) bool {
	first := paragraphs[0]
	if rest, ok := strings.CutPrefix(first, " "); ok {
		r, _ := utf8.DecodeRuneInString(rest)
		return unicode.IsUpper(r)
	}
	isTitle := strings.HasPrefix(first, "**") && strings.HasSuffix(first, "**") && !strings.ContainsAny(first, "\n:?")
	return isTitle && len(paragraphs) > 1 && scan.HasAnyPrefix(strings.TrimSpace(paragraphs[1]), "I ", "I'", "I’")
}
