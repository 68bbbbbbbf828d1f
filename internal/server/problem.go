package server

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"

	maxDetailBytes = 1000
	// lingerTime is how long the rest of a refused body is waited for.
	lingerTime = 2 * time.Second
)

// A kind is the code by which a client tells problems apart.
type kind string

const (
	invalidParameter    kind = "invalid_parameter"
	invalidTranscript   kind = "invalid_transcript"
	tooDeep             kind = "too_deep"
	incompleteBody      kind = "incomplete_body"
	unauthorized        kind = "unauthorized"
	forbidden           kind = "forbidden"
	notFound            kind = "not_found"
	methodNotAllowed    kind = "method_not_allowed"
	tooLarge            kind = "too_large"
	unsupportedEncoding kind = "unsupported_encoding"
	keyReused           kind = "key_reused"
	overloaded          kind = "overloaded"
	internalError       kind = "internal_error"
	storeUnavailable    kind = "store_unavailable"
	// clientLeft is only ever seen in logs and metrics.
	clientLeft kind = "client_left"
)

func (k kind) status() int {
	switch k {
	case invalidParameter, invalidTranscript, tooDeep, incompleteBody, clientLeft:
		return http.StatusBadRequest
	case unauthorized:
		return http.StatusUnauthorized
	case forbidden:
		return http.StatusForbidden
	case notFound:
		return http.StatusNotFound
	case methodNotAllowed:
		return http.StatusMethodNotAllowed
	case tooLarge:
		return http.StatusRequestEntityTooLarge
	case unsupportedEncoding:
		return http.StatusUnsupportedMediaType
	case keyReused:
		return http.StatusUnprocessableEntity
	case overloaded:
		return http.StatusTooManyRequests
	case storeUnavailable:
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// A problem is an error response, as RFC 9457 lays it out.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
	// cause is for the operator alone.
	cause error
}

func refuse(k kind, format string, args ...any) *problem {
	detail := text.Line(redact.Secrets(fmt.Sprintf(format, args...)), maxDetailBytes)
	return &problem{Type: "about:blank", Title: http.StatusText(k.status()), Status: k.status(), Code: string(k), Detail: detail}
}

func failure(k kind, detail string, cause error) *problem {
	p := refuse(k, "%s", detail)
	p.cause = cause
	return p
}

func storeFailure(x *exchange, err error) *problem {
	if x.r.Context().Err() != nil {
		return refuse(clientLeft, "The connection was closed.")
	}
	return failure(storeUnavailable, "The store of budgets and decisions is unavailable. Retry with the same idempotency key, or let the agent stop.", err)
}

func (x *exchange) writeProblem(p *problem) {
	if p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "1")
	}
	body, _ := json.Marshal(p, jsontext.AllowInvalidUTF8(true))
	if !x.unread {
		x.write(p.Status, problemType, append(body, '\n'))
		return
	}
	// Answer first, without waiting for the body. Then take the body for a moment
	// all the same: many clients read nothing until they have sent everything.
	control := http.NewResponseController(x.w)
	_ = control.EnableFullDuplex()
	x.w.Header().Set("Connection", "close")
	x.write(p.Status, problemType, append(body, '\n'))
	if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, x.r.Body)
	}
}

func (x *exchange) writeJSON(v any) *problem {
	body, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return failure(internalError, "The answer could not be encoded.", err)
	}
	x.write(http.StatusOK, jsonType, append(body, '\n'))
	return nil
}

func (x *exchange) write(status int, contentType string, body []byte) {
	h := x.w.Header()
	h.Set("Content-Type", contentType)
	h.Set("Content-Length", strconv.Itoa(len(body)))
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	x.w.WriteHeader(status)
	_, _ = x.w.Write(body)
}
