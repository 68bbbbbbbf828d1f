package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/doneyet-dev/doneyet"
)

// chat is a client of OpenAI's chat API.
type chat struct{ url, key, model string }

func (c chat) complete(ctx context.Context, messages []doneyet.Message) (reply doneyet.Message, finishReason string, err error) {
	body, err := json.Marshal(map[string]any{"model": c.model, "messages": messages, "tools": json.RawMessage(tools)})
	if err != nil {
		return reply, "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.url, "/")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return reply, "", err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+c.key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		detail, _ := io.ReadAll(io.LimitReader(response.Body, 500))
		return reply, "", fmt.Errorf("the model answered %s: %s", response.Status, detail)
	}

	var completion struct {
		Choices []struct {
			Message      doneyet.Message `json:"message"`
			FinishReason string          `json:"finish_reason"`
		} `json:"choices"`
	}
	if err := json.NewDecoder(response.Body).Decode(&completion); err != nil {
		return reply, "", fmt.Errorf("read the model's answer: %w", err)
	}
	if len(completion.Choices) == 0 {
		return reply, "", errors.New("the model's answer is empty")
	}
	return completion.Choices[0].Message, completion.Choices[0].FinishReason, nil
}
