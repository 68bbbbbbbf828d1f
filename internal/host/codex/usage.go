package codex

import "github.com/doneyet-dev/doneyet/internal/host"

// A tokenCount is an event with the session's running total.
type tokenCount struct {
	Payload struct {
		Info struct {
			Total struct {
				Input  int `json:"input_tokens"`
				Output int `json:"output_tokens"`
			} `json:"total_token_usage"`
		} `json:"info"`
	} `json:"payload"`
}

func (c tokenCount) usage() (string, host.Usage) {
	total := c.Payload.Info.Total
	return "", host.Usage{InputTokens: total.Input, OutputTokens: total.Output}
}
