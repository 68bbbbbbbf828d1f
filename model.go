package doneyet

import (
	"os"

	"github.com/doneyet-dev/doneyet/internal/model"
)

// A Model answers one question with JSON that fits the question's schema. A
// refused, cut-off or empty reply is an error. It has one method:
//
//	Ask(ctx context.Context, q Question) (Answer, error)
type Model = model.Model

// A Question is everything that is sent to a model, with secrets masked:
//
//	System string // the instructions
//	Prompt string // the material to judge
//	Schema string // the JSON Schema of the answer
//	Tool   string // if set, a tool that the model must call with the answer
type Question = model.Question

// An Answer is a model's reply:
//
//	JSON                      string
//	InputTokens, OutputTokens int
type Answer = model.Answer

// OpenModel returns the model that spec names, as the command's --model flag
// does: "anthropic:ID", "openai:ID", "gemini:ID", "ollama:ID", "cli:claude",
// "cli:codex", "cli:gemini" or "exec:COMMAND". For "off" and "" it returns nil.
// Keys and addresses come from the providers' usual environment variables.
func OpenModel(spec string) (Model, error) { return model.Open(spec, os.Getenv) }
