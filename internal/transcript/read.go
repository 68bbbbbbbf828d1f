package transcript

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/doneyet-dev/doneyet/internal/transcript/source"
)

// The errors that callers may test for.
var (
	// ErrFormat means that the input is no transcript, or a malformed document.
	ErrFormat = errors.New("not a transcript")
	// ErrTooLarge means that the input is past one of the limits.
	ErrTooLarge = source.ErrTooLarge
)

// Options say what to read, and how far back.
type Options struct {
	// Hosts read the hosts' own formats; hosts.Readers lists them.
	Hosts []Reader
	// Opens reports whether a User event starts a new objective. Reading ends at
	// the latest one that does. With nil, everything is read.
	Opens func(Event) bool
	// History is how many bytes of earlier conversation to keep besides.
	History int
	// Turns, if set, is the most turns of one objective that a stop of Replay holds.
	// A Summary stands for the earlier ones, after the message that opened it.
	Turns int
}

// ReadFile reads the end of the transcript at path. Unlike Read, it follows a
// forked session into the file of its parent.
func ReadFile(ctx context.Context, path string, o Options) (*Conversation, error) {
	f, err := open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	w, err := readWindow(ctx, f, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	w.followForks(ctx, path, o)
	return w.build(), nil
}

// Read reads the end of the transcript in r. If r can seek, as a file can, the
// cost does not depend on what comes before the present objective.
func Read(ctx context.Context, r io.Reader, o Options) (*Conversation, error) {
	w, err := readWindow(ctx, r, o)
	if err != nil {
		return nil, err
	}
	return w.build(), nil
}

// Parse reads the end of the transcript in data. It never opens a file.
func Parse(ctx context.Context, data []byte, o Options) (*Conversation, error) {
	src, err := source.FromBytes(data, MaxExpansion)
	if err != nil {
		return nil, err
	}
	w, err := windowOf(ctx, src, o)
	if err != nil {
		return nil, err
	}
	return w.build(), nil
}

func open(ctx context.Context, path string) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil || info.Mode().IsRegular():
		return os.Open(path)
	case info.IsDir():
		return nil, fmt.Errorf("%s: %w: it is a directory", path, ErrFormat)
	}
	// Opening a named pipe blocks until it has a writer.
	return source.Await(ctx, func() (*os.File, error) { return os.Open(path) }, func(f *os.File) { f.Close() })
}

func readWindow(ctx context.Context, r io.Reader, o Options) (*window, error) {
	src, err := source.Open(ctx, r)
	if err != nil {
		return nil, err
	}
	return windowOf(ctx, src, o)
}

func windowOf(ctx context.Context, src *source.Source, o Options) (*window, error) {
	f, err := o.readers().identify(src)
	if err != nil {
		return nil, err
	}
	if !f.document && !src.Streamed() {
		return f.readBackward(ctx, src, o)
	}
	h := &history{file: f, options: o}
	size, err := f.readForward(ctx, src, true, func(r *Record) error {
		h.add(r, r.end.Offset)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return h.final(size), nil
}
