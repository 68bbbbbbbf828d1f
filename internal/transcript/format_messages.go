package transcript

import (
	"errors"
	"fmt"
	"strings"
)

// This file reads message lists: OpenAI's chat messages and Responses items,
// Anthropic's content blocks, and the variations that frameworks make on them.

func isMessage(v value) bool {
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

func hasBody(message value) bool {
	return message.Any("content", "tool_calls", "function_call", "parts", "refusal").Exists()
}

// vetMessage refuses a message whose words or calls would be lost in silence.
func vetMessage(v value) error {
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
func notAMessage(v value) error {
	if role := v.Get("role"); role.IsString() && isMessage(v) {
		return fmt.Errorf("a message has the unknown role %q: want system, developer, user, assistant or tool", role.Text(40))
	} else if source := v.Get("source"); source.IsString() {
		return fmt.Errorf("a step has the unknown source %q: want system, user or agent", source.Text(40))
	}
	return errors.New(`a message must be an object with "role" and "content"`)
}

func decodeMessage(d *decoder, v value) {
	role := v.Get("role")
	if !role.IsString() {
		if d.responseItem(v) {
			return
		}
		if role = v.Get("type"); v.Get("data").IsObject() {
			v = v.Get("data")
		}
	}
	content := v.Any("content", "parts")
	switch role.Word() {
	case "user", "human":
		d.userContent(content)
	case "assistant", "ai", "model", "agent", "bot", "chatbot":
		d.assistantMessage(v, content)
	case "system", "developer":
		d.system(textOf(content, wholeLimit))
	case "tool", "function", "toolresult", "ipython":
		d.toolMessage(v, content)
	default:
		d.unknown()
	}
}

func (d *decoder) assistantMessage(v, content value) {
	d.say(Thinking, textOf(v.Any("reasoning_content", "reasoning", "thinking"), textLimit))
	d.agentContent(content)
	for c := range v.Get("tool_calls").Elements() {
		d.functionCall(keyOf(c.Get("id")), c.Any("function", "custom").Or(c))
	}
	if c := v.Get("function_call"); c.IsObject() {
		d.functionCall(0, c)
	}
	if refusal := v.Get("refusal").Text(labelLimit); refusal != "" {
		d.say(Agent, refusal)
		d.end(Refused, refusal)
	}
	if v.Get("status").Is("incomplete") {
		d.end(CutOff, "incomplete")
	}
	d.stopReason(stopReasonOf(v))
}

func stopReasonOf(v value) value { return v.Any("stop_reason", "finish_reason", "stopReason") }

func (d *decoder) stopReason(reason value) {
	if reason.Exists() {
		d.end(endingOf(reason), reason.Word())
	}
}

func (d *decoder) functionCall(id key, c value) *call {
	return d.call(id, c.Any("name", "toolName", "function_name", "tool_name").Text(labelLimit), c.Any("arguments", "input", "args"))
}

func (d *decoder) toolMessage(v, content value) {
	if isToolResult(content.First().Get("type").Word()) {
		d.userContent(content)
		return
	}
	r := d.result(keyOf(v.Any("tool_call_id", "toolCallId", "tool_use_id", "call_id")), content)
	r.flag(v.Any("is_error", "isError"))
	if v.Get("status").Is("error") {
		r.host = Failed
	}
	r.exited(v.Get("exit_code"))
}

func isToolResult(kind string) bool {
	return strings.HasSuffix(kind, "tool_result") || kind == "tool-result"
}

// userContent reads the content of a user-role message. Words beside a tool's
// result reached the agent in mid-turn.
func (d *decoder) userContent(content value) {
	if !content.IsArray() {
		d.user(textOf(content, wholeLimit))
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
			d.result(keyOf(response.Get("id")), body)
		case afterResult:
			d.midTurn(textOf(block, wholeLimit))
		default:
			d.user(textOf(block, wholeLimit))
		}
	}
	d.joinPrompts()
}

func (d *decoder) resultBlock(block value) {
	output := block.Get("output")
	r := d.result(keyOf(block.Any("tool_use_id", "toolCallId")), block.Any("content", "result").Or(output.Get("value")).Or(output))
	r.flag(block.Any("is_error", "isError"))
}

// joinPrompts makes one event of the parts of one message that the user wrote.
func (d *decoder) joinPrompts() {
	first, kept := -1, d.r.items[:0]
	var rest []string
	for _, it := range d.r.items {
		switch {
		case it.kind != User || it.command != "":
		case first < 0:
			first = len(kept)
		default:
			rest = append(rest, it.text)
			continue
		}
		kept = append(kept, it)
	}
	if d.r.items = kept; len(rest) > 0 {
		kept[first].text = own(kept[first].text+"\n"+strings.Join(rest, "\n"), promptLimit)
	}
}

// agentContent reads the content of an assistant's message.
func (d *decoder) agentContent(content value) {
	if !content.IsArray() {
		d.agentText(textOf(content, replyLimit))
		return
	}
	// Providers split one text at each citation.
	var said []string
	flush := func() {
		d.agentText(strings.Join(said, "\n"))
		said = said[:0]
	}
	for block := range content.Elements() {
		kind := block.Get("type").Word()
		if text := partText(block); text.IsString() && kind != "reasoning" && kind != "thinking" && !block.Get("thought").True() {
			said = append(said, text.Text(replyLimit))
			continue
		}
		flush()
		d.agentBlock(kind, block)
	}
	flush()
}

func (d *decoder) agentBlock(kind string, block value) {
	switch {
	case kind == "thinking", kind == "reasoning", block.Get("thought").True():
		d.say(Thinking, block.Any("thinking", "text").Text(textLimit))
	case strings.HasSuffix(kind, "tool_use"), kind == "toolcall", kind == "tool-call", kind == "tool_call":
		d.functionCall(keyOf(block.Any("id", "toolCallId")), block)
	case isToolResult(kind):
		d.resultBlock(block)
	case kind == "refusal":
		d.say(Agent, block.Get("refusal").Text(replyLimit))
		d.end(Refused, block.Get("refusal").Text(labelLimit))
	case block.Get("functionCall").Exists():
		d.functionCall(keyOf(block.Get("functionCall").Get("id")), block.Get("functionCall"))
	}
}

// agentText separates the reasoning that some models write into their reply.
func (d *decoder) agentText(text string) {
	text = strings.TrimSpace(text)
	if tag := leadingTag(text); tag == "think" || tag == "thinking" {
		if thought, reply, ok := strings.Cut(text, "</"+tag+">"); ok {
			d.say(Thinking, strings.TrimPrefix(thought, "<"+tag+">"))
			text = reply
		}
	}
	d.say(Agent, text)
}

// responseItem reads an item of OpenAI's Responses API other than a message,
// and reports whether it was one.
func (d *decoder) responseItem(v value) bool {
	id := keyOf(v.Any("call_id", "id"))
	switch kind := v.Get("type").Word(); kind {
	case "reasoning":
		d.say(Thinking, textOf(v.Get("summary"), textLimit)+"\n"+textOf(v.Get("content"), textLimit))
	case "function_call", "custom_tool_call":
		d.functionCall(id, v)
	case "local_shell_call", "shell_call":
		d.call(id, "shell", v.Get("action"))
	case "apply_patch_call":
		d.call(id, "apply_patch", v)
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output", "apply_patch_call_output":
		if r := d.result(id, v.Get("output")); v.Get("status").Is("failed") {
			r.host = Failed
		}
	case "shell_call_output":
		output := v.Get("output")
		for last := range output.Elements() {
			output = last
		}
		d.result(id, output)
	case "web_search_call", "file_search_call", "tool_search_call":
		d.call(id, strings.TrimSuffix(kind, "_call"), v.Any("action", "queries", "arguments"))
		d.result(id, value{})
	case "mcp_call":
		d.functionCall(id, v)
		if r := d.result(id, v.Any("error", "output")); v.Get("error").Exists() {
			r.host = Failed
		}
	case "compaction":
		d.say(Summary, "")
	default:
		return false
	}
	return true
}
