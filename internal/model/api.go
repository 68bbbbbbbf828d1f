package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/doneyet-dev/doneyet/internal/redact"
)

// A dialect is one provider's wire format.
type dialect interface {
	// request is the body that asks q using just the given features.
	request(q Question, use feature) any
	// reply reads the body of a successful response.
	reply(body []byte) (reply, error)
}

// A feature is a part of a request that some models refuse and that can be done without.
type feature uint32

const (
	forcedTool feature = 1 << iota
	schemaOutput
	effort
	noThinking // with a small output limit to match
	zeroTemperature
	completionLimit // OpenAI's newer name for the output limit
	olderLimit      // its older name, which reasoning models refuse
	noCacheWrites
)

func (f feature) has(other feature) bool { return f&other != 0 }

// An api is a Model behind one HTTP endpoint.
type api struct {
	provider string
	dialect  dialect
	endpoint *url.URL
	header   http.Header
	// keyVariable names where the key comes from; needsKey is set if it is missing.
	keyVariable string
	needsKey    bool
	// secrets are struck from whatever the server says.
	secrets []string

	features feature
	// refused collects the features that this endpoint has turned down.
	refused atomic.Uint32
	// backoff is the first wait before a retry.
	backoff time.Duration
}

func newAPI(provider string, d dialect, endpoint *url.URL, features feature) *api {
	a := &api{provider: provider, dialect: d, endpoint: endpoint, features: features, backoff: 500 * time.Millisecond}
	a.header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"doneyet"}}
	if password, ok := endpoint.User.Password(); ok {
		a.secrets = append(a.secrets, password)
	}
	return a
}

// setSecret sends prefix and secret as a header, unless there is no secret.
func (a *api) setSecret(header, prefix, secret string) {
	if secret != "" {
		a.header.Set(header, prefix+secret)
		a.secrets = append(a.secrets, secret)
	}
}

func (a *api) Ask(ctx context.Context, q Question) (Answer, error) {
	answer, err := a.ask(ctx, q)
	if err != nil {
		return answer, fmt.Errorf("%s: %w", a.provider, err)
	}
	return answer, nil
}

// ask gives up one feature after another as the endpoint turns them down.
func (a *api) ask(ctx context.Context, q Question) (Answer, error) {
	if a.needsKey {
		return Answer{}, fmt.Errorf("%s is not set", a.keyVariable)
	}
	use := a.features &^ feature(a.refused.Load())
	if q.Tool == "" {
		use &^= forcedTool
	}
	var input, output int
	for {
		r, err := a.exchange(ctx, q, use)
		input, output = input+r.input, output+r.output
		var culprit feature
		if refusal, ok := errors.AsType[*statusError](err); ok {
			culprit = refusal.blames(use)
		} else if use.has(forcedTool) && r.call == "" && (err == nil || errors.Is(err, errCutOff) && r.text != "") {
			culprit = forcedTool // the server let the model talk instead
		} else if use.has(noThinking) && r.thought && errors.Is(err, errCutOff) {
			culprit = noThinking // the model thought all the same, and needs the room
		}
		if culprit == 0 {
			r.input, r.output = input, output
			return r.answer(err)
		}
		use &^= culprit
		a.refused.Or(uint32(culprit))
	}
}

// exchange sends one request, again after each passing fault.
func (a *api) exchange(ctx context.Context, q Question, use feature) (reply, error) {
	body, err := json.Marshal(a.dialect.request(q, use), lenient(), json.Deterministic(true))
	if err != nil {
		return reply{}, fmt.Errorf("encode the request: %w", err)
	}
	for attempt := 0; ; attempt++ {
		data, err := a.post(ctx, body)
		if err == nil {
			return a.dialect.reply(data)
		}
		if ctx.Err() != nil {
			return reply{}, ended(ctx)
		}
		wait, again := retryAfter(err, attempt, a.backoff)
		if !again || !sleep(ctx, wait) {
			return reply{}, err
		}
	}
}

func (a *api) post(ctx context.Context, body []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the address is not valid")
	}
	req.Header = a.header.Clone()
	// A redirect would carry the key and the conversation to a place that the user did not choose.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, &connectionError{a.endpoint.Host, errors.Unwrap(err)} // the wrapper quotes the whole address
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return nil, &connectionError{a.endpoint.Host, err}
	case len(data) > maxReplyBytes:
		return nil, errTooLarge
	}
	data = a.strikeSecrets(data, resp.StatusCode == http.StatusOK)
	if failure := readFailure(resp, data, a.keyVariable); failure != nil {
		return nil, failure
	}
	return data, nil
}

// strikeSecrets spares short ones in an answer: local servers are given
// stand-ins such as "anything", which an honest answer may hold.
func (a *api) strikeSecrets(data []byte, answer bool) []byte {
	for _, secret := range a.secrets {
		if len(secret) >= 16 || !answer && len(secret) >= 5 {
			data = bytes.ReplaceAll(data, []byte(secret), []byte(redact.Mask))
		}
	}
	return data
}

// ended is the error for a question that its context cut short.
func ended(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("timed out: %w", ctx.Err())
	}
	return context.Cause(ctx)
}

// An object is a piece of a request's body.
type object = map[string]any

func chatMessages(q Question) []object {
	return []object{{"role": "system", "content": q.System}, {"role": "user", "content": q.Prompt}}
}

const toolDescription = "Record your answer."
