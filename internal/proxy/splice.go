package proxy

import (
	"bytes"
	"io"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

const maxMarkBytes = 400

// A splice is the one reply that the client gets for several rounds: the first
// round's head, the text of them all, and the last round's calls and ending.
type splice struct {
	first, last *reply
	// added is the text after the first round's. Until there is some, that round can go out as it was.
	added []byte
	// waiting is text that is added only if the model turns out to have something to give.
	waiting []byte
	// laterInput and laterOutput count the further rounds' tokens.
	laterInput, laterOutput int

	// stream is nil where the client gets the reply whole. The rest is what it has been sent.
	stream                io.Writer
	shownText, shownParts int
	shownOpen             []int
	roleShown, began      bool
}

func newSplice(stream io.Writer) *splice {
	first := newReply()
	return &splice{first: first, last: first, stream: stream}
}

// shown notes that the client has all that was read of the first round.
func (s *splice) shown() {
	s.shownText, s.shownParts, s.shownOpen = len(s.first.text), len(s.first.parts), s.shownOpen[:0]
	s.roleShown = len(s.first.envelope) > 0
	for _, p := range s.first.parts {
		if !p.closed {
			s.shownOpen = append(s.shownOpen, p.index)
		}
	}
}

// mark shows the user a nudge, by the first line of its next step. A verifier's output comes after that.
func (s *splice) mark(nudge string) {
	_, step, _ := strings.Cut(nudge, "\n")
	step, _, _ = strings.Cut(step, "\n")
	s.waiting = append(bytes.TrimRight(s.waiting, " \n"), "\n\n"+transcript.SentBack+text.Line(step, maxMarkBytes)+"\n\n"...)
}

// say adds a further round's text.
func (s *splice) say(w wire, words string) {
	s.waiting = append(s.waiting, words...)
	if strings.TrimSpace(words) != "" {
		s.flush(w)
	}
}

func (s *splice) flush(w wire) {
	if len(s.waiting) == 0 {
		return
	}
	if s.stream != nil {
		// The first round's last words may have come with its ending. A failed write means that the client has gone.
		_, _ = s.stream.Write(w.say(s, string(s.first.text[s.shownText:])+string(s.waiting)))
		s.shownText, s.began = len(s.first.text), true
	}
	s.added, s.waiting = append(s.added, s.waiting...), nil
}

// usage has the first round's input and all the output. Clients take the two for
// the size of the context, and would compact early if inputs were added up.
func (s *splice) usage(w wire) members {
	_, output := w.tokens()
	usage := s.first.usage.with(nil)
	for _, name := range []string{output, "total_tokens"} {
		if s.first.usage[name] != nil {
			usage[name] = s.first.usage.number(name) + s.laterOutput
		}
	}
	return usage
}
