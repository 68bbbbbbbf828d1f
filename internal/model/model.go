// Package model asks language models one question at a time.
package model

import (
	"context"
	"fmt"
	"strings"
)

// A Model answers one question with JSON that fits the question's schema. A
// refused, cut-off or empty reply is an error. It must be safe for concurrent use.
type Model interface {
	Ask(ctx context.Context, q Question) (Answer, error)
}

// A Question is everything that is sent to a model.
type Question struct {
	// System is the instructions, and Prompt the material to judge.
	System, Prompt string
	// Schema is the JSON Schema of the answer.
	Schema string
	// Tool, if set, names a tool that the model must call with the answer. Where
	// a call cannot be forced, the same fields are asked for as JSON.
	Tool string
}

// String is the whole question as one text.
func (q Question) String() string {
	return q.System + "\n\nThe answer's JSON Schema:\n" + q.Schema + "\n\n" + q.Prompt
}

// An Answer is a model's reply. Beside an error, it still counts the tokens spent.
type Answer struct {
	JSON                      string
	InputTokens, OutputTokens int
}

// Open returns the model that spec names, or nil for "off" and "". Keys and
// addresses come from getenv. Nothing is contacted, and a missing key or program
// is only reported by Ask.
func Open(spec string, getenv func(string) string) (Model, error) {
	provider, name, _ := strings.Cut(strings.TrimSpace(spec), ":")
	provider, name = strings.ToLower(provider), strings.TrimSpace(name)
	if name == "" && (provider == "" || provider == "off") {
		return nil, nil
	}
	var open func(name string, env environment) (Model, error)
	switch provider {
	case "anthropic":
		open = openAnthropic
	case "openai":
		open = openOpenAI
	case "gemini":
		open = openGemini
	case "ollama":
		open = openOllama
	case "cli":
		open = openAgent
	case "exec":
		open = openCommand
	}
	if open == nil || name == "" {
		return nil, fmt.Errorf("unknown model %q: want off, anthropic:ID, openai:ID, gemini:ID, ollama:ID, cli:claude, cli:codex, cli:gemini or exec:COMMAND", spec)
	}
	return open(name, getenv)
}

// Probe asks m a tiny question, to find out whether it answers.
func Probe(ctx context.Context, m Model) error {
	_, err := m.Ask(ctx, Question{
		System: "This is a connection test.",
		Prompt: `Reply with the JSON object {"ok":true}.`,
		Schema: `{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`,
	})
	return err
}
