package opencode

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// OpenCode keeps no transcript file. This reads the messages that its client
// returns and "opencode export" prints, and the lines of "opencode run --format json".

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
	return v.Get("info").Get("role").Exists() && v.Get("parts").IsArray() ||
		v.Get("sessionID").Exists() && v.Any("part", "error").IsObject()
}

func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	switch info := v.Get("info"); {
	case info.Get("role").Is("user"):
		d.user(info, v.Get("parts"))
	case info.Get("role").Is("assistant"):
		d.reply(info, v.Get("parts"))
	case v.Get("sessionID").Exists():
		d.part(v.Get("part"))
		d.error(v.Get("error"))
		d.About(v.Get("sessionID"), value{}, value{}).Unattended = true
	default:
		d.Unknown()
	}
}

func (d reader) user(info, parts value) {
	for part := range parts.Elements() {
		text := part.Any("text", "prompt").Text(transcript.WholeLimit)
		switch {
		case part.Get("ignored").True():
		case part.Get("metadata").Get("doneyet").Exists():
			d.Say(transcript.Nudge, text)
		case part.Get("synthetic").True():
			d.Injected(text)
		default:
			d.User(unquoted(text))
		}
	}
	d.JoinPrompts()
	if d.Record.HasPrompt() {
		d.About(info.Get("sessionID"), info.Get("model").Get("modelID"), value{})
	}
	d.PlanMode(info.Get("agent").Is("plan"))
}

// unquoted undoes what "opencode run" does to a prompt that is given as one argument.
func unquoted(text string) string {
	inner, opens := strings.CutPrefix(strings.TrimSpace(text), `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || strings.Count(inner, `"`) != strings.Count(inner, `\"`) {
		return text
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

func (d reader) reply(info, parts value) {
	if info.Get("summary").True() {
		d.Say(transcript.Summary, transcript.TextOf(parts, transcript.TextLimit))
		d.error(info.Get("error"))
		return
	}
	for part := range parts.Elements() {
		d.part(part)
	}
	d.About(info.Get("sessionID"), info.Get("modelID"), info.Get("path").Get("cwd"))
	d.Stamp(info.Get("time").Any("completed", "created"))
	d.Record.More = info.Get("finish").Is("tool-calls")
	d.StopReason(info.Get("finish"))
	d.error(info.Get("error"))
}

func (d reader) error(problem value) {
	data := problem.Get("data")
	text := data.Get("message").Or(problem.Get("name")).Text(transcript.LabelLimit)
	switch name := problem.Get("name"); {
	case !problem.Exists():
	case name.Is("MessageAbortedError"):
		d.End(transcript.Interrupted, text)
	case name.Is("MessageOutputLengthError"):
		d.End(transcript.CutOff, text)
	default:
		d.End(transcript.FailureWith(data.Get("statusCode"), text), text)
	}
}

func (d reader) part(part value) {
	switch part.Get("type").Word() {
	case "text":
		if !part.Get("synthetic").True() {
			d.AgentText(part.Get("text").Text(transcript.ReplyLimit))
		}
	case "reasoning":
		d.Say(transcript.Thinking, part.Get("text").Text(transcript.TextLimit))
	case "tool":
		d.tool(part, part.Get("state"))
	}
}

func (d reader) tool(part, state value) {
	id, metadata := transcript.KeyOf(part.Get("callID")), state.Get("metadata")
	c := d.Call(id, part.Get("tool").Text(transcript.LabelLimit), state.Get("input"))
	if !isBuiltIn(c.Name) {
		c.NotHosts()
	}
	r := &transcript.Result{Text: state.Any("error", "output").Text(transcript.TextLimit)}
	switch status := state.Get("status"); {
	case status.Is("error"):
		r.Host = transcript.Failed
		readRefusal(r, c.Name)
	case !status.Is("completed"):
		return
	case c.Name == "invalid": // it stands in for a tool that does not exist
		r.Host = transcript.Denied
	case c.Tool == transcript.Shell:
		// The status is the same whatever happened; after a timeout there is no code either.
		r.Exited(metadata.Get("exit"))
		r.Text = strings.TrimPrefix(r.Text, "(no output)")
	default:
		r.Host = transcript.Succeeded
		if c.Tool == transcript.Ask {
			r.Words = transcript.AnswersOf(metadata.Get("answers"))
		}
	}
	d.Add(transcript.Item{ID: id, Result: r})
}

// readRefusal reads a rejected permission. OpenCode does not mark one, so the
// user's words are believed only from its own tools, whose errors it words itself.
func readRefusal(r *transcript.Result, tool string) {
	text := strings.TrimPrefix(r.Text, "Error: ")
	r.ByUser = scan.HasAnyPrefix(text, "The user rejected permission", "The user dismissed")
	if r.ByUser || strings.HasPrefix(text, "The user has specified a rule") {
		r.Host = transcript.Denied
	}
	if r.ByUser && isBuiltIn(tool) {
		_, words, _ := strings.Cut(text, "with the following feedback:")
		r.Words = strings.TrimSpace(words)
	}
}

func isBuiltIn(tool string) bool {
	switch tool {
	case "bash", "edit", "write", "apply_patch", "read", "glob", "grep", "webfetch", "question", "plan_exit":
		return true
	}
	return false
}
