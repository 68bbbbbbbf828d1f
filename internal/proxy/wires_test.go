package proxy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// This file plays both ends of each wire format, with none of the proxy's own code.

// A turn is one reply, as the model gives it or as the client understands it.
type turn struct {
	Thinking, Signature string
	Text                string
	Calls               []call
	// CutOff ends it at the token limit.
	CutOff        bool
	Input, Output int
}

type call struct{ ID, Name, Arguments string }

type dialect struct {
	path    string
	streams bool
}

var (
	chatWhole, chatStream         = dialect{"/v1/chat/completions", false}, dialect{"/v1/chat/completions", true}
	messagesWhole, messagesStream = dialect{"/v1/messages", false}, dialect{"/v1/messages", true}
)

func each(t *testing.T, test func(*rig), dialects ...dialect) {
	if dialects == nil {
		dialects = []dialect{chatWhole, chatStream, messagesWhole, messagesStream}
	}
	for _, d := range dialects {
		t.Run(fmt.Sprintf("%s stream=%t", strings.TrimPrefix(d.path, "/v1/"), d.streams), func(t *testing.T) { test(newRig(t, d)) })
	}
}

func (d dialect) isChat() bool { return d.path == chatWhole.path }

func marshal(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func halves(s string) []string {
	runes := []rune(s)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func (d dialect) reason(r turn) string {
	reasons := []string{"end_turn", "tool_use", "max_tokens"}
	if d.isChat() {
		reasons = []string{"stop", "tool_calls", "length"}
	}
	if r.CutOff {
		return reasons[2]
	}
	return reasons[min(1, len(r.Calls))]
}

// message is r as a client puts it into its history.
func (d dialect) message(r turn) members {
	if d.isChat() {
		m, calls := members{"role": "assistant", "content": r.Text}, []members(nil)
		for _, c := range r.Calls {
			calls = append(calls, members{"id": c.ID, "type": "function", "function": members{"name": c.Name, "arguments": c.Arguments}})
			m["tool_calls"] = calls
		}
		if r.Thinking != "" {
			m["reasoning_content"] = r.Thinking
		}
		if r.Signature != "" {
			m["reasoning_details"] = []members{{"type": "reasoning.text", "signature": r.Signature}}
		}
		return m
	}
	blocks := []members{}
	if r.Thinking != "" {
		blocks = append(blocks, members{"type": "thinking", "thinking": r.Thinking, "signature": r.Signature})
	}
	if r.Text != "" {
		blocks = append(blocks, members{"type": "text", "text": r.Text})
	}
	for _, c := range r.Calls {
		blocks = append(blocks, members{"type": "tool_use", "id": c.ID, "name": c.Name, "input": json.RawMessage(c.Arguments)})
	}
	return members{"role": "assistant", "content": blocks}
}

func (d dialect) result(c call, output string) members {
	if d.isChat() {
		return members{"role": "tool", "tool_call_id": c.ID, "content": output}
	}
	return members{"role": "user", "content": []members{{"type": "tool_result", "tool_use_id": c.ID, "content": output}}}
}

// pieces are r's events, or its one body.
func (d dialect) pieces(r turn, id string) []string {
	if d.isChat() {
		return d.chatPieces(r, id)
	}
	return d.messagesPieces(r, id)
}

func (d dialect) chatPieces(r turn, id string) (events []string) {
	usage := members{"prompt_tokens": r.Input, "completion_tokens": r.Output, "total_tokens": r.Input + r.Output}
	if !d.streams {
		return []string{marshal(members{"id": id, "usage": usage, "choices": []members{{"index": 0, "message": d.message(r), "finish_reason": d.reason(r)}}})}
	}
	add := func(delta members, reason any) {
		events = append(events, "data: "+marshal(members{"id": id, "choices": []members{{"index": 0, "delta": delta, "finish_reason": reason}}})+"\n\n")
	}
	add(d.message(turn{Thinking: r.Thinking, Signature: r.Signature}), nil)
	for _, half := range halves(r.Text) {
		add(members{"content": half}, nil)
	}
	for i, c := range r.Calls {
		add(members{"tool_calls": []members{{"index": i, "id": c.ID, "type": "function", "function": members{"name": c.Name, "arguments": ""}}}}, nil)
		for _, half := range halves(c.Arguments) {
			add(members{"tool_calls": []members{{"index": i, "function": members{"arguments": half}}}}, nil)
		}
	}
	add(members{}, d.reason(r))
	return append(events, "data: "+marshal(members{"id": id, "choices": []any{}, "usage": usage})+"\n\n", "data: [DONE]\n\n")
}

func (d dialect) messagesPieces(r turn, id string) (events []string) {
	m := d.message(r)
	m["id"], m["type"], m["stop_reason"], m["usage"] = id, "message", d.reason(r), members{"input_tokens": r.Input, "output_tokens": r.Output}
	if !d.streams {
		return []string{marshal(m)}
	}
	add := func(kind string, data members) {
		data["type"] = kind
		events = append(events, "event: "+kind+"\ndata: "+marshal(data)+"\n\n")
	}
	add("message_start", members{"message": members{"id": id, "content": []any{}, "stop_reason": nil, "usage": members{"input_tokens": r.Input, "output_tokens": 1}}})
	for i, block := range m["content"].([]members) {
		var deltas []members
		for _, field := range []string{"thinking", "signature", "text", "input"} {
			switch whole := block[field].(type) {
			case string:
				block[field] = ""
				for _, half := range halves(whole) {
					deltas = append(deltas, members{"type": field + "_delta", field: half})
				}
			case json.RawMessage:
				block[field] = members{}
				for _, half := range halves(string(whole)) {
					deltas = append(deltas, members{"type": "input_json_delta", "partial_json": half})
				}
			}
		}
		add("content_block_start", members{"index": i, "content_block": block})
		for _, delta := range deltas {
			add("content_block_delta", members{"index": i, "delta": delta})
		}
		add("content_block_stop", members{"index": i})
	}
	add("message_delta", members{"delta": members{"stop_reason": d.reason(r)}, "usage": members{"output_tokens": r.Output}})
	add("message_stop", members{})
	return events
}

// A piece has the members of any body, event, message or block.
type piece struct {
	ID, Type, Name, Text, Thinking, Signature, Arguments string
	Index                                                int
	Input, Content                                       json.RawMessage
	Choices                                              []piece
	Message, Delta, Function                             *piece
	Usage                                                map[string]int
	Block                                                *piece  `json:"content_block"`
	ToolCalls                                            []piece `json:"tool_calls"`
	Reasoning                                            string  `json:"reasoning_content"`
	PartialJSON                                          string  `json:"partial_json"`
	FinishReason                                         string  `json:"finish_reason"`
	StopReason                                           string  `json:"stop_reason"`
}

// A client assembles a reply, and fails the test at anything ill-formed.
type client struct {
	*testing.T
	turn
	id, reason string
	blocks     int
	open       map[int]bool
	over       bool
}

func (d dialect) assemble(t *testing.T, body string) turn {
	t.Helper()
	c := &client{T: t, open: map[int]bool{}}
	if !d.streams {
		body = "data: " + body
	}
	for line := range strings.Lines(body) {
		data, ok := strings.CutPrefix(strings.TrimSpace(line), "data: ")
		if !ok {
			continue
		}
		c.must(!c.over, "nothing follows the last event")
		if c.over = data == "[DONE]"; c.over {
			continue
		}
		var p piece
		c.must(json.Unmarshal([]byte(data), &p) == nil, "it is JSON: "+data)
		if d.isChat() {
			c.chat(p)
		} else {
			c.messages(p)
		}
	}
	c.must(c.over == d.streams && len(c.open) == 0, "it is complete:\n"+body)
	c.CutOff = c.reason == d.reason(turn{CutOff: true})
	c.must(c.reason == d.reason(c.turn), "its reason fits: "+c.reason)
	return c.turn
}

func (c *client) must(holds bool, rule string) {
	c.Helper()
	if !holds {
		c.Fatalf("the reply breaks the rule that %s", rule)
	}
}

func (c *client) chat(p piece) {
	c.id = cmp.Or(c.id, p.ID)
	c.must(p.ID == c.id, "it has one id")
	if p.Usage != nil {
		c.must(c.Input == 0, "its usage comes once")
		c.Input, c.Output = p.Usage["prompt_tokens"], p.Usage["completion_tokens"]
		c.must(p.Usage["total_tokens"] == c.Input+c.Output, "its usage adds up")
	}
	for _, choice := range p.Choices {
		c.must(c.reason == "", "it ends once")
		c.reason = choice.FinishReason
		m, text := cmp.Or(choice.Delta, choice.Message), ""
		_ = json.Unmarshal(m.Content, &text)
		c.Text, c.Thinking = c.Text+text, c.Thinking+m.Reasoning
		for _, tc := range m.ToolCalls {
			if tc.ID != "" {
				c.must(choice.Delta == nil || tc.Index == len(c.Calls), "calls are numbered from 0")
				c.Calls = append(c.Calls, call{ID: tc.ID, Name: tc.Function.Name})
			}
			c.Calls[len(c.Calls)-1].Arguments += tc.Function.Arguments
		}
	}
}

func (c *client) messages(p piece) {
	switch p.Type {
	case "message", "message_start":
		c.must(c.id == "", "it starts once")
		m := cmp.Or(p.Message, &p)
		c.id, c.reason, c.Input, c.Output = m.ID, m.StopReason, m.Usage["input_tokens"], m.Usage["output_tokens"]
		var blocks []piece
		c.must(json.Unmarshal(m.Content, &blocks) == nil, "its content is a list")
		for _, block := range blocks {
			c.block(block, string(block.Input))
		}
	case "content_block_start":
		c.must(p.Index == c.blocks, "blocks are numbered without gaps")
		c.open[p.Index] = true
		c.block(*p.Block, "")
	case "content_block_delta":
		c.must(c.open[p.Index], "a delta is for an open block")
		c.Text, c.Thinking, c.Signature = c.Text+p.Delta.Text, c.Thinking+p.Delta.Thinking, c.Signature+p.Delta.Signature
		if p.Delta.PartialJSON != "" {
			c.Calls[len(c.Calls)-1].Arguments += p.Delta.PartialJSON
		}
	case "content_block_stop":
		c.must(c.open[p.Index], "a block stops once")
		delete(c.open, p.Index)
	case "message_delta":
		c.must(c.reason == "", "it ends once")
		c.reason, c.Input, c.Output = p.Delta.StopReason, cmp.Or(p.Usage["input_tokens"], c.Input), p.Usage["output_tokens"]
	case "message_stop":
		c.over = true
	}
}

func (c *client) block(b piece, arguments string) {
	c.must(b.Type != "thinking" || c.blocks == 0, "thinking comes first")
	c.blocks++
	c.Text, c.Thinking, c.Signature = c.Text+b.Text, c.Thinking+b.Thinking, c.Signature+b.Signature
	if b.Type == "tool_use" {
		c.Calls = append(c.Calls, call{b.ID, b.Name, arguments})
	}
}
