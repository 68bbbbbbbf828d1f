package model

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
)

const (
	// maxOutputTokens leaves room for hidden reasoning, which spends the same limit.
	maxOutputTokens = 4096
	// maxLocalTokens is for servers that are told not to reason, and are slow.
	maxLocalTokens = 1024
	maxReplyBytes  = 1 << 20
)

var (
	errRefused   = errors.New("the model refused to answer")
	errCutOff    = errors.New("the answer was cut off")
	errEmpty     = errors.New("the answer was empty")
	errOffSchema = errors.New("the answer did not match the schema")
	errTooLarge  = errors.New("the reply is larger than 1 MB")
)

// A reply is what a provider returned, in common terms.
type reply struct {
	text string
	// call is the arguments of a tool call, if there was one.
	call string
	// thought means that the model reasoned before its answer.
	thought       bool
	input, output int
}

// answer reads the JSON in r, unless the provider reported err.
func (r reply) answer(err error) (Answer, error) {
	a := Answer{InputTokens: r.input, OutputTokens: r.output}
	if err != nil {
		return a, err
	}
	if r.call != "" {
		r.text = r.call
	}
	a.JSON, err = Object(r.text)
	return a, err
}

// Object finds the JSON object in a model's text, among any code fence, leading
// reasoning and words around it. Of several, the last is taken as the final word.
func Object(s string) (string, error) {
	s = strings.TrimSpace(strings.TrimPrefix(s, "\ufeff"))
	// Some servers drop the opening tag.
	if _, after, found := strings.Cut(s, "</think>"); found && !strings.HasPrefix(s, "{") && !strings.HasPrefix(s, "```") {
		s = strings.TrimSpace(after)
	} else if strings.HasPrefix(s, "<think>") {
		return "", errCutOff
	}
	if s == "" {
		return "", errEmpty
	}
	const maxTries = 32 // each may read to the end of the text
	var object string
	for rest, tries := s, 0; tries < maxTries; tries++ {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		rest = rest[start:]
		value, err := jsontext.NewDecoder(strings.NewReader(rest), lenient()).ReadValue()
		switch {
		case err != nil:
			rest = rest[1:]
			continue
		case strings.Contains(string(value), `"`):
			object = string(value)
		}
		rest = rest[len(value):]
	}
	if object == "" {
		return "", fmt.Errorf("the answer holds no JSON object: %q", excerpt(s))
	}
	return object, nil
}

func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// decode reads a provider's envelope.
func decode(data []byte, v any) error {
	if json.Unmarshal(data, v, lenient()) != nil {
		return fmt.Errorf("the reply is not in the expected form: %q", excerpt(string(data)))
	}
	return nil
}

// excerpt makes a provider's words fit for an error message.
func excerpt(s string) string { return text.Line(redact.Secrets(s), 240) }

func unknownEnding(reason string) error {
	return fmt.Errorf("the answer ended for an unexpected reason: %q", excerpt(reason))
}
