package transcript

import (
	"slices"
	"strings"
)

func isATIF(step value) bool {
	source := step.Get("source")
	return (source.Is("system") || source.Is("user") || source.Is("agent")) && step.Any("step_id", "message", "tool_calls").Exists()
}

func decodeATIFHeader(d *decoder, root value) error {
	d.about(root.Get("session_id"), root.Get("agent").Get("model_name"), root.Get("agent").Get("extra").Get("cwd"))
	return nil
}

func decodeATIF(d *decoder, step value) {
	extra, message := step.Get("extra"), step.Get("message")
	d.r.side = extra.Get("is_sidechain").True()
	switch source := step.Get("source").Word(); {
	case source == "system":
		d.system(textOf(message, wholeLimit))
	case source == "user":
		d.user(textOf(message, wholeLimit))
	case source != "agent":
		d.unknown()
	case extra.Get("openclaw_role").Is("toolResult"):
		content := step.Get("observation").Get("results").First().Get("content").Or(message)
		r := d.result(keyOf(extra.Get("tool_call_id")), content)
		r.flag(extra.Any("is_error", "isError"))
		r.exited(extra.Get("exec_exit_code"))
	default:
		d.atifAgent(step, strings.TrimSpace(textOf(message, replyLimit)))
	}
}

func (d *decoder) atifAgent(step value, text string) {
	calls := step.Get("tool_calls")
	d.say(Thinking, step.Get("reasoning_content").Text(textLimit))
	switch {
	case calls.Len() > 0 && isFiller(text):
	case d.root.Get("agent").Get("name").Is("forge"):
		d.forgeMessage(text)
	default:
		d.agentText(text)
	}
	if d.r.has(Agent) && calls.Len() == 0 {
		d.about(d.root.Get("session_id"), step.Get("model_name").Or(d.root.Get("agent").Get("model_name")), value{})
	}
	d.atifCalls(step)

	extra := step.Get("extra")
	tokens, counted := step.Get("metrics").Get("prompt_tokens").Int()
	if reason := extra.Get("stop_reason"); reason.Is("stop") && counted && tokens == 0 {
		d.end(CutOff, "the reply broke off") // which OpenClaw logs as a normal stop
	} else {
		d.stopReason(reason)
	}
}

// isFiller recognises the message that a converter makes up for a step with only a call.
func isFiller(text string) bool {
	return strings.HasPrefix(text, "Executed") && len(strings.Fields(text)) <= 4 || hasAnyPrefix(text, "Using tool:", "Execute [")
}

// atifCalls pairs a step's calls with its results: by id, else in order, else one result for all.
func (d *decoder) atifCalls(step value) {
	calls := slices.Collect(step.Get("tool_calls").Elements())
	results := slices.Collect(step.Get("observation").Get("results").Elements())
	byID := map[key]value{}
	for _, r := range results {
		if id := keyOf(r.Get("source_call_id")); id != 0 {
			byID[id] = r
		}
	}
	var shared *result
	for i, c := range calls {
		id := keyOf(c.Get("tool_call_id"))
		made := d.functionCall(id, c)
		var r *result
		switch own, ok := byID[id]; {
		case ok:
			r = resultOf(own.Get("content"))
		case len(results) == 1 && len(byID) == 0 || len(results) == 1 && made.keystrokes:
			if shared == nil {
				shared = resultOf(results[0].Get("content"))
			}
			r = shared
		case i < len(results) && len(byID) == 0:
			r = resultOf(results[i].Get("content"))
		default:
			continue
		}
		if len(calls) == 1 {
			r.exited(step.Get("extra").Get("tool_metadata").Get("exit_code"))
			r.flag(step.Get("extra").Get("tool_result_is_error"))
		}
		d.atifResult(made, *r)
	}
}

func (d *decoder) atifResult(c *call, r result) {
	if c.tool == Finish || strings.Contains(c.command, submitCommand) && r.exit == -1 {
		r = result{text: r.text, wrapped: r.wrapped} // the harness stops the command that submits
	}
	if !r.coded && !c.keystrokes && strings.Contains(r.text, "\n[error]") {
		r.host = Failed
	}
	d.add(item{result: &r, apply: func(b *builder, it *item) { b.settle(b.last, it.result) }})
}

// forgeMessage reads a step that was rebuilt from Forge's terminal, where all
// but shell commands are plain text and the agent's words may follow unmarked.
func (d *decoder) forgeMessage(text string) {
	line, rest, _ := strings.Cut(text, "\n")
	verb, object, _ := strings.Cut(line, " ")
	c := &call{name: verb, input: own(object, labelLimit)}
	oneWord := object != "" && !strings.Contains(object, " ")
	switch {
	case (verb == "Initialize" || verb == "Finished") && oneWord:
	case line == "Update Todos":
		var list string
		list, rest = cutChecklist(rest)
		c.tool, c.todos = TodoTool, &todoEdit{mode: replaceTodos, items: checklist(list)}
	case verb == "Read" && oneWord:
		path, _, _ := strings.Cut(c.input, ":")
		c.tool, c.path = Look, path
	case strings.HasPrefix(line, "Search for '"):
		c.tool = Look
	case (verb == "Create" || verb == "Overwrite" || verb == "Replace" || verb == "Remove") && oneWord:
		c.tool, c.changes = Edit, []FileChange{{Path: c.input, Deleted: verb == "Remove"}}
		rest = afterNumberedLines(rest)
	default:
		rest = text
	}
	if c.tool != OtherTool {
		d.add(item{kind: Action, call: c})
		d.atifResult(c, result{})
	}
	d.say(Agent, rest)
}

// cutChecklist splits Forge's list from the words that follow its last item with no break.
func cutChecklist(text string) (list, rest string) {
	end, last := 0, 0
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "[") {
			break
		}
		last, end = end, end+len(line)
	}
	if end == len(text) && !strings.HasSuffix(text, ".") {
		return text, ""
	}
	for i := last + 4; i+1 < end; i++ {
		if text[i-1] != ' ' && text[i] >= 'A' && text[i] <= 'Z' && text[i-1] >= 'a' {
			return text[:i], text[i:]
		}
	}
	return text[:end], text[end:]
}

// afterNumberedLines skips the diff that Forge prints after an edit.
func afterNumberedLines(text string) string {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimLeft(line, "0123456789 ."), "|") && strings.Trim(line, ". \n") != "" {
			break
		}
		text = text[len(line):]
	}
	return text
}
