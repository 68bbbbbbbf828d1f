// Package proxy stands between an agent and its model. Where a reply ends the
// turn too early, it asks the model again and joins the answers into one reply.
//
// It changes a request only to undo such a join, and keeps nothing from one to the next.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/webpage"
)

// maxBody is the size of the largest request, and reply, that is judged.
const maxBody = 16 << 20

const (
	// pingInterval is shorter than clients and load balancers let a stream be silent.
	pingInterval = 10 * time.Second
	// patience is how long a further call may be silent. The SDKs wait twice as long.
	patience     = 5 * time.Minute
	maxIdleConns = 256
)

// A Proxy forwards every request to one upstream.
type Proxy struct {
	Upstream *url.URL
	// Judge answers a stop. It must fail by letting the agent go.
	Judge func(context.Context, *host.Stop) host.Reply
	// Tell shows the user a note. It is called from many goroutines.
	Tell func(note string)
	// Exposed is set where clients reach the proxy by other names than loopback's.
	Exposed bool

	// Tests replace the defaults of these.
	pingInterval, patience time.Duration
}

// ParseUpstream checks a base URL. Its errors do not repeat it, as it may hold a key.
func ParseUpstream(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil, u.Scheme != "http" && u.Scheme != "https", u.Host == "":
		return nil, errors.New("want a URL that begins with http:// or https://")
	case u.User != nil:
		return nil, errors.New("the URL must hold no user or password: the client's own credentials are passed on")
	}
	return u, nil
}

// Handler serves the proxy.
func (p *Proxy) Handler() http.Handler {
	direct := http.DefaultTransport.(*http.Transport).Clone()
	direct.DisableCompression, direct.MaxIdleConns, direct.MaxIdleConnsPerHost = true, maxIdleConns, maxIdleConns
	reverse := &httputil.ReverseProxy{
		Rewrite:      p.route,
		Transport:    judging{p, direct},
		ErrorHandler: p.unreachable,
		ErrorLog:     log.New(io.Discard, "", 0), // a reply that breaks off does so for the client too
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if webpage.Sent(r) || !p.Exposed && webpage.ByOtherName(r) {
			refuse(w, http.StatusForbidden, "requests from web pages, or to another name than localhost, are refused")
			return
		}
		reverse.ServeHTTP(w, r)
	})
}

// route lets "/v1" be part of the upstream's URL, of the client's, or of both.
func (p *Proxy) route(r *httputil.ProxyRequest) {
	target := *p.Upstream
	if strings.HasPrefix(r.In.URL.Path, "/v1/") {
		target.Path = strings.TrimSuffix(strings.TrimSuffix(target.Path, "/"), "/v1")
	}
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	r.SetURL(&target)
}

func (p *Proxy) unreachable(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() != nil {
		return
	}
	message := fmt.Sprintf("no answer from %s: %v", p.Upstream.Host, err)
	p.tell(message)
	refuse(w, http.StatusBadGateway, message)
}

func (p *Proxy) tell(note string) { p.Tell("doneyet: " + note) }

// refuse answers in a shape that the SDKs of both wire formats show.
func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(members{"type": "error", "error": members{"type": "proxy_error", "message": "doneyet proxy: " + message}}))
}

// judging is the transport that looks at replies on their way back.
type judging struct {
	*Proxy
	direct http.RoundTripper
}

func (t judging) RoundTrip(r *http.Request) (*http.Response, error) {
	w := wireFor(r)
	if w == nil || r.Body == nil || r.ContentLength > maxBody {
		return t.direct.RoundTrip(r)
	}
	r = r.Clone(r.Context())
	body, whole := peek(&r.Body, r.ContentLength)
	if !whole {
		return t.direct.RoundTrip(r)
	}
	asked, ok := readRequest(body, r.Header)
	forwarded := asked
	if unmarked, changed := asked.unmarked(); changed {
		forwarded, _ = readRequest(unmarked, r.Header)
	}
	setBody(r, forwarded.body)
	if !ok {
		return t.direct.RoundTrip(r)
	}
	r.Header.Set("Accept-Encoding", "identity")
	res, err := t.direct.RoundTrip(r)
	if err == nil && readable(res) {
		x := &exchange{judging: t, wire: w, sent: r, asked: asked, forwarded: forwarded, submitsByShell: sync.OnceValue(asked.submitsByShell)}
		x.watch(res)
	}
	return res, err
}
