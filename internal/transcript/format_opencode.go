package transcript

import "strings"

// OpenCode keeps no transcript file. This reads the messages that its client
// returns and "opencode export" prints, and the lines of "opencode run --format json".

func isOpenCode(v value) bool {
	return v.Get("info").Get("role").Exists() && v.Get("parts").IsArray() ||
		v.Get("sessionID").Exists() && v.Any("part", "error").IsObject()
}

func decodeOpenCode(d *decoder, v value) {
	switch info := v.Get("info"); {
	case info.Get("role").Is("user"):
		d.openCodeUser(info, v.Get("parts"))
	case info.Get("role").Is("assistant"):
		d.openCodeReply(info, v.Get("parts"))
	case v.Get("sessionID").Exists():
		d.openCodePart(v.Get("part"))
		d.openCodeError(v.Get("error"))
		d.about(v.Get("sessionID"), value{}, value{}).unattended = true
	default:
		d.unknown()
	}
}

func (d *decoder) openCodeUser(info, parts value) {
	for part := range parts.Elements() {
		text := part.Any("text", "prompt").Text(wholeLimit)
		switch {
		case part.Get("ignored").True():
		case part.Get("metadata").Get("doneyet").Exists():
			d.say(Nudge, text)
		case part.Get("synthetic").True():
			d.injected(text)
		default:
			d.user(unquoted(text))
		}
	}
	d.joinPrompts()
	if d.r.hasPrompt() {
		d.about(info.Get("sessionID"), info.Get("model").Get("modelID"), value{})
	}
	d.planMode(info.Get("agent").Is("plan"))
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

func (d *decoder) openCodeReply(info, parts value) {
	if info.Get("summary").True() {
		d.say(Summary, textOf(parts, textLimit))
		d.openCodeError(info.Get("error"))
		return
	}
	for part := range parts.Elements() {
		d.openCodePart(part)
	}
	d.about(info.Get("sessionID"), info.Get("modelID"), info.Get("path").Get("cwd"))
	d.stamp(info.Get("time").Any("completed", "created"))
	d.r.more = info.Get("finish").Is("tool-calls")
	d.stopReason(info.Get("finish"))
	d.openCodeError(info.Get("error"))
}

func (d *decoder) openCodeError(problem value) {
	data := problem.Get("data")
	text := data.Get("message").Or(problem.Get("name")).Text(labelLimit)
	switch name := problem.Get("name"); {
	case !problem.Exists():
	case name.Is("MessageAbortedError"):
		d.end(Interrupted, text)
	case name.Is("MessageOutputLengthError"):
		d.end(CutOff, text)
	default:
		d.end(failureWith(data.Get("statusCode"), text), text)
	}
}

func (d *decoder) openCodePart(part value) {
	switch part.Get("type").Word() {
	case "text":
		if !part.Get("synthetic").True() {
			d.agentText(part.Get("text").Text(replyLimit))
		}
	case "reasoning":
		d.say(Thinking, part.Get("text").Text(textLimit))
	case "tool":
		d.openCodeTool(part, part.Get("state"))
	}
}

func (d *decoder) openCodeTool(part, state value) {
	id, metadata := keyOf(part.Get("callID")), state.Get("metadata")
	c := d.call(id, part.Get("tool").Text(labelLimit), state.Get("input"))
	r := &result{text: state.Any("error", "output").Text(textLimit)}
	switch status := state.Get("status"); {
	case status.Is("error"):
		r.host = Failed
		r.readOpenCodeRefusal()
	case !status.Is("completed"):
		return
	case c.name == "invalid": // it stands in for a tool that does not exist
		r.host = Denied
	case c.tool == Shell:
		// The status is the same whatever happened; after a timeout there is no code either.
		r.exited(metadata.Get("exit"))
		r.text = strings.TrimPrefix(r.text, "(no output)")
	default:
		r.host = Succeeded
		if c.tool == Ask {
			r.words = answersOf(metadata.Get("answers"))
		}
	}
	d.add(item{id: id, result: r})
}

func (r *result) readOpenCodeRefusal() {
	text := strings.TrimPrefix(r.text, "Error: ")
	r.byUser = hasAnyPrefix(text, "The user rejected permission", "The user dismissed")
	if r.byUser || strings.HasPrefix(text, "The user has specified a rule") {
		r.host = Denied
		_, words, _ := strings.Cut(text, "with the following feedback:")
		r.words = strings.TrimSpace(words)
	}
}
