package model

import (
	"cmp"
	"net"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ollama speaks Ollama's own chat API. Its OpenAI-compatible one cannot set the
// window, and trims a long prompt without saying so.
type ollama struct{ id string }

func openOllama(id string, env environment) (Model, error) {
	address := cmp.Or(env.first("OLLAMA_HOST"), "127.0.0.1")
	if address == "ollama.com" { // the key must not travel in the clear
		address = "https://ollama.com"
	}
	bare := !strings.Contains(address, "://")
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	if bare {
		address = "http://" + address
	}
	base, err := parseBase("OLLAMA_HOST", address)
	if err != nil {
		return nil, err
	}
	if bare && base.Port() == "" {
		base.Host = net.JoinHostPort(base.Hostname(), "11434")
	}
	a := newAPI("ollama", ollama{id}, base.JoinPath("api/chat"), noThinking)
	a.keyVariable = "OLLAMA_API_KEY"
	a.setSecret("Authorization", "Bearer ", env.first(a.keyVariable))
	return a, nil
}

func (d ollama) request(q Question, use feature) any {
	// Ollama reloads the model whenever the window changes, so it takes few sizes.
	const bytesPerToken = 2
	window := 16 << 10
	for window < (len(q.System)+len(q.Prompt))/bytesPerToken+maxOutputTokens {
		window *= 2
	}
	options := object{"num_ctx": window, "num_predict": maxOutputTokens, "temperature": 0}
	body := object{
		"model": d.id, "messages": chatMessages(q), "format": jsontext.Value(q.Schema),
		"stream": false, "truncate": false, "shift": false,
		"options": options,
	}
	if use.has(noThinking) {
		body["think"], options["num_predict"] = false, maxLocalTokens
	}
	return body
}

func (ollama) reply(body []byte) (reply, error) {
	var response struct {
		Message struct {
			Content  string `json:"content"`
			Thinking string `json:"thinking"`
		} `json:"message"`
		DoneReason string `json:"done_reason"`
		Input      int    `json:"prompt_eval_count"`
		Output     int    `json:"eval_count"`
	}
	if err := decode(body, &response); err != nil {
		return reply{}, err
	}
	r := reply{text: response.Message.Content, thought: response.Message.Thinking != "", input: response.Input, output: response.Output}
	switch response.DoneReason {
	case "stop":
		return r, nil
	case "length":
		return r, errCutOff
	}
	return r, unknownEnding(response.DoneReason)
}
