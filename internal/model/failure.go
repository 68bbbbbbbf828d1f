package model

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A connectionError means that no whole response arrived.
type connectionError struct {
	host string
	err  error
}

func (e *connectionError) Error() string { return fmt.Sprintf("cannot reach %s: %v", e.host, e.err) }
func (e *connectionError) Unwrap() error { return e.err }

// A statusError is a provider's report of a failure.
type statusError struct {
	status int
	header http.Header
	// body is in lower case, for finding the markers of the various providers.
	body        string
	message     string
	keyVariable string
}

// readFailure returns the failure that a response reports, or nil.
func readFailure(resp *http.Response, body []byte, keyVariable string) *statusError {
	var envelope struct {
		Error jsontext.Value `json:"error"`
	}
	var detail struct {
		Message string `json:"message"`
		Code    any    `json:"code"`
	}
	// A body in any other form is quoted as it is.
	_ = json.Unmarshal(body, &envelope, lenient())
	switch envelope.Error.Kind() {
	case '{':
		_ = json.Unmarshal(envelope.Error, &detail, lenient())
	case '"':
		_ = json.Unmarshal(envelope.Error, &detail.Message, lenient())
	}
	status := resp.StatusCode
	if status == http.StatusOK {
		if detail.Message == "" {
			return nil
		}
		// OpenRouter reports a failure during generation inside a success.
		if code, ok := detail.Code.(float64); ok {
			status = int(code)
		}
	}
	return &statusError{
		status: status, header: resp.Header, body: strings.ToLower(string(body)),
		message: excerpt(cmp.Or(detail.Message, string(body))), keyVariable: keyVariable,
	}
}

func (e *statusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s (HTTP %d): %s", e.cause(), e.status, e.message), ": ")
}

func (e *statusError) cause() string {
	switch {
	case e.status/100 == 3:
		return "the server redirects elsewhere, which is not followed"
	case e.status == http.StatusUnauthorized, e.mentions("api_key_invalid"):
		return "the key was rejected; check " + e.keyVariable
	case e.outOfCredit():
		return "the account's credit or quota is used up"
	case e.status == http.StatusForbidden:
		return "access was denied"
	case e.status == http.StatusNotFound:
		return "no such model or address"
	case e.status == http.StatusTooManyRequests:
		return "rate limit reached"
	case e.status == http.StatusRequestEntityTooLarge,
		e.mentions("prompt is too long", "context_length_exceeded", "exceed_context_size", "input token count", "context length"):
		return "the request is too long for this model"
	case e.status >= http.StatusInternalServerError:
		return "the server failed"
	}
	return "the request failed"
}

func (e *statusError) outOfCredit() bool {
	return e.status == http.StatusPaymentRequired ||
		e.status == http.StatusTooManyRequests && e.mentions("enforced_spend_limit_reached", "insufficient_quota", "perday")
}

// blames returns the feature in use that the server objects to, or 0.
func (e *statusError) blames(use feature) feature {
	// llama.cpp answers 500 to tools that it was not started for, and OpenRouter
	// 404 when no backend takes them.
	switch e.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
	case http.StatusNotFound, http.StatusInternalServerError:
		use &= forcedTool
	default:
		return 0
	}
	switch {
	case use.has(forcedTool) && e.mentions("tool", "function"):
		return forcedTool
	case use.has(zeroTemperature) && e.mentions("temperature"):
		return zeroTemperature
	case use.has(effort|noThinking) && e.mentions("effort", "think"):
		return use & (effort | noThinking)
	case use.has(completionLimit) && e.mentions("max_completion_tokens"):
		return completionLimit
	case use.has(olderLimit) && e.mentions("max_completion_tokens"):
		return olderLimit
	case use.has(noCacheWrites) && e.mentions("prompt_cache_options"):
		return noCacheWrites
	case use.has(schemaOutput) && !use.has(forcedTool) && e.mentions("response_format", "output_config", "output format", "json_schema", "jsonschema"):
		return schemaOutput
	}
	return 0
}

func (e *statusError) mentions(markers ...string) bool {
	for _, marker := range markers {
		if strings.Contains(e.body, marker) {
			return true
		}
	}
	return false
}
