package transcript

import (
	"errors"
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// This file reads message lists: OpenAI's chat messages and Responses items,
// Anthropic's content blocks, and the variations that frameworks make on them.

func isMessage(v Value) bool {
	if v.Get("role").IsString() {
		return hasBody(v) || v.Get("content").Raw() != nil
	}
	switch v.Get("type").Word() {
	case "function_call", "function_call_output", "custom_tool_call", "local_shell_call":
		return true
	case "human", "ai":
		return v.Get("content").Or(v.Get("data").Get("content")).Exists()
	}
	return false
}

func hasBody(message Value) bool {
	return message.Any("content", "tool_calls", "function_call", "parts", "refusal").Exists()
}

// vetMessage refuses a message whose words or calls would be lost in silence.
func vetMessage(v Value) error {
	switch calls := v.Get("tool_calls"); {
	case !v.Get("role").IsString():
	case calls.Exists() && !calls.IsArray():
		return errors.New(`a message's "tool_calls" must be a list`)
	case !hasBody(v) && v.Any("text", "message", "value").IsString():
		return errors.New(`a message's text must be in "content"`)
	}
	return nil
}

// notAMessage says why a record in a list was skipped.
func notAMessage(v Value) error {
	if role := v.Get("role"); role.IsString() && isMessage(v) {
		return fmt.Errorf("a message has the unknown role %q: want system, developer, user, assistant or tool", role.Text(40))
	} else if source := v.Get("source"); source.IsString() {
		return fmt.Errorf("a step has the unknown source %q: want system, user or agent", source.Text(40))
	}
	return errors.New(`a message must be an object with "role" and "content"`)
}

func decodeMessage(d *Decoder, v Value) {
	role := v.Get("role")
	if !role.IsString() {
		if d.ResponseItem(v) {
			return
		}
		if role = v.Get("type"); v.Get("data").IsObject() {
			v = v.Get("data")
		}
	}
	content := v.Any("content", "parts")
	switch role.Word() {
	case "user", "human":
		d.UserContent(content)
	case "assistant", "ai", "model", "agent", "bot", "chatbot":
		d.assistantMessage(v, content)
	case "system", "developer":
		d.System(TextOf(content, WholeLimit))
	case "tool", "function", "toolresult", "ipython":
		d.toolMessage(v, content)
	default:
		d.Unknown()
	}
}

func (d *Decoder) assistantMessage(v, content Value) {
	d.Say(Thinking, TextOf(v.Any("reasoning_content", "reasoning", "thinking"), TextLimit))
	d.AgentContent(content)
	for c := range v.Get("tool_calls").Elements() {
		d.FunctionCall(KeyOf(c.Get("id")), c.Any("function", "custom").Or(c))
	}
	if c := v.Get("function_call"); c.IsObject() {
		d.FunctionCall(0, c)
	}
	if refusal := v.Get("refusal").Text(LabelLimit); refusal != "" {
		d.Say(Agent, refusal)
		d.End(Refused, refusal)
	}
	if v.Get("status").Is("incomplete") {
		d.End(CutOff, "incomplete")
	}
	d.StopReason(stopReasonOf(v))
}

func stopReasonOf(v Value) Value { return v.Any("stop_reason", "finish_reason", "stopReason") }

func (d *Decoder) StopReason(reason Value) {
	if reason.Exists() {
		d.End(EndingOf(reason), reason.Word())
	}
}

func (d *Decoder) FunctionCall(id Key, c Value) *Use {
	return d.Call(id, c.Any("name", "toolName", "function_name", "tool_name").Text(LabelLimit), c.Any("arguments", "input", "args"))
}

func (d *Decoder) toolMessage(v, content Value) {
	if isToolResult(content.First().Get("type").Word()) {
		d.UserContent(content)
		return
	}
	r := d.result(KeyOf(v.Any("tool_call_id", "toolCallId", "tool_use_id", "call_id")), content)
	r.Flag(v.Any("is_error", "isError"))
	if v.Get("status").Is("error") {
		r.Host = Failed
	}
	r.Exited(v.Get("exit_code"))
}

func isToolResult(kind string) bool {
	return strings.HasSuffix(kind, "tool_result") || kind == "tool-result"
}

// UserContent reads the content of a user-role message. Words beside a tool's
// result reached the agent in mid-turn.
func (d *Decoder) UserContent(content Value) {
	if !content.IsArray() {
		d.User(TextOf(content, WholeLimit))
		return
	}
	afterResult := false
	for block := range content.Elements() {
		switch {
		case isToolResult(block.Get("type").Word()):
			d.resultBlock(block)
			afterResult = true
		case block.Get("functionResponse").Exists():
			response := block.Get("functionResponse")
			body := response.Get("response")
			if body.Get("output").IsString() && !body.Any("exit_code", "exitCode").Exists() {
				body = body.Get("output")
			}
			d.result(KeyOf(response.Get("id")), body)
		case afterResult:
			d.MidTurn(TextOf(block, WholeLimit))
		default:
			d.User(TextOf(block, WholeLimit))
		}
	}
	d.JoinPrompts()
}

func (d *Decoder) resultBlock(block Value) {
	output := block.Get("output")
	r := d.result(KeyOf(block.Any("tool_use_id", "toolCallId")), block.Any("content", "result").Or(output.Get("value")).Or(output))
	r.Flag(block.Any("is_error", "isError"))
}

// JoinPrompts makes one event of the parts of one message that the user wrote.
func (d *Decoder) JoinPrompts() {
	first, kept := -1, d.Record.Items[:0]
	var rest []string
	for _, it := range d.Record.Items {
		switch {
		case it.Kind != User || it.Command != "":
		case first < 0:
			first = len(kept)
		default:
			rest = append(rest, it.Text)
			continue
		}
		kept = append(kept, it)
	}
	if d.Record.Items = kept; len(rest) > 0 {
		kept[first].Text = Own(kept[first].Text+"\n"+strings.Join(rest, "\n"), PromptLimit)
	}
}

// AgentContent reads the content of an assistant's message.
func (d *Decoder) AgentContent(content Value) {
	if !content.IsArray() {
		d.AgentText(TextOf(content, ReplyLimit))
		return
	}
	// Providers split one text at each citation.
	var said []string
	flush := func() {
		d.AgentText(strings.Join(said, "\n"))
		said = said[:0]
	}
	for block := range content.Elements() {
		kind := block.Get("type").Word()
		if text := PartText(block); text.IsString() && kind != "reasoning" && kind != "thinking" && !block.Get("thought").True() {
			said = append(said, text.Text(ReplyLimit))
			continue
		}
		flush()
		d.AgentBlock(kind, block)
	}
	flush()
}

func (d *Decoder) AgentBlock(kind string, block Value) {
	switch {
	case kind == "thinking", kind == "reasoning", block.Get("thought").True():
		d.Say(Thinking, block.Any("thinking", "text").Text(TextLimit))
	case strings.HasSuffix(kind, "tool_use"), kind == "toolcall", kind == "tool-call", kind == "tool_call":
		d.FunctionCall(KeyOf(block.Any("id", "toolCallId")), block)
	case isToolResult(kind):
		d.resultBlock(block)
	case kind == "refusal":
		d.Say(Agent, block.Get("refusal").Text(ReplyLimit))
		d.End(Refused, block.Get("refusal").Text(LabelLimit))
	case block.Get("functionCall").Exists():
		d.FunctionCall(KeyOf(block.Get("functionCall").Get("id")), block.Get("functionCall"))
	}
}

// AgentText separates the reasoning that some models write into their reply.
func (d *Decoder) AgentText(text string) {
	text = strings.TrimSpace(text)
	if tag := scan.LeadingTag(text); tag == "think" || tag == "thinking" {
		if thought, reply, ok := strings.Cut(text, "</"+tag+">"); ok {
			d.Say(Thinking, strings.TrimPrefix(thought, "<"+tag+">"))
			text = reply
		}
	}
	d.Say(Agent, text)
}

// ResponseItem reads an item of OpenAI's Responses API other than a message,
// and reports whether it was one.
func (d *Decoder) ResponseItem(v Value) bool {
	id := KeyOf(v.Any("call_id", "id"))
	switch kind := v.Get("type").Word(); kind {
	case "reasoning":
		d.Say(Thinking, TextOf(v.Get("summary"), TextLimit)+"\n"+TextOf(v.Get("content"), TextLimit))
	case "function_call", "custom_tool_call":
		d.FunctionCall(id, v)
	case "local_shell_call", "shell_call":
		d.Call(id, "shell", v.Get("action"))
	case "apply_patch_call":
		d.Call(id, "apply_patch", v)
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output", "apply_patch_call_output":
		if r := d.result(id, v.Get("output")); v.Get("status").Is("failed") {
			r.Host = Failed
		}
	case "shell_call_output":
		output := v.Get("output")
		for last := range output.Elements() {
			output = last
		}
		d.result(id, output)
	case "web_search_call", "file_search_call", "tool_search_call":
		d.Call(id, strings.TrimSuffix(kind, "_call"), v.Any("action", "queries", "arguments"))
		d.result(id, Value{})
	case "mcp_call":
		d.FunctionCall(id, v)
		if r := d.result(id, v.Any("error", "output")); v.Get("error").Exists() {
			r.Host = Failed
		}
	case "compaction":
		d.Say(Summary, "")
	default:
		return false
	}
	return true
}
