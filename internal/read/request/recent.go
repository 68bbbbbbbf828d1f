package request

import (
	"maps"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/memo"
)

var (
	requests memo.Recent[*Request]
	parts    memo.Recent[Part]
	kinds    memo.Recent[Kind]
)

// Read reads one message of the user's. The result is the caller's to change.
func Read(text string) *Request { return requests.Get(text, readRequest).clone() }

// ReadPart reads one todo, step of a plan or proposed next step.
func ReadPart(text string) Part { return parts.Get(text, readPart).clone() }

// KindOf reads what part a message plays.
func KindOf(message string) Kind {
	if len(message) > 2*opening {
		return kinds.Get(message, readKind)
	}
	return requests.Get(message, readRequest).kind
}

func (r *Request) clone() *Request {
	c := *r
	c.Parts = slices.Clone(r.Parts)
	for i, p := range r.Parts {
		c.Parts[i] = p.clone()
	}
	c.Files, c.Protected, c.Only = slices.Clone(r.Files), slices.Clone(r.Protected), slices.Clone(r.Only)
	c.Commands, c.Bars = slices.Clone(r.Commands), slices.Clone(r.Bars)
	c.Terms, c.RuledOut = maps.Clone(r.Terms), maps.Clone(r.RuledOut)
	if r.Count != nil {
		count := *r.Count
		c.Count = &count
	}
	return &c
}

func (p Part) clone() Part {
	p.Terms, p.Names, p.Commands = maps.Clone(p.Terms), slices.Clone(p.Names), slices.Clone(p.Commands)
	return p
}
