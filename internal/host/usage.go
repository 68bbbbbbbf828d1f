package host

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Usage is what an agent spent, by its host's own account.
type Usage struct {
	// InputTokens includes those that were read from a cache or written to one.
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Dollars      float64 `json:"cost_usd,omitzero"`
}

func (u *Usage) add(other Usage, times int) {
	u.InputTokens += times * other.InputTokens
	u.OutputTokens += times * other.OutputTokens
	u.Dollars += float64(times) * other.Dollars
}

// A Metered agent can tell what its rounds have used, or gives nil.
type Metered interface{ Usage() *Usage }

// A Meter reads a line of a transcript. A later reading with the same key
// replaces an earlier one, and those with different keys add up.
type Meter func(line []byte) (key string, u Usage)

// MeterOf makes a Meter for lines that decode as a T.
func MeterOf[T any](read func(T) (string, Usage)) Meter {
	return func(line []byte) (string, Usage) {
		var record T
		if json.Unmarshal(line, &record, jsontext.AllowInvalidUTF8(true)) != nil {
			return "", Usage{}
		}
		return read(record)
	}
}

// Usage leaves out what the session had used before the first round.
func (h *hosted) Usage() *Usage {
	f, err := os.Open(h.at.Path)
	if err != nil {
		return nil
	}
	defer f.Close()
	if h.Meter == nil {
		return nil
	}
	var total Usage
	latest := map[string]Usage{}
	lines, old := bufio.NewReader(f), h.before[h.at.Path].size
	for !errors.Is(err, io.EOF) {
		var line []byte
		if line, err = lines.ReadBytes('\n'); err != nil && !errors.Is(err, io.EOF) {
			return nil
		}
		old -= int64(len(line))
		if key, u := h.Meter(line); u != (Usage{}) {
			if old < 0 {
				total.add(u, 1)
				total.add(latest[key], -1)
			}
			latest[key] = u
		}
	}
	if total == (Usage{}) {
		return nil
	}
	return &total
}
