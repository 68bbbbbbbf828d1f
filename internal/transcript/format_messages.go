package transcript

import (
	"errors"
	"fmt"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// This file reads the messages of any SDK. What is inside them is in shapes.go.

func isMessage(v Value) bool {
	if v.Get("role").IsString() {
		return hasBody(v) || v.Get("content").Raw() != nil
	}
	if shape, _ := shapeOf(v.Get("type").Word()); shape == callShape || shape == resultShape {
		return v.Any("call_id", "callId").Exists() || v.Get("type").Is("function_call")
	}
	role, message := roleOf(v)
	return scan.HasAnyPrefix(role, "human", "ai", "user", "request", "response") && message.Get("parts").IsArray() ||
		(role == "human" || role == "ai") && message.Get("content").Exists()
}

// roleOf returns a message's role in its SDK's own word, and the message without any wrapping.
func roleOf(v Value) (role string, message Value) {
	switch {
	case v.Get("role").IsString():
		return v.Get("role").Word(), v
	case v.Get("lc").Exists(): // LangChain names the class
		for class := range v.Get("id").Elements() {
			role = strings.TrimSuffix(strings.TrimSuffix(class.Word(), "chunk"), "message")
		}
		return role, v.Get("kwargs")
	case v.Get("data").IsObject():
		return v.Get("type").Word(), v.Get("data")
	case !v.Any("type", "kind").Exists() && v.Get("parts").IsArray(): // Gemini's default
		return "user", v
	}
	return v.Any("type", "kind").Word(), v
}

func hasBody(message Value) bool {
	return message.Any("content", "tool_calls", "toolCalls", "function_call", "parts", "refusal").Exists()
}

// vetMessage refuses a message whose words or calls would be lost in silence.
func vetMessage(v Value) error {
	switch calls := v.Any("tool_calls", "toolCalls"); {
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

func decodeMessage(d *Decoder, record Value) {
	if !record.Get("role").IsString() && d.ResponseItem(record) {
		return
	}
	role, v := roleOf(record)
	content := v.Any("content", "parts")
	if v.Get("parts").Len() > 0 {
		content = v.Get("parts") // beside which "content" is a summary
	}
	switch role {
	case "user", "human":
		d.UserContent(content)
	case "request":
		if d.UserContent(content); d.Record.HasPrompt() {
			d.System(v.Get("instructions").Text(WholeLimit))
		}
	case "assistant", "ai", "model", "agent", "bot", "chatbot", "response":
		d.assistantMessage(v, content)
	case "system", "developer":
		d.System(TextOf(content, WholeLimit))
	case "tool", "function", "toolresult", "ipython":
		d.toolMessage(v, content)
	default:
		d.Unknown()
	}
}

// callsBeside reads the calls that a message has beside its content, where LangChain repeats them.
func (d *Decoder) callsBeside(message Value) {
	inContent := map[Key]bool{}
	for _, it := range d.Record.Items {
		if it.Call != nil && it.ID != 0 {
			inContent[it.ID] = true
		}
	}
	for name, member := range message.Members() {
		switch key := scan.Squash(name.Word()); {
		case !member.IsObject() && member.Len() == 0:
		case key == "toolcalls":
			for c := range member.Elements() {
				if id := KeyOf(c.Get("id")); !inContent[id] {
					d.listedCall(id, c.Any("function", "custom").Or(c))
				}
			}
		case key == "functioncall":
			d.listedCall(0, member)
		case key == "invalidtoolcalls":
			d.End(Malformed, "invalid_tool_calls")
		case key == "toolcallchunks", key == "toolinvocations" && message.Get("parts").Exists(): // copies
		case scan.ContainsAny(key, "tool", "call", "function"):
			d.notUnderstood(name.Word())
		}
	}
}

func (d *Decoder) listedCall(id Key, call Value) {
	if d.FunctionCall(id, call).Name == "" {
		d.notUnderstood("a tool call with no name")
	}
}

func (d *Decoder) assistantMessage(v, content Value) {
	d.Say(Thinking, TextOf(v.Any("reasoning_content", "reasoning", "thinking"), TextLimit))
	d.AgentContent(content)
	d.callsBeside(v)
	if refusal := v.Get("refusal").Text(LabelLimit); refusal != "" {
		d.Say(Agent, refusal)
		d.End(Refused, refusal)
	}
	if v.Get("status").Is("incomplete") {
		d.End(CutOff, "incomplete")
	}
	d.StopReason(stopReasonOf(v).Or(stopReasonOf(v.Get("response_metadata"))))
}

func stopReasonOf(v Value) Value {
	return v.Any("stop_reason", "finish_reason", "stopReason", "finishReason")
}

// StopReason notes a provider's reason for stopping, which may be missing.
func (d *Decoder) StopReason(reason Value) {
	if reason.Exists() {
		d.End(EndingOf(reason), reason.Word())
	}
}

func (d *Decoder) toolMessage(v, content Value) {
	if shape := partOf(content.First()).shape; shape == resultShape || shape == approvedShape || v.Get("parts").Exists() {
		d.UserContent(content)
		return
	}
	d.result(KeyOf(v.Any("tool_call_id", "toolCallId", "tool_use_id", "call_id")), content).judgedIn(v)
}
