package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// watch gives res the body that the client is to get.
func (x *exchange) watch(res *http.Response) {
	if !isStream(res) {
		x.watchWhole(res)
		return
	}
	upstream := res.Body
	reader, writer := io.Pipe()
	res.Body, res.ContentLength = reader, -1
	res.Header.Del("Content-Length")
	go func() {
		defer upstream.Close()
		defer func() {
			if cause := recover(); cause != nil { // the other streams must go on
				x.tell(fmt.Sprint("internal error: ", cause))
				writer.CloseWithError(io.ErrUnexpectedEOF)
			}
		}()
		writer.CloseWithError(x.relay(newEvents(upstream), writer))
	}()
}

func (x *exchange) watchWhole(res *http.Response) {
	body, whole := peek(&res.Body, res.ContentLength)
	if !whole {
		return
	}
	s := newSplice(nil)
	if s.first.take(x.wire, body); !x.carryOn(s) {
		return
	}
	body = x.wire.whole(s)
	res.Body, res.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	res.Header.Set("Content-Length", strconv.Itoa(len(body)))
}

// relay passes a stream on event by event, and holds back only what may be its ending.
func (x *exchange) relay(upstream *events, client io.Writer) error {
	s := newSplice(client)
	pings := &pinger{client: client, ping: x.wire.ping(), interval: cmp.Or(x.pingInterval, pingInterval)}
	defer pings.stop()
	var held []byte
	var err error
	for err == nil && !s.first.over && x.mayBeStop(s.first) {
		var raw, data []byte
		raw, data, err = upstream.next()
		s.first.take(x.wire, data)
		held = append(held, raw...)
		if s.first.reason != "" || len(s.first.calls()) > 0 {
			pings.start()
			continue
		}
		if _, err := client.Write(held); err != nil {
			return err
		}
		held = held[:0]
		s.shown()
	}

	ended := s.first.over || errors.Is(err, io.EOF)
	continued := ended && x.carryOn(s)
	pings.stop()
	if continued {
		_, err = client.Write(x.wire.end(s))
		return err
	}
	if _, writeErr := client.Write(held); writeErr != nil || err != nil && !errors.Is(err, errTooLarge) {
		return cmp.Or(writeErr, err)
	}
	_, err = upstream.WriteTo(client)
	return err
}

// mayBeStop is false once a reply that is still coming calls a tool to work with.
func (x *exchange) mayBeStop(r *reply) bool {
	for _, c := range r.calls() {
		if c.name != "" && !finishes(c.name, nil) && !x.submitsByShell() {
			return false
		}
	}
	return !r.unreadable
}

// A pinger keeps a client waiting while events are held. Its writes fall
// between those of whole events, since a pipe takes one write at a time.
type pinger struct {
	client   io.Writer
	ping     []byte
	interval time.Duration

	done    chan struct{}
	running sync.WaitGroup
}

func (p *pinger) start() {
	if p.done != nil {
		return
	}
	done := make(chan struct{})
	p.done = done
	p.running.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(p.interval):
				_, _ = p.client.Write(p.ping) // the relay's own next write fails too
			}
		}
	})
}

func (p *pinger) stop() {
	if p.done != nil {
		close(p.done)
		p.running.Wait()
		p.done = nil
	}
}
