package model

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// anthropic speaks the Messages API.
type anthropic struct{ id string }

func openAnthropic(id string, env environment) (Model, error) {
	custom := env.first("ANTHROPIC_BASE_URL")
	base, err := parseBase("ANTHROPIC_BASE_URL", cmp.Or(custom, "https://api.anthropic.com"))
	if err != nil {
		return nil, err
	}
	// From the fifth generation on, models think by default and refuse a forced tool.
	features := schemaOutput | forcedTool
	if generation(id, "claude-") >= 5 {
		features = schemaOutput | effort
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/v1")
	a := newAPI("anthropic", anthropic{id}, base.JoinPath("v1/messages"), features)
	a.header.Set("Anthropic-Version", "2023-06-01")
	a.keyVariable = "ANTHROPIC_API_KEY"
	switch key, token := env.first("ANTHROPIC_API_KEY"), env.first("ANTHROPIC_AUTH_TOKEN"); {
	case key != "":
		a.setSecret("X-Api-Key", "", key)
	case token != "":
		a.keyVariable = "ANTHROPIC_AUTH_TOKEN"
		a.setSecret("Authorization", "Bearer ", token)
	default:
		a.needsKey = custom == ""
	}
	for line := range strings.Lines(env("ANTHROPIC_CUSTOM_HEADERS")) {
		name, value, _ := strings.Cut(line, ":")
		a.setSecret(strings.TrimSpace(name), "", strings.TrimSpace(value))
	}
	return a, nil
}

func (d anthropic) request(q Question, use feature) any {
	body := object{
		"model":      d.id,
		"max_tokens": maxOutputTokens,
		"system":     []object{{"type": "text", "text": q.System, "cache_control": object{"type": "ephemeral"}}},
		"messages":   []object{{"role": "user", "content": q.Prompt}},
	}
	output := object{}
	switch schema := jsontext.Value(q.Schema); {
	case use.has(forcedTool):
		body["tools"] = []object{{"name": q.Tool, "description": toolDescription, "input_schema": schema, "strict": true}}
		body["tool_choice"] = object{"type": "tool", "name": q.Tool, "disable_parallel_tool_use": true}
	case use.has(schemaOutput):
		output["format"] = object{"type": "json_schema", "schema": schema}
	}
	if use.has(effort) {
		output["effort"] = "low"
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	return body
}

// anthropicUsage counts cached input apart from the rest.
type anthropicUsage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
}

func (u anthropicUsage) reply() reply {
	return reply{input: u.Input + u.CacheRead + u.CacheWrite, output: u.Output}
}

func (anthropic) reply(body []byte) (reply, error) {
	var message struct {
		Content []struct {
			Type  string         `json:"type"`
			Text  string         `json:"text"`
			Input jsontext.Value `json:"input"`
		} `json:"content"`
		StopReason string         `json:"stop_reason"`
		Usage      anthropicUsage `json:"usage"`
	}
	if err := decode(body, &message); err != nil {
		return reply{}, err
	}
	r := message.Usage.reply()
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			r.text += block.Text
		case "tool_use":
			r.call = string(block.Input)
		}
	}
	switch message.StopReason {
	case "end_turn", "tool_use":
		return r, nil
	case "max_tokens", "model_context_window_exceeded":
		return r, errCutOff
	case "refusal":
		return r, errRefused
	case "schema_enforcement_failed":
		return r, errOffSchema
	}
	return r, unknownEnding(message.StopReason)
}
