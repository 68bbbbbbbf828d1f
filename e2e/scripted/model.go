//go:build e2e

// Package scripted is a model that replies from a script, over the wire formats
// that agent hosts speak, and keeps what it was sent.
package scripted

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// A Reply is text that ends the turn, or else a call of Tool.
type Reply struct {
	Text string
	Tool string
	// Input is the call's arguments, or a string for a tool that takes free text.
	Input any
	// Status, if set, fails the request with Text as the body. HangsUp drops the connection instead.
	Status  int
	HangsUp bool
}

// A Request is one that the model received.
type Request struct {
	// Text is every key and string in the body, one a line, XML escapes undone.
	Text string
	// Tools names the tools on offer.
	Tools []string
	Bytes int
}

// A Model is an http.Handler. Set its fields while no host is running.
type Model struct {
	// Script answers the agent's own requests, in order.
	Script []Reply
	// Judge, if set, sees each request first, and answers those that it accepts.
	Judge func(Request) (Reply, bool)

	mu            sync.Mutex
	served        int
	agent, judged []Request
}

// AgentRequests are those that the script answered, and any past its end.
func (m *Model) AgentRequests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.agent)
}

// JudgeRequests are those that Judge answered.
func (m *Model) JudgeRequests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.judged)
}

// Forget drops the requests so far, and starts again at the top of Script.
func (m *Model) Forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.agent, m.judged = nil, nil
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	write := wireFor(r.URL.Path)
	if write == nil {
		http.NotFound(w, r)
		return
	}
	data, err := io.ReadAll(r.Body)
	var body object
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	request := Request{Text: html.UnescapeString(strings.Join(words(body), "\n")), Tools: tools(body), Bytes: len(data)}
	reply, id, ok := m.answer(request)
	if !ok {
		http.Error(w, `{"error":{"code":400,"message":"the script has run out"}}`, http.StatusBadRequest)
		return
	}
	switch {
	case reply.HangsUp:
		panic(http.ErrAbortHandler)
	case reply.Status != 0:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, reply.Text)
	default:
		write(exchange{w: w, id: id, request: body}, reply)
	}
}

func (m *Model) answer(r Request) (reply Reply, id string, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.served++
	id = fmt.Sprintf("%08d", m.served)
	if m.Judge != nil {
		if reply, ok := m.Judge(r); ok {
			m.judged = append(m.judged, r)
			return reply, id, true
		}
	}
	// Hosts ask for titles and the like on the side, without tools.
	if len(r.Tools) == 0 {
		return Reply{Text: "Calculator"}, id, true
	}
	m.agent = append(m.agent, r)
	if len(m.agent) > len(m.Script) {
		return Reply{}, id, false
	}
	return m.Script[len(m.agent)-1], id, true
}

func words(value any) (all []string) {
	switch v := value.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			all = append(all, words(item)...)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			all = append(append(all, key), words(v[key])...)
		}
	}
	return all
}

// tools finds the tools' names wherever one of the wire formats keeps them.
func tools(value any) (names []string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			names = append(names, tools(item)...)
		}
	case object:
		for _, key := range []string{"tools", "function", "functionDeclarations"} {
			names = append(names, tools(v[key])...)
		}
		items, _ := v["input"].([]any)
		for _, item := range items {
			if o, ok := item.(object); ok {
				names = append(names, tools(o["tools"])...)
			}
		}
		if name, ok := v["name"].(string); ok && len(names) == 0 {
			names = append(names, name)
		}
	}
	return names
}
