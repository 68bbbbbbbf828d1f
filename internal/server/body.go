package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/text"
)

const (
	// upfrontBytes is the most memory that a Content-Length is taken on trust for.
	upfrontBytes = 256 << 10
	gzipMagic    = "\x1f\x8b"
)

// readBody returns the body as UTF-8.
func (s *server) readBody(x *exchange) ([]byte, *problem) {
	body, p := s.receive(x)
	if p != nil {
		return nil, p
	}
	// The transcript's reader would decompress it, to beyond the limit on size.
	if encoding := x.r.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") || bytes.HasPrefix(body, []byte(gzipMagic)) {
		return nil, refuse(unsupportedEncoding, "The body must not be compressed.")
	}
	return text.UTF8(body), nil
}

func (s *server) receive(x *exchange) ([]byte, *problem) {
	limit := s.Limits.BodyBytes
	var body []byte
	var err error
	control := http.NewResponseController(x.w)
	if x.r.ContentLength <= limit {
		_ = control.SetReadDeadline(time.Now().Add(s.Limits.Timeout))
		body, err = s.readCounted(x)
	}
	switch {
	case max(x.r.ContentLength, int64(len(body))) > limit:
		return nil, refuse(tooLarge, "The body is larger than %d bytes.", limit)
	case errors.Is(err, errNoRoom):
		return nil, refuse(overloaded, "Too many bytes are in flight already.")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(incompleteBody, "The body did not arrive within %v.", s.Limits.Timeout)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, refuse(incompleteBody, "The body could not be read: %v.", err)
	}
	// Left in force, the deadline would cancel the request while it is being judged.
	_ = control.SetReadDeadline(time.Time{})
	x.unread = false
	return body, s.awaitTurn(x, int64(len(body)))
}

var errNoRoom = errors.New("no room for the body")

// readCounted reads until an error, io.EOF included, or a byte past the limit. Its
// buffer counts as in flight, and grows only as bytes arrive.
func (s *server) readCounted(x *exchange) (body []byte, err error) {
	most := s.bodies.least
	if x.r.ContentLength >= 0 {
		most = x.r.ContentLength + 1
	}
	for err == nil && int64(len(body)) < most {
		if len(body) == cap(body) {
			size := min(max(2*x.received, upfrontBytes), most)
			if !s.bodies.take(x.owner, size-x.received) {
				return nil, errNoRoom
			}
			body, x.received = append(make([]byte, 0, size), body...), size
		}
		var n int
		n, err = x.r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
	}
	return body, err
}
