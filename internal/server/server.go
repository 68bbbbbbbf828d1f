// Package server is the HTTP interface of doneyetd. openapi.json is its contract.
package server

import (
	"context"
	_ "embed"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

//go:embed openapi.json
var openAPI []byte

// Limits bound what one request, and all of them together, may cost.
type Limits struct {
	BodyBytes int64
	// InFlightBytes is for all bodies together. There is always room for two of the largest.
	InFlightBytes int64
	// Concurrent is how many requests to /v1 are served at once.
	Concurrent int
	// Timeout is for a body to arrive, then for its turn if it is large, and then for judging it.
	Timeout time.Duration
	// StoreTimeout is how long a silent store is waited for.
	StoreTimeout time.Duration
}

// DefaultLimits suit one small machine.
func DefaultLimits() Limits {
	return Limits{BodyBytes: 8 << 20, InFlightBytes: 128 << 20, Concurrent: 128, Timeout: 30 * time.Second, StoreTimeout: 5 * time.Second}
}

// A Store is a store.Store that can say whether it is usable.
type Store interface {
	store.Store
	Ping(ctx context.Context) error
}

// A Config is what the operator chose. Every field but Tokens must be set.
type Config struct {
	// Judge is what requests start from. They can change its policy and make it
	// unattended, and nothing else.
	Judge pipeline.Judge
	Store Store
	// Tokens are who may call. With none, any program on this machine may.
	Tokens Tokens
	Limits Limits
	Log    *slog.Logger
}

type server struct {
	Config
	metrics       *metrics
	slots, bodies *pool
	judging       *semaphore.Weighted
	parsers       sync.Pool
}

// An exchange is one request, with what is learnt while answering it.
type exchange struct {
	w     http.ResponseWriter
	r     *http.Request
	owner string
	// unread means that the client may still be sending the body.
	unread bool
	// received and judged are the bytes that it holds of the server's bodies and judging.
	received, judged int64
	// notes go into the request's log line.
	notes []slog.Attr
}

// A handler writes a 200 response, or returns why not.
type handler func(*exchange) *problem

type route struct {
	method, path string
	handle       handler
}

func (s *server) routes() []route {
	return []route{
		{http.MethodPost, "/v1/judge", s.authorized(s.admitted(s.judge))},
		{http.MethodGet, "/v1/decisions", s.authorized(s.admitted(s.listDecisions))},
		{http.MethodGet, "/v1/decisions/{id}", s.authorized(s.admitted(s.getDecision))},
		{http.MethodGet, "/metrics", s.authorized(s.metrics.serve)},
		{http.MethodGet, "/openapi.json", serveOpenAPI},
		{http.MethodGet, "/healthz", healthy},
		{http.MethodGet, "/readyz", s.ready},
	}
}

// New returns the service's handler.
func New(c Config) http.Handler {
	s := &server{Config: c, slots: newPool(int64(c.Limits.Concurrent), 1, c.Tokens)}
	largest := min(c.Limits.BodyBytes, math.MaxInt64/4) + 1
	s.bodies = newPool(max(c.Limits.InFlightBytes, 2*largest), largest, c.Tokens)
	s.judging = semaphore.NewWeighted(s.bodies.size / judgedShare)
	s.parsers.New = func() any { return new(rawjson.Parser) }
	s.metrics = newMetrics(s.slots.inUse)
	mux := http.NewServeMux()
	for _, r := range s.routes() {
		mux.Handle(r.path, s.observed(r.path, only(r.method, r.handle)))
	}
	mux.Handle("/", s.observed("other", func(*exchange) *problem {
		return refuse(notFound, "There is no such route; /openapi.json lists them.")
	}))
	return mux
}

// observed answers with handle, and counts and logs the result.
func (s *server) observed(route string, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		x := &exchange{w: w, r: r, unread: r.ContentLength != 0}
		status, level := http.StatusOK, slog.LevelInfo
		if p := recovering(handle, x); p != nil {
			x.writeProblem(p)
			status = p.Status
			x.note(slog.String("problem", p.Code))
			if p.cause != nil {
				level = slog.LevelError
				x.note(slog.String("error", p.cause.Error()))
			}
		} else if route == "/healthz" || route == "/readyz" || route == "/metrics" {
			level = slog.LevelDebug
		}
		took := time.Since(start)
		s.metrics.countRequest(route, status, took)
		x.note(slog.String("route", route), slog.Int("status", status), slog.Float64("ms", float64(took.Microseconds())/1000))
		s.Log.LogAttrs(r.Context(), level, "request", x.notes...)
	}
}

func (x *exchange) note(attrs ...slog.Attr) { x.notes = append(x.notes, attrs...) }

func recovering(handle handler, x *exchange) (p *problem) {
	defer func() {
		if v := recover(); v != nil {
			p = failure(internalError, "doneyetd failed. Let the agent stop.", fmt.Errorf("panic: %v\n%s", v, debug.Stack()))
		}
	}()
	return handle(x)
}

func only(method string, next handler) handler {
	return func(x *exchange) *problem {
		if x.r.Method == method || x.r.Method == http.MethodHead && method == http.MethodGet {
			return next(x)
		}
		x.w.Header().Set("Allow", method)
		return refuse(methodNotAllowed, "This route takes %s.", method)
	}
}

func serveOpenAPI(x *exchange) *problem {
	x.write(http.StatusOK, jsonType, openAPI)
	return nil
}

func healthy(x *exchange) *problem {
	x.write(http.StatusOK, jsonType, []byte(`{"status":"ok"}`+"\n"))
	return nil
}

func (s *server) ready(x *exchange) *problem {
	ctx, cancel := s.storeContext(x)
	defer cancel()
	if err := s.Store.Ping(ctx); err != nil {
		return storeFailure(x, err)
	}
	return healthy(x)
}

func (s *server) storeContext(x *exchange) (context.Context, context.CancelFunc) {
	return context.WithTimeout(x.r.Context(), s.Limits.StoreTimeout)
}
