package proxy

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
)

var errTooLarge = errors.New("the reply is too large to judge")

// peek reads a body of up to maxBody bytes, and leaves in its place one that
// reads the same from the start, any error included.
func peek(body *io.ReadCloser, size int64) (data []byte, whole bool) {
	original := *body
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), maxBody)+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(original, maxBody+1))
	data, whole = buffer.Bytes(), err == nil && buffer.Len() <= maxBody
	if whole {
		_ = original.Close()
		*body = io.NopCloser(bytes.NewReader(data))
		return data, true
	}
	rest := io.Reader(original)
	if err != nil {
		rest = broken{err}
	}
	*body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(data), rest), original}
	return nil, false
}

// setBody also lets the transport start again, where a connection closes before it took r.
func setBody(r *http.Request, body []byte) {
	r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
}

type broken struct{ err error }

func (b broken) Read([]byte) (int, error) { return 0, b.err }

func readable(res *http.Response) bool {
	encoding := res.Header.Get("Content-Encoding")
	return res.StatusCode == http.StatusOK && (encoding == "" || encoding == "identity")
}

func isStream(res *http.Response) bool {
	kind, _, _ := mime.ParseMediaType(res.Header.Get("Content-Type")) // a bad one is no stream
	return kind == "text/event-stream"
}

// events reads the first maxBody bytes of a stream of server-sent events. The
// embedded Reader has whatever follows the last one returned.
type events struct {
	*bufio.Reader
	size      int
	raw, data []byte
}

func newEvents(stream io.Reader) *events { return &events{Reader: bufio.NewReader(stream)} }

// next returns an event as it was written, and its data. Both are valid until
// the next call. With an error, they are what there was of the event.
func (e *events) next() (raw, data []byte, err error) {
	e.raw, e.data = e.raw[:0], e.data[:0]
	for start := 0; err == nil; start = len(e.raw) {
		err = e.appendLine()
		line := bytes.TrimPrefix(bytes.TrimSpace(e.raw[start:]), []byte("\ufeff"))
		if len(line) == 0 {
			break
		}
		if value, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			e.data = append(append(e.data, value...), '\n')
		}
	}
	return e.raw, bytes.TrimSpace(e.data), err
}

func (e *events) appendLine() error {
	for {
		piece, err := e.ReadSlice('\n')
		e.raw = append(e.raw, piece...)
		if e.size += len(piece); e.size > maxBody {
			return errTooLarge
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}
