package proxy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// chat is OpenAI's Chat Completions.
type chat struct{}

func (chat) tokens() (input, output string) { return "prompt_tokens", "completion_tokens" }

func (c chat) read(r *reply, data value) {
	choice := data.Get("choices").First()
	r.usage.set(data.Get("usage"))
	if !choice.Exists() {
		r.usageApart = r.usageApart || data.Get("usage").Exists()
		return
	}
	if len(r.envelope) == 0 {
		r.envelope.set(data, "choices", "usage")
	}
	if reason := choice.Get("finish_reason").Word(); reason != "" {
		r.reason = reason
		r.ending.set(choice, "delta", "message")
	}
	message := choice.Any("delta", "message")
	content := message.Get("content")
	if content.Exists() && !content.IsString() || message.Get("function_call").Exists() || r.reason == "error" {
		r.unreadable = true
	}
	r.text = append(r.text, textOf(content)...)
	r.extras.extend(message, "role", "content", "tool_calls")
	for _, list := range []string{"reasoning_details", "thinking_blocks"} {
		r.signed = r.signed || slices.ContainsFunc(slices.Collect(message.Get(list).Elements()), hasSignature)
	}
	for call := range message.Get("tool_calls").Elements() {
		c.readCall(r, call, choice.Get("delta").Exists())
	}
}

func (chat) readCall(r *reply, call value, isDelta bool) {
	index, _ := call.Get("index").Int()
	p, id, function := r.partAt(index), call.Get("id"), call.Get("function")
	// Some servers give every call the same index, or none.
	if p == nil || !isDelta || textOf(id) != "" && string(p.fields["id"]) != string(id.Raw()) {
		p = r.addPart(index)
	}
	p.isCall, p.name = true, cmp.Or(p.name, textOf(function.Get("name")))
	p.fields.extend(call, "index", "function")
	if arguments := function.Get("arguments"); arguments.IsObject() {
		p.arguments = slices.Clone(arguments.Raw())
	} else {
		p.arguments = append(p.arguments, textOf(arguments)...)
	}
}

// addCalls gives a message r's calls, numbered if it is a stream's delta.
func (chat) addCalls(message members, r *reply, numbered bool) members {
	var calls []members
	for i, p := range r.parts {
		call := p.fields.with(nil)
		if p.name != "" { // a custom tool's call has no function
			call["function"] = members{"name": p.name, "arguments": string(p.arguments)}
		}
		if numbered {
			call["index"] = i
		}
		calls = append(calls, call)
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message
}

func (c chat) message(r *reply, words string) members {
	if !r.isBlank() {
		words = string(r.text)
	}
	return c.addCalls(r.extras.with(members{"role": "assistant", "content": words}), r, false)
}

func (chat) results(r *reply, text string) (results []members) {
	for _, p := range r.parts {
		results = append(results, members{"role": "tool", "tool_call_id": p.fields["id"], "content": text})
	}
	return results
}

func (c chat) whole(s *splice) []byte {
	extras := maps.Clone(s.first.extras)
	maps.Copy(extras, s.last.extras)
	message := c.addCalls(extras.with(members{"role": "assistant", "content": string(s.first.text) + string(s.added)}), s.last, false)
	body := s.first.envelope.with(members{"choices": []members{s.last.ending.with(members{"message": message})}})
	if len(s.first.usage) > 0 {
		body["usage"] = s.usage(c)
	}
	return encode(body)
}

func (c chat) say(s *splice, text string) []byte {
	delta := members{"content": text}
	if !s.roleShown && !s.began {
		delta["role"] = "assistant"
	}
	return c.event(c.chunk(s, delta))
}

func (c chat) end(s *splice) (events []byte) {
	delta := members{}
	if s.last != s.first {
		delta = s.last.extras.with(nil)
	}
	if c.addCalls(delta, s.last, true); len(delta) > 0 {
		events = c.event(c.chunk(s, delta))
	}
	closing := s.first.envelope.with(members{"choices": []members{s.last.ending.with(members{"delta": members{}})}})
	if s.first.usageApart {
		events = append(events, c.event(closing)...)
		closing["choices"] = []members{}
	}
	if len(s.first.usage) > 0 {
		closing["usage"] = s.usage(c)
	}
	return slices.Concat(events, c.event(closing), []byte("data: [DONE]\n\n"))
}

func (chat) chunk(s *splice, delta members) members {
	return s.first.envelope.with(members{"choices": []members{{"index": 0, "delta": delta, "finish_reason": nil}}})
}

func (chat) event(data members) []byte { return fmt.Appendf(nil, "data: %s\n\n", encode(data)) }

func (chat) ping() []byte { return []byte(": doneyet\n\n") }
