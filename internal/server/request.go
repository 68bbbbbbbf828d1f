package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	maxDepth     = 128
	maxNameBytes = 256
	// maxUpfrontBytes is the most memory that a Content-Length is taken on trust for.
	maxUpfrontBytes = 256 << 10
)

// A request is what a caller of /v1/judge may choose.
type request struct {
	body         []byte
	session, key string
	// policy is empty if the operator's applies.
	policy     verdict.Policy
	unattended bool
}

// choices are a request's parameters by name, wherever they were given.
type choices map[string]string

func (c choices) set(name, value string) *problem {
	if earlier := c[name]; value != "" && earlier != "" && earlier != value {
		return refuse(invalidParameter, "%s is given twice, with different values.", name)
	}
	if len(value) > maxNameBytes || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
		return refuse(invalidParameter, "%s must be at most %d bytes of printable text.", name, maxNameBytes)
	}
	if value != "" {
		c[name] = value
	}
	return nil
}

// queryChoices refuses unknown names, lest a misspelt session go without a budget.
func queryChoices(r *http.Request, known ...string) (choices, *problem) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refuse(invalidParameter, "The query is malformed: %v.", err)
	}
	c := choices{}
	for name, values := range query {
		if !slices.Contains(known, name) {
			return nil, refuse(invalidParameter, "There is no parameter %q; this route takes %s.", name, strings.Join(known, ", "))
		}
		for _, value := range values {
			if p := c.set(name, value); p != nil {
				return nil, p
			}
		}
	}
	return c, nil
}

func (s *server) readRequest(x *exchange) (r request, p *problem) {
	c, p := queryChoices(x.r, "session", "policy", "unattended")
	if p != nil {
		return r, p
	}
	if p := c.set("idempotency_key", strings.Trim(x.r.Header.Get("Idempotency-Key"), `"`)); p != nil {
		return r, p
	}
	if r.body, p = s.readBody(x); p != nil {
		return r, p
	}
	if p := c.addFromBody(r.body); p != nil {
		return r, p
	}
	r.session, r.key = c["session"], c["idempotency_key"]
	var err error
	if value := c["policy"]; value != "" {
		if r.policy, err = verdict.ParsePolicy(value); err != nil {
			return r, refuse(invalidParameter, "%v", err)
		}
	}
	if value := c["unattended"]; value != "" {
		if r.unattended, err = strconv.ParseBool(value); err != nil {
			return r, refuse(invalidParameter, "unattended must be true or false.")
		}
	}
	return r, nil
}

func (s *server) readBody(x *exchange) ([]byte, *problem) {
	if encoding := x.r.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return nil, refuse(unsupportedEncoding, "The body must not be compressed.")
	}
	limit := s.Limits.BodyBytes
	var body bytes.Buffer
	var err error
	control := http.NewResponseController(x.w)
	if x.r.ContentLength <= limit {
		_ = control.SetReadDeadline(time.Now().Add(s.Limits.Timeout))
		body.Grow(int(min(x.r.ContentLength, maxUpfrontBytes)) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(x.r.Body, limit+1))
	}
	switch {
	case max(x.r.ContentLength, int64(body.Len())) > limit:
		return nil, refuse(tooLarge, "The body is larger than %d bytes. Send the conversation from the user's latest request on.", limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(incompleteBody, "The body did not arrive within %v.", s.Limits.Timeout)
	case err != nil:
		return nil, refuse(incompleteBody, "The body could not be read: %v.", err)
	}
	// Left in force, the deadline would cancel the request while it is being judged.
	_ = control.SetReadDeadline(time.Time{})
	x.unread = false
	return text.UTF8(body.Bytes()), nil
}

// addFromBody checks the body's nesting and, if it is a request object, takes
// the choices beside its messages. It ends at the first syntax error: whether a
// broken line matters is for the transcript's reader to say.
func (c choices) addFromBody(body []byte) *problem {
	d := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	var name string
	var isRequest bool
	fields := map[string]jsontext.Token{}
	for first := true; ; first = first && d.StackDepth() > 0 {
		container, count := d.StackIndex(d.StackDepth())
		member := first && d.StackDepth() == 1 && container == '{'
		token, err := d.ReadToken()
		if err != nil {
			if first && len(fields) > 0 {
				return refuse(invalidTranscript, "The body is not valid JSON: %v.", err)
			}
			break
		}
		switch {
		case d.StackDepth() > maxDepth:
			return refuse(tooDeep, "The body is nested more than %d deep.", maxDepth)
		case member && count%2 == 0:
			name = token.String()
			isRequest = isRequest || name == "messages"
		case member && token.Kind() != 'n' && (name == "session" || name == "policy" || name == "idempotency_key"):
			fields[name] = token.Clone()
		}
	}
	if !isRequest {
		return nil
	}
	return c.addFields(fields)
}

func (c choices) addFields(fields map[string]jsontext.Token) *problem {
	for name, token := range fields {
		if token.Kind() != '"' {
			return refuse(invalidParameter, "%s must be a string.", name)
		}
		if p := c.set(name, token.String()); p != nil {
			return p
		}
	}
	return nil
}
