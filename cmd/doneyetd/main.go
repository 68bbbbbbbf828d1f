// Command doneyetd judges agents' stops over HTTP.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/doneyet-dev/doneyet/internal/server"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/store/postgres"
	"github.com/doneyet-dev/doneyet/internal/version"
)

const (
	exitFailure      = 2
	embeddedLogBytes = 256 << 20
	ballastBytes     = 16 << 20

	memoryPerByteInFlight = 6
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Once shutdown has begun, a second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := command(os.Getenv, run).ExecuteContext(ctx); err != nil {
		fmt.Fprintf(os.Stderr, "doneyetd: error: %v\n", err)
		if errors.Is(err, server.ErrNeedsToken) {
			fmt.Fprintf(os.Stderr, "doneyetd: hint: set %s or --token-file\n", tokensVariable)
		}
		os.Exit(exitFailure)
	}
}

func run(ctx context.Context, o options, c server.Config) error {
	listener, err := server.Listen(o.listen, c.Tokens)
	if err != nil {
		return err
	}
	defer listener.Close()
	where := "postgres"
	if o.database == "" {
		embedded := file.New(o.stateDir)
		embedded.MaxLogBytes = embeddedLogBytes
		if err := embedded.Ping(ctx); err != nil {
			return fmt.Errorf("open the state folder: %w", err)
		}
		c.Store, where = embedded, o.stateDir
	} else {
		database, err := postgres.Open(ctx, o.database)
		if err != nil {
			return err
		}
		defer database.Close()
		ctx, stopPruning := context.WithCancel(ctx)
		defer stopPruning()
		go keepPruned(ctx, database, o.retention, c.Log)
		c.Store = database
	}
	// So little stays live that the collector would run every few requests. This
	// spaces it out without being touched, and unlike GOGC does not scale up peaks.
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	// Left alone, the collector would let garbage double what large bodies take.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryPerByteInFlight * max(c.Limits.InFlightBytes, 2*c.Limits.BodyBytes, server.DefaultLimits().InFlightBytes))
	}
	c.Log.Info("listening", "address", listener.Addr().String(), "store", where, "tokens", len(c.Tokens), "version", version.String())
	return server.Serve(ctx, listener, c)
}

func keepPruned(ctx context.Context, database *postgres.Store, retention time.Duration, log *slog.Logger) {
	if retention == 0 {
		return
	}
	tick := time.NewTicker(min(max(retention/10, time.Second), time.Hour))
	defer tick.Stop()
	for {
		if err := database.Prune(ctx, retention); err != nil && ctx.Err() == nil {
			log.Error("retention", "error", err.Error())
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}
