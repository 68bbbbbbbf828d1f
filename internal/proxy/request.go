package proxy

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

const (
	// sessionHeader lets a client name its conversation.
	sessionHeader = "Doneyet-Session"
	// classHeader is how Claude Code says what a request is for.
	classHeader = "X-Claude-Code-Request-Class"
)

// A request is a step of an agent's work.
type request struct {
	body             []byte
	messages, system value
	header           http.Header
}

// readRequest reports whether the reply to body could be an early stop.
func readRequest(body []byte, header http.Header) (request, bool) {
	root, _, err := new(rawjson.Parser).Parse(body)
	r := request{body: body, messages: root.Get("messages"), system: root.Get("system"), header: header}
	return r, err == nil && offersTools(root) && wantsOneFreeReply(root) && r.isWork()
}

func offersTools(root value) bool {
	choice := root.Get("tool_choice")
	mode := choice.Get("type").Or(choice)
	return root.Get("tools").Len() > 0 && (!mode.Exists() || mode.Is("auto") || mode.Is("required") || mode.Is("any"))
}

func wantsOneFreeReply(root value) bool {
	choices, _ := root.Get("n").Int()
	format := root.Any("response_format", "output_format").Or(root.Get("output_config").Get("format"))
	shaped := format.Exists() && !format.Get("type").Is("text") || root.Any("audio", "grammar", "guided_json", "structured_outputs").Exists()
	return choices <= 1 && !shaped && !root.Get("logprobs").True()
}

// isWork rules out a prefilled reply, and side requests that keep the tools for the cache's sake.
func (r request) isWork() bool {
	var last value
	for message := range r.messages.Elements() {
		if !message.Get("role").Is("system") {
			last = message
		}
	}
	switch class := r.header.Get(classHeader); {
	case !last.Exists(), last.Get("role").Is("assistant"), class == "compaction", class == "auxiliary":
		return false
	case r.header.Get("User-Agent") == "doneyet": // the judge's own question, where its model is behind the proxy too
		return false
	case !last.Get("role").Is("user"):
		return true
	}
	words := strings.ToLower(transcript.TextOf(last.Get("content"), transcript.TextLimit))
	return !slices.ContainsFunc([]string{"respond with text only", "not call any tools", "not use any tools"}, func(ban string) bool {
		return strings.Contains(words, ban)
	})
}

// session names the conversation: as the client does, or else by its first words.
func (r request) session() (id string, guessed bool) {
	if id := r.header.Get(sessionHeader); id != "" {
		return id, false
	}
	var first strings.Builder
	for message := range r.messages.Elements() {
		if message.Get("role").Is("user") {
			first.WriteString(transcript.TextOf(message.Get("content"), transcript.PromptLimit))
		} else if first.Len() > 0 {
			break
		}
	}
	return store.Digest(first.String()), true
}

// submitsByShell reports whether the agent was told to finish with a shell command.
func (r request) submitsByShell() bool {
	return bytes.Contains(r.body, []byte(transcript.SubmitCommand))
}

// followedBy is the body with messages added. All else keeps its bytes, and so the upstream's cache.
func (r request) followedBy(more []members) []byte {
	list := r.messages.Raw()
	start := r.offsetOf(r.messages)
	return slices.Concat(r.body[:start], extended(list, more), r.body[start+len(list):])
}

// offsetOf relies on a value being a slice of the body.
func (r request) offsetOf(v value) int { return cap(r.body) - cap(v.Raw()) }

// conversation is what the judge reads. It has none of the request's other
// members, which might pass for the facts that a host gives.
func (r request) conversation(more []members) []byte {
	system := cmp.Or(string(r.system.Raw()), "null")
	return slices.Concat([]byte(`{"system":`+system+`,"messages":`), extended(r.messages.Raw(), more), []byte("}"))
}

// extended joins two lists, neither of which is empty.
func extended(list []byte, more []members) []byte {
	return slices.Concat(list[:len(list)-1], []byte(","), encode(more)[1:])
}
