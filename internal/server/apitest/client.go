// Package apitest calls the service in tests, and holds each response to the
// OpenAPI document that the service serves.
package apitest

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
)

// A Client is safe for concurrent use.
type Client struct {
	URL, Token string
	// Document is the service's OpenAPI document.
	Document map[string]any

	t       testing.TB
	schemas *sync.Map
}

// A Reply is a response, with the fields that tests look at.
type Reply struct {
	StatusCode int         `json:"-"`
	Header     http.Header `json:"-"`
	Body       string      `json:"-"`

	ID, Decision, Policy, Nudge, Session, Source, Note, Next, Code, Detail string
	// Status is a string in a decision and a number in a problem.
	Status     any
	NudgesLeft int
	Decisions  []Reply
}

// New returns a client of the service at url.
func New(t testing.TB, url string) Client {
	t.Helper()
	response, err := http.Get(url + "/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	c := Client{URL: url, t: t, schemas: new(sync.Map)}
	if err := json.UnmarshalRead(response.Body, &c.Document); err != nil {
		t.Fatal(err)
	}
	return c
}

// As returns c with another token.
func (c Client) As(token string) Client {
	c.Token = token
	return c
}

// Get fetches path. Headers come as names and values in turn.
func (c Client) Get(path string, headers ...string) Reply {
	c.t.Helper()
	return c.Must(c.Try(http.MethodGet, path, nil, headers...))
}

// Judge posts body to /v1/judge, with a query that is empty or starts with "?".
func (c Client) Judge(query, body string, headers ...string) Reply {
	c.t.Helper()
	return c.Must(c.Try(http.MethodPost, "/v1/judge"+query, strings.NewReader(body), headers...))
}

// Must fails the test if there was no response.
func (c Client) Must(r Reply, err error) Reply {
	c.t.Helper()
	if err != nil {
		c.t.Error(err)
	}
	return r
}

// Try makes a request. It fails the test if the response breaks the contract.
func (c Client) Try(method, path string, body io.Reader, headers ...string) (Reply, error) {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, body)
	if err != nil {
		return Reply{}, err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	return c.Read(response)
}

// Read checks and decodes a response.
func (c Client) Read(response *http.Response) (Reply, error) {
	c.t.Helper()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return Reply{}, err
	}
	r := Reply{StatusCode: response.StatusCode, Header: response.Header, Body: string(data)}
	if err := c.Conforms(response.Request.Method, response.Request.URL.Path, r); err != nil {
		c.t.Errorf("%s %s: %d breaks the contract: %v\n%s", response.Request.Method, response.Request.URL, r.StatusCode, err, data)
	}
	if bytes.HasPrefix(data, []byte("{")) {
		err = json.Unmarshal(data, &r, json.MatchCaseInsensitiveNames(true))
	}
	return r, err
}

// Conforms says how r differs from what the document promises. It is stricter
// than the document in one way: a field that is not described is an error.
func (c Client) Conforms(method, path string, r Reply) error {
	if strings.HasPrefix(path, "/v1/decisions/") {
		path = "/v1/decisions/{id}"
	}
	operation := c.At(c.Document, "paths", path, strings.ToLower(method))
	described := c.At(operation, "responses", fmt.Sprint(r.StatusCode))
	if operation == nil {
		described = c.At(c.Document, "components", "responses", "NotFound")
	}
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	schema := c.At(described, "content", mediaType, "schema")
	if schema == nil {
		return fmt.Errorf("this status with the type %q is not described", mediaType)
	}
	for name := range c.At(described, "headers") {
		if c.At(described, "headers", name)["required"] == true && r.Header.Get(name) == "" {
			return fmt.Errorf("the header %s is missing", name)
		}
	}
	var value any = r.Body
	if strings.HasSuffix(mediaType, "json") {
		value = nil
		if err := json.Unmarshal([]byte(r.Body), &value); err != nil {
			return err
		}
	}
	return c.validate(fmt.Sprint(method, path, r.StatusCode), schema, value)
}

func (c Client) validate(name string, schema map[string]any, value any) error {
	resolved, ok := c.schemas.Load(name)
	if !ok {
		data, err := json.Marshal(c.strict(schema))
		if err != nil {
			return err
		}
		var parsed jsonschema.Schema
		if err := parsed.UnmarshalJSON(data); err != nil {
			return err
		}
		if resolved, err = parsed.Resolve(nil); err != nil {
			return err
		}
		c.schemas.Store(name, resolved)
	}
	return resolved.(*jsonschema.Resolved).Validate(value)
}

// strict copies a schema with its references filled in and its objects closed.
func (c Client) strict(schema map[string]any) map[string]any {
	result := map[string]any{}
	for key, value := range schema {
		if child := c.At(schema, key); child != nil {
			value = c.strict(child)
		}
		result[key] = value
	}
	if result["properties"] != nil {
		result["additionalProperties"] = false
	}
	return result
}

// At walks down from a part of the document, following references.
func (c Client) At(node map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		node, _ = node[key].(map[string]any)
		if ref, ok := node["$ref"].(string); ok {
			if node = c.At(c.Document, strings.Split(ref, "/")[1:]...); node == nil {
				c.t.Errorf("the reference %s leads nowhere", ref)
			}
		}
	}
	return node
}
