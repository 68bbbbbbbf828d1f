package model

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// openAI speaks Chat Completions, as do many other servers.
type openAI struct {
	id         string
	openRouter bool
}

func openOpenAI(id string, env environment) (Model, error) {
	base, err := parseBase("OPENAI_BASE_URL", cmp.Or(env.first("OPENAI_BASE_URL"), "https://api.openai.com/v1"))
	if err != nil {
		return nil, err
	}
	official := base.Hostname() == "api.openai.com"
	gpt := generation(id, "gpt-")
	d := openAI{id: id, openRouter: base.Hostname() == "openrouter.ai"}
	features := schemaOutput | olderLimit
	switch {
	case gpt >= 5: // these reason, and refuse a forced tool while they do
		features |= effort | completionLimit
	case isLocal(base) && gpt == 0:
		features |= forcedTool | noThinking | zeroTemperature
	default:
		features |= forcedTool
	}
	if official {
		features |= completionLimit
	}
	if official && gpt >= 6 { // writing the cache costs extra, and a stop is seen once
		features |= noCacheWrites
	}
	a := newAPI("openai", d, base.JoinPath("chat/completions"), features)
	a.keyVariable = "OPENAI_API_KEY"
	if d.openRouter && env.first("OPENROUTER_API_KEY") != "" {
		a.keyVariable = "OPENROUTER_API_KEY"
	}
	a.needsKey = official && env.first(a.keyVariable) == ""
	a.setSecret("Authorization", "Bearer ", env.first(a.keyVariable))
	a.setSecret("OpenAI-Organization", "", env.first("OPENAI_ORG_ID"))
	a.setSecret("OpenAI-Project", "", env.first("OPENAI_PROJECT_ID"))
	return a, nil
}

func (d openAI) request(q Question, use feature) any {
	body := object{"model": d.id, "messages": chatMessages(q)}
	switch schema := jsontext.Value(q.Schema); {
	case use.has(forcedTool):
		function := object{"name": q.Tool, "description": toolDescription, "parameters": schema, "strict": true}
		body["tools"] = []object{{"type": "function", "function": function}}
		// With one tool this names it, in the only form that llama.cpp reads.
		body["tool_choice"], body["parallel_tool_calls"] = "required", false
	case use.has(schemaOutput):
		format := object{"name": cmp.Or(q.Tool, "answer"), "strict": true, "schema": schema}
		body["response_format"] = object{"type": "json_schema", "json_schema": format}
	}
	limit := maxOutputTokens
	if use.has(noThinking) {
		limit, body["reasoning_effort"] = maxLocalTokens, "none"
	}
	if use.has(completionLimit) || !use.has(olderLimit) {
		body["max_completion_tokens"] = limit
	} else {
		body["max_tokens"] = limit
	}
	if use.has(effort) {
		body["reasoning_effort"] = "low"
	}
	if use.has(zeroTemperature) {
		body["temperature"] = 0
	}
	if use.has(noCacheWrites) {
		body["prompt_cache_options"] = object{"mode": "explicit"}
	}
	if d.openRouter {
		body["provider"] = object{"require_parameters": true}
	}
	return body
}

func (openAI) reply(body []byte) (reply, error) {
	var completion struct {
		Choices []struct {
			Message struct {
				Content          jsontext.Value `json:"content"`
				Reasoning        any            `json:"reasoning"`
				ReasoningContent any            `json:"reasoning_content"`
				Refusal          string         `json:"refusal"`
				ToolCalls        []struct {
					Function struct {
						Arguments string `json:"arguments"`
					} `json:"function"`
				} `json:"tool_calls"`
			} `json:"message"`
			FinishReason string `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		} `json:"usage"`
	}
	if err := decode(body, &completion); err != nil {
		return reply{}, err
	}
	r := reply{input: completion.Usage.Input, output: completion.Usage.Output}
	if len(completion.Choices) == 0 {
		return r, errEmpty
	}
	choice := completion.Choices[0]
	r.text = textIn(choice.Message.Content)
	r.thought = choice.Message.Reasoning != nil || choice.Message.ReasoningContent != nil || strings.HasPrefix(r.text, "<think>")
	if calls := choice.Message.ToolCalls; len(calls) > 0 {
		r.call = calls[0].Function.Arguments
	}
	switch {
	case choice.Message.Refusal != "", choice.FinishReason == "content_filter":
		return r, errRefused
	case choice.FinishReason == "length":
		return r, errCutOff
	case choice.FinishReason == "stop", choice.FinishReason == "eos", choice.FinishReason == "tool_calls":
		return r, nil
	}
	return r, unknownEnding(choice.FinishReason)
}

// textIn reads a message's content: a string, or a list of parts of which only the text is the answer.
func textIn(content jsontext.Value) (answer string) {
	var parts []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	if decode(content, &parts) != nil {
		_ = decode(content, &answer) // anything else is an empty answer
	}
	for _, part := range parts {
		if part.Type == "text" {
			answer += part.Text
		}
	}
	return answer
}
