package gemini

import "github.com/doneyet-dev/doneyet/internal/host"

// A meteredMessage is written again, under the same ID, whenever it changes.
type meteredMessage struct {
	ID     string `json:"id"`
	Tokens struct {
		Input    int `json:"input"`
		Output   int `json:"output"`
		Thoughts int `json:"thoughts"`
	} `json:"tokens"`
}

func (m meteredMessage) usage() (string, host.Usage) {
	return m.ID, host.Usage{InputTokens: m.Tokens.Input, OutputTokens: m.Tokens.Output + m.Tokens.Thoughts}
}
