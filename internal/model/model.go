// Package model asks language models one question at a time.
package model

import (
	"context"
	"errors"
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
	// Tool, if set, names a tool that the model must call with the answer.
	Tool string
}

// An Answer is a model's reply.
type Answer struct {
	JSON                      string
	InputTokens, OutputTokens int
}

// Open returns the model that spec names, or nil for "off" and "". Keys and
// addresses come from getenv.
func Open(spec string, getenv func(string) string) (Model, error) {
	if spec == "" || spec == "off" {
		return nil, nil
	}
	return nil, errors.New("no model provider is built in")
}
