package proxy

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// messages is Anthropic's Messages API.
type messages struct{}

func (messages) tokens() (input, output string) { return "input_tokens", "output_tokens" }

func (m messages) read(r *reply, data value) {
	index, _ := data.Get("index").Int()
	switch p := r.partAt(index); data.Get("type").Word() {
	case "message":
		m.readMessage(r, data)
	case "message_start":
		m.readMessage(r, data.Get("message"))
	case "content_block_start":
		m.readBlock(r, data.Get("content_block"), index)
	case "content_block_delta":
		if p == nil {
			r.unreadable = true
			return
		}
		delta := data.Get("delta")
		r.text, r.signed = append(r.text, textOf(delta.Get("text"))...), r.signed || hasSignature(delta)
		p.arguments = append(p.arguments, textOf(delta.Get("partial_json"))...)
		p.fields.extend(delta, "type", "partial_json", "citation")
	case "content_block_stop":
		if p != nil {
			p.closed = true
		}
	case "message_delta":
		r.reason = data.Get("delta").Get("stop_reason").Word()
		r.ending.set(data.Get("delta"))
		r.usage.set(data.Get("usage"))
	case "message_stop":
		r.over = true
	}
}

func (m messages) readMessage(r *reply, message value) {
	r.reason = message.Get("stop_reason").Word()
	r.envelope.set(message, "content", "usage")
	r.usage.set(message.Get("usage"))
	for name, member := range r.envelope {
		if slices.Contains([]string{"stop_reason", "stop_sequence", "stop_details"}, name) {
			r.ending[name] = member
		}
	}
	for block := range message.Get("content").Elements() {
		m.readBlock(r, block, len(r.parts))
	}
}

func (messages) readBlock(r *reply, block value, index int) {
	p := r.addPart(index)
	p.fields.set(block)
	p.isCall, p.name = block.Get("type").Is("tool_use"), textOf(block.Get("name"))
	if input := block.Get("input"); input.IsObject() && !isEmpty(input.Raw()) {
		p.arguments = bytes.Clone(input.Raw())
	}
	r.text, r.signed = append(r.text, textOf(block.Get("text"))...), r.signed || hasSignature(block)
}

// blocks are the chosen ones of r's, but for empty text, which the API refuses.
func (messages) blocks(r *reply, chosen func(*part) bool) (blocks []members) {
	for _, p := range r.parts {
		if !chosen(p) || p.is("text") && len(bytes.TrimSpace(r.text)) == 0 || string(p.fields["text"]) == `""` {
			continue
		}
		block := p.fields.with(nil)
		if input := jsontext.Value(p.arguments); input.IsValid(lenient()) {
			block["input"] = input
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func (p *part) is(kind string) bool { return string(p.fields["type"]) == `"`+kind+`"` }

// follows reports whether a block of the last round goes after the joined text.
// Thinking does not, since it belongs at the head of a message.
func (s *splice) follows(p *part) bool {
	return p.isCall || s.last != s.first && !p.is("text") && !p.is("thinking")
}

func (m messages) message(r *reply, words string) members {
	content := m.blocks(r, func(*part) bool { return true })
	if r.isBlank() {
		content = append(content, members{"type": "text", "text": words})
	}
	return members{"role": "assistant", "content": content}
}

func (messages) results(r *reply, text string) []members {
	var results []members
	for _, p := range r.calls() {
		results = append(results, members{"type": "tool_result", "tool_use_id": p.fields["id"], "content": text})
	}
	return []members{{"role": "user", "content": results}}
}

func (m messages) whole(s *splice) []byte {
	content := slices.Concat(
		m.blocks(s.first, func(p *part) bool { return !p.isCall }),
		[]members{{"type": "text", "text": string(s.added)}},
		m.blocks(s.last, s.follows))
	return encode(s.first.envelope.with(s.last.ending.with(members{"content": content, "usage": s.usage(m)})))
}

// say puts all that is added into one block after those that the client has seen.
func (m messages) say(s *splice, text string) (events []byte) {
	if !s.began {
		for _, index := range s.shownOpen {
			events = append(events, m.event("content_block_stop", members{"index": index})...)
		}
		events = append(events, m.event("content_block_start", members{"index": s.shownParts, "content_block": members{"type": "text", "text": ""}})...)
	}
	return append(events, m.event("content_block_delta", members{"index": s.shownParts, "delta": members{"type": "text_delta", "text": text}})...)
}

func (m messages) end(s *splice) []byte {
	index := s.shownParts
	events := [][]byte{m.event("content_block_stop", members{"index": index})}
	for _, p := range s.last.parts {
		if !s.follows(p) {
			continue
		}
		index++
		block := p.fields.with(nil)
		if len(p.arguments) > 0 {
			block["input"] = members{}
		}
		events = append(events, m.event("content_block_start", members{"index": index, "content_block": block}))
		if len(p.arguments) > 0 {
			events = append(events, m.event("content_block_delta", members{"index": index, "delta": members{"type": "input_json_delta", "partial_json": string(p.arguments)}}))
		}
		events = append(events, m.event("content_block_stop", members{"index": index}))
	}
	events = append(events, m.event("message_delta", members{"delta": s.last.ending, "usage": s.usage(m)}), m.event("message_stop", members{}))
	return slices.Concat(events...)
}

func (messages) event(kind string, data members) []byte {
	data["type"] = kind
	return fmt.Appendf(nil, "event: %s\ndata: %s\n\n", kind, encode(data))
}

func (m messages) ping() []byte { return m.event("ping", members{}) }
