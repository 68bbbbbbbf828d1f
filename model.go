package doneyet

import (
	"context"
	"os"

	"github.com/doneyet-dev/doneyet/internal/model"
)

// A Model is a language model that the judge may consult.
type Model interface {
	// Ask answers with JSON that fits q.Schema. A refused, cut-off or empty reply is an error.
	Ask(ctx context.Context, q Question) (Answer, error)
}

// A Question is everything that is sent to a model, with secrets masked.
type Question struct {
	// System is the instructions, and Prompt the material to judge.
	System, Prompt string
	// Schema is the JSON Schema of the answer.
	Schema string
	// Tool, if set, names a tool that the model must call with the answer.
	Tool string
}

// String is the whole question as one text.
func (q Question) String() string { return model.Question(q).String() }

// An Answer is a model's reply. Beside an error, it still counts the tokens spent.
type Answer struct {
	JSON                      string
	InputTokens, OutputTokens int
}

// A Consultation records what a model said, beside what the checks said.
type Consultation struct {
	// Answer is the model's own JSON, empty if it gave none.
	Answer string `json:"answer,omitempty"`
	// RulesDecision is what the checks alone decided.
	RulesDecision Decision `json:"rules_decision"`
	// Overruled says why the answer was set aside, if it was.
	Overruled string `json:"overruled,omitempty"`
	// Error says why there was no answer.
	Error        string `json:"error,omitempty"`
	Calls        int    `json:"calls"`
	BytesSent    int    `json:"bytes_sent"`
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
	Milliseconds int64  `json:"milliseconds"`
}

// OpenModel returns the model that spec names, as the command's --model flag
// does: "anthropic:ID", "openai:ID", "gemini:ID", "ollama:ID", "cli:claude",
// "cli:codex", "cli:gemini" or "exec:COMMAND". For "off" and "" it returns nil.
// Keys and addresses come from the providers' usual environment variables.
func OpenModel(spec string) (Model, error) {
	m, err := model.Open(spec, os.Getenv)
	if m == nil || err != nil {
		return nil, err
	}
	return openedModel{m}, nil
}

// An openedModel is an internal model as callers see it.
type openedModel struct{ inner model.Model }

func (m openedModel) Ask(ctx context.Context, q Question) (Answer, error) {
	a, err := m.inner.Ask(ctx, model.Question(q))
	return Answer(a), err
}

// A callersModel is a caller's model as the pipeline sees it.
type callersModel struct{ outer Model }

func (m callersModel) Ask(ctx context.Context, q model.Question) (model.Answer, error) {
	a, err := m.outer.Ask(ctx, Question(q))
	return model.Answer(a), err
}
