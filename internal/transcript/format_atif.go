package transcript

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

func isATIF(step Value) bool {
	source := step.Get("source")
	return (source.Is("system") || source.Is("user") || source.Is("agent")) && step.Any("step_id", "message", "tool_calls").Exists()
}

func decodeATIFHeader(d *Decoder, root Value) error {
	d.About(root.Get("session_id"), root.Get("agent").Get("model_name"), root.Get("agent").Get("extra").Get("cwd"))
	return nil
}

func decodeATIF(d *Decoder, step Value) {
	extra, message := step.Get("extra"), step.Get("message")
	d.Record.Side = extra.Get("is_sidechain").True()
	switch source := step.Get("source").Word(); {
	case source == "system":
		d.System(TextOf(message, WholeLimit))
	case source == "user":
		d.User(TextOf(message, WholeLimit))
	case source != "agent":
		d.Unknown()
	case extra.Get("openclaw_role").Is("toolResult"):
		content := step.Get("observation").Get("results").First().Get("content").Or(message)
		r := d.result(KeyOf(extra.Get("tool_call_id")), content)
		r.Flag(extra.Any("is_error", "isError"))
		r.Exited(extra.Get("exec_exit_code"))
	default:
		d.atifAgent(step, strings.TrimSpace(TextOf(message, ReplyLimit)))
	}
}

func (d *Decoder) atifAgent(step Value, text string) {
	calls := step.Get("tool_calls")
	d.Say(Thinking, step.Get("reasoning_content").Text(TextLimit))
	switch {
	case calls.Len() > 0 && isFiller(text):
	case d.root.Get("agent").Get("name").Is("forge"):
		d.forgeMessage(text)
	default:
		d.AgentText(text)
	}
	if d.Record.Has(Agent) && calls.Len() == 0 {
		d.About(d.root.Get("session_id"), step.Get("model_name").Or(d.root.Get("agent").Get("model_name")), Value{})
	}
	d.atifCalls(step)

	extra := step.Get("extra")
	tokens, counted := step.Get("metrics").Get("prompt_tokens").Int()
	if reason := extra.Get("stop_reason"); reason.Is("stop") && counted && tokens == 0 {
		d.End(CutOff, "the reply broke off") // which OpenClaw logs as a normal stop
	} else {
		d.StopReason(reason)
	}
}

// isFiller recognises the message that a converter makes up for a step with only a call.
func isFiller(text string) bool {
	return strings.HasPrefix(text, "Executed") && len(strings.Fields(text)) <= 4 || scan.HasAnyPrefix(text, "Using tool:", "Execute [")
}

// atifCalls pairs a step's calls with its results: by id, else in order, else one result for all.
func (d *Decoder) atifCalls(step Value) {
	calls := slices.Collect(step.Get("tool_calls").Elements())
	results := slices.Collect(step.Get("observation").Get("results").Elements())
	byID := map[Key]Value{}
	for _, r := range results {
		if id := KeyOf(r.Get("source_call_id")); id != 0 {
			byID[id] = r
		}
	}
	var shared *Result
	for i, c := range calls {
		id := KeyOf(c.Get("tool_call_id"))
		made := d.FunctionCall(id, c)
		var r *Result
		switch own, ok := byID[id]; {
		case ok:
			r = atifResultOf(own)
		case len(results) == 1 && len(byID) == 0 || len(results) == 1 && made.keystrokes:
			if shared == nil {
				shared = atifResultOf(results[0])
			}
			r = shared
		case i < len(results) && len(byID) == 0:
			r = atifResultOf(results[i])
		default:
			continue
		}
		if len(calls) == 1 {
			r.Exited(step.Get("extra").Get("tool_metadata").Get("exit_code"))
			r.Flag(step.Get("extra").Get("tool_result_is_error"))
		}
		d.atifResult(made, *r)
	}
}

func atifResultOf(result Value) *Result {
	r := resultOf(result.Get("content"))
	r.judgedIn(result.Get("extra"))
	// Terminus asks this below the screen, where it would hide how the last command ended.
	r.Text, _, _ = strings.Cut(r.Text, "\nAre you sure you want to mark the task as complete?")
	return r
}

func (d *Decoder) atifResult(c *Use, r Result) {
	if c.Tool == Finish || strings.Contains(c.Command, SubmitCommand) && r.exit == -1 {
		r = Result{Text: r.Text, wrapped: r.wrapped} // the harness stops the command that submits
	}
	if !r.Coded && !c.keystrokes && strings.Contains(r.Text, "\n[error]") {
		r.Host = Failed
	}
	d.Add(Item{Result: &r, Apply: func(b *Builder, it *Item) { b.Settle(b.Last, it.Result) }})
}

// forgeMessage reads a step that was rebuilt from Forge's terminal, where all
// but shell commands are plain text and the agent's words may follow unmarked.
func (d *Decoder) forgeMessage(text string) {
	line, rest, _ := strings.Cut(text, "\n")
	verb, object, _ := strings.Cut(line, " ")
	c := &Use{Name: verb, Input: Own(object, LabelLimit)}
	oneWord := object != "" && !strings.Contains(object, " ")
	switch {
	case (verb == "Initialize" || verb == "Finished") && oneWord:
	case line == "Update Todos":
		var list string
		list, rest = cutChecklist(rest)
		c.Tool, c.Todos = TodoTool, &TodoEdit{Mode: ReplaceTodos, Items: checklist(list)}
	case verb == "Read" && oneWord:
		path, _, _ := strings.Cut(c.Input, ":")
		c.Tool, c.path = Look, path
	case strings.HasPrefix(line, "Search for '"):
		c.Tool = Look
	case (verb == "Create" || verb == "Overwrite" || verb == "Replace" || verb == "Remove") && oneWord:
		c.Tool, c.Changes = Edit, []FileChange{{Path: c.Input, Deleted: verb == "Remove"}}
		rest = afterNumberedLines(rest)
	default:
		rest = text
	}
	if c.Tool != OtherTool {
		d.Add(Item{Kind: Action, Call: c})
		d.atifResult(c, Result{})
	}
	d.Say(Agent, rest)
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
