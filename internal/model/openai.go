package model

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
)

// openAI speaks Chat Completions, as do many other servers.
type openAI struct {
	id         string
	local      bool
	openRouter bool
}

func openOpenAI(id string, env environment) (Model, error) {
	base, err := parseBase("OPENAI_BASE_URL", cmp.Or(env.first("OPENAI_BASE_URL"), "https://api.openai.com/v1"))
	if err != nil {
		return nil, err
	}
	official := base.Hostname() == "api.openai.com"
	gpt := generation(id, "gpt-")
	d := openAI{id: id, local: isLocal(base) && gpt == 0, openRouter: base.Hostname() == "openrouter.ai"}
	features := schemaOutput
	switch {
	case gpt >= 5: // these reason, and refuse a forced tool while they do
		features |= effort | completionLimit
	case d.local:
		features |= forcedTool | effort | zeroTemperature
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
	limit, level := maxOutputTokens, "low"
	if d.local && use.has(effort) {
		limit, level = maxLocalTokens, "none"
	}
	if use.has(completionLimit) {
		body["max_completion_tokens"] = limit
	} else {
		body["max_tokens"] = limit
	}
	if use.has(effort) {
		body["reasoning_effort"] = level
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
				Content   string `json:"content"`
				Refusal   string `json:"refusal"`
				ToolCalls []struct {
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
	r.text = choice.Message.Content
	if calls := choice.Message.ToolCalls; len(calls) > 0 {
		r.call = calls[0].Function.Arguments
	}
	switch {
	case choice.Message.Refusal != "", choice.FinishReason == "content_filter":
		return r, errRefused
	case choice.FinishReason == "length":
		return r, errCutOff
	case choice.FinishReason == "stop", choice.FinishReason == "tool_calls":
		return r, nil
	}
	return r, unknownEnding(choice.FinishReason)
}
