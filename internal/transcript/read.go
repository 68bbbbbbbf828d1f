package transcript

import (
	"context"
	"errors"
	"io"
	"time"
)

// Options say how far back to read.
type Options struct {
	// Opens reports whether a User event starts a new objective. Reading ends at
	// the latest one that does. With nil, everything is read.
	Opens func(Event) bool
	// History is how many bytes of earlier conversation to keep besides.
	History int
}

// A Stop is one past end of a turn.
type Stop struct {
	// Conversation is what Read would give for the transcript up to End.
	Conversation *Conversation
	End          Position
	Time         time.Time
	// Next is what the user typed next, if anything.
	Next string
}

var errNoReader = errors.New("no transcript reader is built in")

// ReadFile reads the end of the transcript at path.
func ReadFile(ctx context.Context, path string, o Options) (*Conversation, error) {
	return nil, errNoReader
}

// Read reads the end of the transcript in r.
func Read(ctx context.Context, r io.Reader, o Options) (*Conversation, error) {
	return nil, errNoReader
}

// Parse reads the end of the transcript in data. It never opens a file.
func Parse(ctx context.Context, data []byte, o Options) (*Conversation, error) {
	return nil, errNoReader
}

// Replay calls visit for each stop in r, oldest first, in one pass.
func Replay(ctx context.Context, r io.Reader, o Options, visit func(Stop) error) error {
	return errNoReader
}
