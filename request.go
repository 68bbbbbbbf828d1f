package doneyet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A Request is a conversation at the moment its agent stopped. Only Messages is
// required. Its JSON is the request object that the command and the service take.
type Request struct {
	Messages []Message `json:"messages"`
	// Todos is the agent's list as it stands, if it keeps one.
	Todos []Todo `json:"todos,omitempty"`
	// StopReason is the provider's own value, such as "end_turn" or "length",
	// or one of "interrupted", "error", "usage_limit" and "refusal".
	StopReason string `json:"stop_reason,omitempty"`
	// Iteration counts the agent's turns on this request.
	Iteration int `json:"iteration,omitzero"`
	// Verification is the result of a check that the caller has run itself.
	Verification *Verification `json:"verification,omitempty"`
	// CapabilityPolicy keeps the agent from being sent to do what it cannot.
	CapabilityPolicy CapabilityPolicy `json:"capability_policy,omitzero"`
	// ToolRoles is as in [Judge], and outranks the Judge's for the tools that it names.
	ToolRoles map[string]string `json:"tool_roles,omitempty"`
}

// A Message is one message of a conversation, in the manner of OpenAI's chat API.
type Message struct {
	// Role is "system", "developer", "user", "assistant" or "tool".
	Role    string `json:"role"`
	Content string `json:"content"`

	// Reasoning and ToolCalls belong to an assistant's message.
	Reasoning string     `json:"reasoning_content,omitempty"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`

	// ToolCallID and IsError belong to a tool's result.
	ToolCallID string `json:"tool_call_id,omitempty"`
	IsError    bool   `json:"is_error,omitzero"`
}

// A ToolCall is an assistant's use of a tool.
type ToolCall struct {
	ID string `json:"id"`
	// Type means nothing to the judge. It lets a provider's message go back whole.
	Type     string   `json:"type,omitempty"`
	Function Function `json:"function"`
}

// A Function is the tool that was called, and with what. The judge knows tools
// by their usual names, such as "bash" with a "command" and "write_file" with a
// "path", and assumes that an unknown one may have had any effect.
type Function struct {
	Name string `json:"name"`
	// Arguments is a JSON object.
	Arguments string `json:"arguments"`
}

// A Todo is one item of the agent's list.
type Todo struct {
	Content string `json:"content"`
	// Status is "pending", "in_progress", "completed" or "cancelled".
	Status string `json:"status"`
}

// A CapabilityPolicy is what the agent's host has switched off.
type CapabilityPolicy struct {
	// Disabled lists tool families: "shell", "write" and "network".
	Disabled []string `json:"disabled"`
}

// read goes by way of JSON, so that a Request means just what its JSON means to
// the command and the service. Message n is on line n.
func (r Request) read(ctx context.Context, o transcript.Options) (*transcript.Conversation, error) {
	if len(r.Messages) == 0 {
		return nil, errors.New("the request has no messages")
	}
	lenient := jsontext.AllowInvalidUTF8(true)
	data := []byte(`{"messages":[`)
	for i, m := range r.Messages {
		switch strings.ToLower(m.Role) {
		case "system", "developer", "user", "assistant", "tool":
		default:
			return nil, fmt.Errorf("message %d has the role %q: want system, developer, user, assistant or tool", i+1, m.Role)
		}
		encoded, err := json.Marshal(&m, lenient)
		if err != nil {
			return nil, fmt.Errorf("encode message %d: %w", i+1, err)
		}
		if i > 0 {
			data = append(data, ",\n"...)
		}
		data = append(data, encoded...)
	}
	r.Messages = nil
	rest, err := json.Marshal(&r, lenient)
	if err != nil {
		return nil, fmt.Errorf("encode request: %w", err)
	}
	return transcript.Parse(ctx, append(data, rest[len(`{"messages":[`):]...), o)
}
