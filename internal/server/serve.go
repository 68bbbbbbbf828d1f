package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 32 << 10
)

// ErrNeedsToken means that an address beyond loopback was asked for with no token set.
var ErrNeedsToken = errors.New("refusing to listen beyond loopback without a token")

// Listen opens address, which must be loopback unless there are tokens.
func Listen(address string, tokens Tokens) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listen: %w", err)
	}
	if len(tokens) == 0 && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%q: %w", address, ErrNeedsToken)
	}
	return net.Listen("tcp", resolved.String())
}

// Serve answers on l until ctx ends, and then finishes the requests under way.
func Serve(ctx context.Context, l net.Listener, c Config) error {
	longest := 3*c.Limits.Timeout + c.Limits.StoreTimeout + headerTimeout
	s := &http.Server{
		Handler:           New(c),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       longest,
		WriteTimeout:      longest,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(c.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(l) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve: %w", err)
	case <-ctx.Done():
	}
	c.Log.Info("shutting down")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longest)
	defer cancel()
	if err := s.Shutdown(ctx); err != nil {
		return errors.Join(fmt.Errorf("shut down: %w", err), s.Close())
	}
	return nil
}
