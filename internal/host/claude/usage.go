package claude

import (
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/host"
)

// A costState is a running total, subagents included.
type costState struct {
	Type    string  `json:"type"`
	Started int64   `json:"startTime"`
	Dollars float64 `json:"totalCostUSD"`
	Models  map[string]struct {
		Input      int `json:"inputTokens"`
		CacheRead  int `json:"cacheReadInputTokens"`
		CacheWrite int `json:"cacheCreationInputTokens"`
		Output     int `json:"outputTokens"`
	} `json:"modelUsage"`
}

func (c costState) usage() (key string, u host.Usage) {
	if c.Type != "cost-state" {
		return "", u
	}
	for _, m := range c.Models {
		u.InputTokens += m.Input + m.CacheRead + m.CacheWrite
		u.OutputTokens += m.Output
	}
	u.Dollars = c.Dollars
	return fmt.Sprint(c.Started), u
}
