package file

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	dirMode  = 0o700
	fileMode = 0o600

	// noWait keeps a pipe in a file's place from blocking, and spares Go four
	// system calls at each opening.
	noWait = syscall.O_NONBLOCK

	lockRetry = 2 * time.Millisecond
)

// A lock guards the files of one directory. The system frees it when its
// holder dies. Its file is never removed, since two holders could then lock
// different files of one name.
type lock struct {
	dir string
	// turn queues this process's goroutines, so that only one polls the file.
	turn chan struct{}
}

func newLock(dir string) *lock { return &lock{dir: dir, turn: make(chan struct{}, 1)} }

func (l *lock) path() string { return filepath.Join(l.dir, "lock") }

func (l *lock) acquire(ctx context.Context) (release func(), err error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	file := flock.New(l.path(), flock.SetFlag(os.O_RDWR|os.O_CREATE|noWait), flock.SetPermissions(fileMode))
	_, err = file.TryLockContext(ctx, lockRetry)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(l.dir, dirMode); err == nil {
			_, err = file.TryLockContext(ctx, lockRetry)
		}
	}
	if err != nil {
		<-l.turn
		return nil, err
	}
	return func() {
		file.Close()
		<-l.turn
	}, nil
}
