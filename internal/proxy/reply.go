package proxy

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// maxParts bounds the work at each event of a stream.
const maxParts = 1000

// A wire is a provider's format.
type wire interface {
	// read adds to r a whole body, or one event of a stream.
	read(r *reply, data value)
	// message is r as a part of the history, with words standing in for none.
	message(r *reply, words string) members
	// results answers each of r's calls with text.
	results(r *reply, text string) []members
	// tokens names the counts of input and of output in a reply's usage.
	tokens() (input, output string)

	// whole is the body of a reply that was continued.
	whole(s *splice) []byte
	// These are the events of one: text after what the client has seen, the rest, and a sign of life.
	say(s *splice, text string) []byte
	end(s *splice) []byte
	ping() []byte
}

func wireFor(r *http.Request) wire {
	switch path := strings.TrimSuffix(r.URL.Path, "/"); {
	case r.Method != http.MethodPost:
	case strings.HasSuffix(path, "/chat/completions"):
		return chat{}
	case strings.HasSuffix(path, "/messages"):
		return messages{}
	}
	return nil
}

// A reply is what one call of the model has given so far.
type reply struct {
	text  []byte
	parts []*part
	// reason is why the model stopped, and ending all that it says about that.
	reason string
	ending object
	// envelope has the reply's id and model, and extras the message's other members, such as reasoning.
	envelope, extras, usage object
	// usageApart means that the usage came in a chunk of its own.
	usageApart bool

	// signed means that it has reasoning which must come back as it is, after the very same messages.
	signed bool
	// unreadable means that it has an error, or something that is not understood.
	unreadable bool
	// over means that its stream's last event has come.
	over bool

	parser rawjson.Parser
}

// A part is a tool call, or any other block of content.
type part struct {
	index  int
	fields object
	closed bool

	isCall    bool
	name      string
	arguments []byte
}

func newReply() *reply {
	return &reply{ending: object{}, envelope: object{}, extras: object{}, usage: object{}}
}

// take reads a body, or an event's data.
func (r *reply) take(w wire, data []byte) {
	if r.over = r.over || string(data) == "[DONE]"; r.over || len(data) == 0 {
		return
	}
	v, _, err := r.parser.Parse(data)
	if err != nil || !jsontext.Value(data).IsValid(lenient()) || v.Get("error").Exists() {
		r.unreadable = true
		return
	}
	w.read(r, v)
	r.unreadable = r.unreadable || len(r.parts) > maxParts
}

func (r *reply) addPart(index int) *part {
	p := &part{index: index, fields: object{}}
	r.parts = append(r.parts, p)
	return p
}

// partAt returns nil if there is none.
func (r *reply) partAt(index int) *part {
	for _, p := range slices.Backward(r.parts) {
		if p.index == index {
			return p
		}
	}
	return nil
}

func (r *reply) calls() []*part {
	return slices.DeleteFunc(slices.Clone(r.parts), func(p *part) bool { return !p.isCall })
}

func (r *reply) isBlank() bool { return len(r.calls()) == 0 && strings.TrimSpace(string(r.text)) == "" }

// isStop reports whether the model chose to end its turn.
func (r *reply) isStop() bool {
	chose := slices.Contains([]string{"stop", "end_turn", "tool_calls", "tool_use"}, r.reason)
	return chose && !r.unreadable && !slices.ContainsFunc(r.calls(), func(c *part) bool { return !finishes(c.name, c.arguments) })
}

// finishes leaves out the tools by which frameworks get structured output.
func finishes(name string, arguments []byte) bool {
	return transcript.Finishes(name, arguments) && !scan.ContainsAny(scan.Squash(name), "finalresult", "structuredoutput")
}

func hasSignature(reasoning value) bool { return textOf(reasoning.Any("signature", "data")) != "" }
