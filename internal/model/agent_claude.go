package model

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

func askClaude(ctx context.Context, r room, id string, q Question) (reply, error) {
	if err := r.write(map[string]string{instructionsFile: q.System}); err != nil {
		return reply{}, err
	}
	// Safe mode drops hooks and memory files. Bare mode would drop the login too.
	out, runErr := run(ctx, r.command("claude", "-p", "--safe-mode", "--model", cmp.Or(id, "haiku"), "--tools", "",
		"--system-prompt-file", r.path(instructionsFile), "--no-session-persistence",
		"--output-format", "json", "--json-schema", q.Schema), q.Prompt)
	var result struct {
		IsError    bool           `json:"is_error"`
		Subtype    string         `json:"subtype"`
		Result     string         `json:"result"`
		Structured jsontext.Value `json:"structured_output"`
		Usage      anthropicUsage `json:"usage"`
	}
	if err := decode(out, &result); err != nil {
		return reply{}, cmp.Or(runErr, err)
	}
	answer := result.Usage.reply()
	if result.IsError {
		return answer, reported(cmp.Or(result.Result, result.Subtype, "it reported an error"))
	}
	answer.text = result.Result
	if result.Structured.Kind() == '{' {
		answer.call = string(result.Structured)
	}
	return answer, runErr
}
