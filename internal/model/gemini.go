package model

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// gemini speaks generateContent.
type gemini struct{}

func openGemini(id string, env environment) (Model, error) {
	custom := env.first("GOOGLE_GEMINI_BASE_URL")
	base, err := parseBase("GOOGLE_GEMINI_BASE_URL", cmp.Or(custom, "https://generativelanguage.googleapis.com"))
	if err != nil {
		return nil, err
	}
	version := "v1"
	if strings.HasSuffix(id, "-latest") || strings.Contains(id, "-preview") {
		version = "v1beta"
	}
	switch chosen := env.first("GOOGLE_GENAI_API_VERSION"); chosen {
	case "":
	case "beta": // as Google's SDKs read it
		version = "v1beta"
	default:
		version = chosen
	}
	method := url.PathEscape(strings.TrimPrefix(id, "models/")) + ":generateContent"
	endpoint := base.JoinPath(version, "models", method)
	a := newAPI("gemini", gemini{}, endpoint, schemaOutput|forcedTool)
	a.keyVariable = "GEMINI_API_KEY"
	if env.first("GOOGLE_API_KEY") != "" {
		a.keyVariable = "GOOGLE_API_KEY"
	}
	a.needsKey = custom == "" && env.first(a.keyVariable) == ""
	a.setSecret("X-Goog-Api-Key", "", env.first(a.keyVariable))
	return a, nil
}

func (gemini) request(q Question, use feature) any {
	config := object{"maxOutputTokens": maxOutputTokens}
	body := object{
		"systemInstruction": object{"parts": []object{{"text": q.System}}},
		"contents":          []object{{"role": "user", "parts": []object{{"text": q.Prompt}}}},
		"generationConfig":  config,
	}
	switch schema := jsontext.Value(q.Schema); {
	case use.has(forcedTool):
		function := object{"name": q.Tool, "description": toolDescription, "parametersJsonSchema": schema}
		body["tools"] = []object{{"functionDeclarations": []object{function}}}
		body["toolConfig"] = object{"functionCallingConfig": object{"mode": "ANY", "allowedFunctionNames": []string{q.Tool}}}
	case use.has(schemaOutput):
		config["responseMimeType"], config["responseJsonSchema"] = "application/json", schema
	}
	return body
}

func (gemini) reply(body []byte) (reply, error) {
	var response struct {
		Candidates []struct {
			Content struct {
				Parts []struct {
					Text         string `json:"text"`
					Thought      bool   `json:"thought"`
					FunctionCall struct {
						Args jsontext.Value `json:"args"`
					} `json:"functionCall"`
				} `json:"parts"`
			} `json:"content"`
			FinishReason string `json:"finishReason"`
		} `json:"candidates"`
		PromptFeedback struct {
			BlockReason string `json:"blockReason"`
		} `json:"promptFeedback"`
		Usage struct {
			Prompt     int `json:"promptTokenCount"`
			Candidates int `json:"candidatesTokenCount"`
			Thoughts   int `json:"thoughtsTokenCount"`
		} `json:"usageMetadata"`
	}
	if err := decode(body, &response); err != nil {
		return reply{}, err
	}
	r := reply{input: response.Usage.Prompt, output: response.Usage.Candidates + response.Usage.Thoughts}
	switch {
	case response.PromptFeedback.BlockReason != "":
		return r, errRefused
	case len(response.Candidates) == 0:
		return r, errEmpty
	}
	candidate := response.Candidates[0]
	for _, part := range candidate.Content.Parts {
		if !part.Thought {
			r.text += part.Text
			r.call = cmp.Or(r.call, string(part.FunctionCall.Args))
		}
	}
	switch candidate.FinishReason {
	case "STOP":
		return r, nil
	case "MAX_TOKENS", "CONTINUATION":
		return r, errCutOff
	case "SAFETY", "RECITATION", "SPII", "PROHIBITED_CONTENT", "BLOCKLIST":
		return r, errRefused
	}
	return r, unknownEnding(candidate.FinishReason)
}
