//go:build unix

package transcript_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestNamedPipe(t *testing.T) {
	fifo := func() string {
		path := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Skip("no named pipes here:", err)
		}
		return path
	}
	path, data := fifo(), sample(t, "claude-code/edit_failing_test.jsonl")
	written := make(chan error)
	go func() { written <- os.WriteFile(path, data, 0o600) }()
	c, err := transcript.ReadFile(t.Context(), path, lastTurn)
	if err := errors.Join(err, <-written); err != nil {
		t.Fatal(err)
	}
	equal(t, c, parseWith(t, data, lastTurn))

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := transcript.ReadFile(ctx, fifo(), lastTurn); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with no writer: err = %v", err)
	}
}
