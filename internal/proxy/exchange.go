package proxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/doneyet-dev/doneyet/internal/host"
)

// hostName is what the log calls the proxy.
const hostName = "proxy"

// noReply stands for an empty reply in the history, where providers refuse one.
const noReply = "(no reply)"

var (
	errSigned = errors.New("it has signed thinking, which cannot be moved into another reply")
	errBroken = errors.New("its reply broke off or could not be read")
)

// An exchange is one request of the client's, with all the rounds that answer it.
type exchange struct {
	judging
	wire wire
	sent *http.Request
	// asked is the request as the client wrote it, and forwarded as the model got it.
	asked, forwarded request
	// submitsByShell is asked at every event of a call.
	submitsByShell func() bool
}

// carryOn nudges the model for as long as the judge says, and reports whether anything was added to the reply.
func (x *exchange) carryOn(s *splice) bool {
	// The judge knows a nudge only as a message, but a call must be answered by its result.
	var forJudge, forModel []members
	for r := s.first; r.isStop(); {
		forJudge = append(forJudge, x.wire.message(r, ""))
		nudge := x.judge(forJudge, r)
		if nudge == "" {
			break
		}
		asMessage := members{"role": "user", "content": nudge}
		forJudge, forModel = append(forJudge, asMessage), append(forModel, x.wire.message(r, noReply))
		if len(r.calls()) > 0 {
			forModel = append(forModel, x.wire.results(r, nudge)...)
		} else {
			forModel = append(forModel, asMessage)
		}

		s.mark(nudge)
		var err error
		if r, err = x.ask(forModel, s); err != nil {
			x.tellUnlessGone("the model was asked again, but the reply ends as it did before: " + err.Error() + ".")
			break
		}
		if !r.isBlank() {
			s.last = r
			s.flush(x.wire)
		}
	}
	if s.laterInput > 0 {
		x.tellUnlessGone(fmt.Sprintf("asking again took %d input tokens, which the reply's usage leaves out.", s.laterInput))
	}
	return len(s.added) > 0
}

func (x *exchange) judge(rounds []members, latest *reply) (nudge string) {
	stop := &host.Stop{
		Host: &host.Host{Name: hostName, Title: "The proxy"}, Messages: x.asked.conversation(rounds),
		Stamp:     rand.Text(), // no stop comes twice: a client that asks again gets another reply
		Continued: len(rounds) > 1, Subagent: x.asked.header.Get(classHeader) == "subagent", Signed: latest.signed,
	}
	stop.Session, stop.Guessed = x.asked.session()
	answer := x.Judge(x.sent.Context(), stop)
	if answer.Note != "" && x.sent.Context().Err() == nil {
		x.Tell(answer.Note)
	}
	return answer.Nudge
}

func (x *exchange) tellUnlessGone(note string) {
	if x.sent.Context().Err() == nil {
		x.tell(note)
	}
}

// ask sends the client's request again, with more messages, and adds the reply's text to s.
func (x *exchange) ask(more []members, s *splice) (*reply, error) {
	ctx, cancel := context.WithCancelCause(x.sent.Context())
	defer cancel(nil)
	limit := cmp.Or(x.patience, patience)
	silence := time.AfterFunc(limit, func() { cancel(fmt.Errorf("it was silent for %s", limit)) })
	defer silence.Stop()

	again := x.sent.Clone(ctx)
	setBody(again, x.forwarded.followedBy(more))
	again.Header.Del("Idempotency-Key") // it would fetch the first reply again
	again.Header.Del("Expect")
	res, err := x.direct.RoundTrip(again)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer res.Body.Close()
	if !readable(res) {
		return nil, fmt.Errorf("the upstream answered with status %d", res.StatusCode)
	}

	r, said := newReply(), 0
	err = x.receive(res, r, func() {
		silence.Reset(limit)
		if s.stream != nil {
			s.say(x.wire, string(r.text[said:]))
			said = len(r.text)
		}
	})
	input, output := x.wire.tokens()
	s.laterInput, s.laterOutput = s.laterInput+r.usage.number(input), s.laterOutput+r.usage.number(output)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	s.say(x.wire, string(r.text[said:]))
	return r, nil
}

// receive reads a further round into r, and calls progress after each sound event of a stream.
func (x *exchange) receive(res *http.Response, r *reply, progress func()) (err error) {
	if isStream(res) {
		for stream := newEvents(res.Body); err == nil && !r.over; progress() {
			var data []byte
			_, data, err = stream.next()
			if r.take(x.wire, data); r.signed || r.unreadable {
				break
			}
		}
	} else if body, whole := peek(&res.Body, res.ContentLength); whole {
		r.take(x.wire, body)
	}
	switch {
	case r.signed:
		return errSigned
	case r.unreadable, r.reason == "":
		return errBroken
	}
	return nil
}
