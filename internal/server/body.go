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
	// maxUpfrontBytes is the most memory that a Content-Length is taken on trust for.
	maxUpfrontBytes = 256 << 10
	gzipMagic       = "\x1f\x8b"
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
		return nil, refuse(tooLarge, "The body is larger than %d bytes.", limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(incompleteBody, "The body did not arrive within %v.", s.Limits.Timeout)
	case err != nil:
		return nil, refuse(incompleteBody, "The body could not be read: %v.", err)
	}
	// Left in force, the deadline would cancel the request while it is being judged.
	_ = control.SetReadDeadline(time.Time{})
	x.unread = false
	return body.Bytes(), nil
}
