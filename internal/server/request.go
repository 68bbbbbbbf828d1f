package server

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const maxNameBytes = 256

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
	parser := s.parsers.Get().(*rawjson.Parser)
	defer s.parsers.Put(parser)
	if p := c.addFromBody(parser, r.body); p != nil {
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

// addFromBody checks the nesting of the body's values and, if it is a request
// object, takes the choices beside its messages. It ends at the first syntax
// error: whether a broken line matters is for the transcript's reader to say.
func (c choices) addFromBody(parser *rawjson.Parser, body []byte) *problem {
	for rest := body; len(rest) > 0; {
		rest = rest[rawjson.SkipSpace(rest, 0):]
		v, end, err := parser.Parse(rest)
		if errors.Is(err, rawjson.ErrComplex) {
			return refuse(tooDeep, "The body has %v.", err)
		} else if err != nil {
			break
		}
		if v.Any("messages", "input", "contents").IsArray() {
			if p := c.addFields(v); p != nil {
				return p
			}
		}
		rest = rest[end:]
	}
	return nil
}

func (c choices) addFields(request rawjson.Value) *problem {
	for _, name := range []string{"session", "policy", "idempotency_key"} {
		field := request.Get(name)
		if field.Exists() && !field.IsString() {
			return refuse(invalidParameter, "%s must be a string.", name)
		}
		if p := c.set(name, field.Text(len(field.Raw()))); p != nil {
			return p
		}
	}
	return nil
}
