//go:build e2e

package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

type object = map[string]any

// An exchange is one request and the way to answer it.
type exchange struct {
	w       http.ResponseWriter
	id      string
	request object
}

func wireFor(path string) func(exchange, Reply) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropic
	case strings.HasSuffix(path, "/responses"):
		return openAIResponses
	case strings.HasSuffix(path, "/chat/completions"):
		return openAIChat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return func(x exchange, r Reply) { x.event(gemini(r)) }
	case strings.HasSuffix(path, ":generateContent"):
		return func(x exchange, r Reply) { x.whole(gemini(r)) }
	}
	return nil
}

func anthropic(x exchange, r Reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.Text}, "end_turn"
	if r.Tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + x.id, "name": r.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.Input)}, "tool_use"
	}
	message := object{
		"id": "msg_" + x.id, "type": "message", "role": "assistant", "model": x.request["model"],
		"content": []any{}, "stop_reason": nil, "usage": object{"input_tokens": 1000, "output_tokens": 1},
	}
	if x.request["stream"] != true {
		if r.Tool == "" {
			block["text"] = r.Text
		} else {
			block["input"] = r.Input
		}
		message["content"], message["stop_reason"] = []any{block}, stop
		x.whole(message)
		return
	}
	x.event(object{"type": "message_start", "message": message})
	x.event(object{"type": "content_block_start", "index": 0, "content_block": block})
	x.event(object{"type": "content_block_delta", "index": 0, "delta": delta})
	x.event(object{"type": "content_block_stop", "index": 0})
	x.event(object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 20}})
	x.event(object{"type": "message_stop"})
}

func openAIResponses(x exchange, r Reply) {
	item := object{
		"type": "message", "role": "assistant", "id": "msg_" + x.id, "phase": "final_answer",
		"content": []any{object{"type": "output_text", "text": r.Text}},
	}
	if r.Tool != "" {
		item = object{"type": "custom_tool_call", "call_id": "call_" + x.id, "name": r.Tool, "input": r.Input}
	}
	x.event(object{"type": "response.created", "response": object{"id": "resp_" + x.id}})
	x.event(object{"type": "response.output_item.done", "item": item})
	x.event(object{"type": "response.completed", "response": object{
		"id": "resp_" + x.id, "usage": object{"input_tokens": 1000, "output_tokens": 20, "total_tokens": 1020},
	}})
}

func openAIChat(x exchange, r Reply) {
	message, finish := object{"role": "assistant", "content": r.Text}, "stop"
	if r.Tool != "" {
		finish = "tool_calls"
		message["tool_calls"] = []any{object{
			"index": 0, "id": "call_" + x.id, "type": "function",
			"function": object{"name": r.Tool, "arguments": encode(r.Input)},
		}}
	}
	completion := func(kind string, choice object) object {
		choice["index"] = 0
		return object{
			"id": "chatcmpl-" + x.id, "object": kind, "created": 1, "model": x.request["model"], "choices": []any{choice},
			"usage": object{"prompt_tokens": 1000, "completion_tokens": 20, "total_tokens": 1020},
		}
	}
	if x.request["stream"] != true {
		x.whole(completion("chat.completion", object{"message": message, "finish_reason": finish}))
		return
	}
	x.event(completion("chat.completion.chunk", object{"delta": message, "finish_reason": nil}))
	x.event(completion("chat.completion.chunk", object{"delta": object{}, "finish_reason": finish}))
	fmt.Fprint(x.w, "data: [DONE]\n\n")
}

func gemini(r Reply) object {
	part := object{"text": r.Text}
	if r.Tool != "" {
		part = object{"functionCall": object{"name": r.Tool, "args": r.Input}}
	}
	return object{
		"candidates":    []any{object{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []any{part}}}},
		"usageMetadata": object{"promptTokenCount": 1000, "candidatesTokenCount": 20, "totalTokenCount": 1020},
	}
}

func (x exchange) event(data object) {
	x.w.Header().Set("Content-Type", "text/event-stream")
	if kind, ok := data["type"]; ok {
		fmt.Fprintf(x.w, "event: %s\n", kind)
	}
	fmt.Fprintf(x.w, "data: %s\n\n", encode(data))
}

func (x exchange) whole(data object) {
	x.w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(x.w, encode(data))
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // a mistake in the script
	}
	return string(data)
}
