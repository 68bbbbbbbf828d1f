package file

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/budget"
)

const (
	ledgerVersion = 1
	ledgerSuffix  = ".jsonl"
	// keptEntries is how many of a session's latest keys are sure to be remembered.
	keptEntries = 64
	// maxLedgerBytes is far more than any ledger reaches between compactions.
	maxLedgerBytes = 1 << 20
	pruneEvery     = 24 * time.Hour
)

// An entry is a session's budget after one decision.
type entry struct {
	Version  int           `json:"version"`
	Budget   *budget.State `json:"budget"`
	Key      string        `json:"key,omitempty"`
	Decision place         `json:"decision"`
}

// A ledger is one session's file of entries, of which the last one counts.
// Appending, unlike rewriting, cannot lose the entry before.
type ledger struct {
	file   *os.File
	data   []byte
	budget budget.State
	last   place
}

// openLedger opens a ledger for the holder of its lock.
func openLedger(path string) (*ledger, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|noWait, fileMode)
	if err != nil {
		return nil, err
	}
	l := &ledger{file: f}
	damaged, err := l.load()
	if err == nil && damaged {
		if err = f.Truncate(int64(len(l.data))); err == nil {
			err = fmt.Errorf("%s was damaged, and is now mended", path)
		}
	}
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *ledger) close() { l.file.Close() }

// load reads up to the last sound entry, and reports whether anything follows it.
func (l *ledger) load() (damaged bool, err error) {
	info, err := l.file.Stat()
	if err != nil || info.Size() == 0 {
		return false, err
	}
	data := make([]byte, min(info.Size(), maxLedgerBytes))
	if _, err := io.ReadFull(l.file, data); err != nil {
		return false, err
	}
	for start, line := range linesBackward(data) {
		var e entry
		err := json.Unmarshal(line, &e)
		if e.Version > ledgerVersion && jsontext.Value(line).IsValid() {
			return false, fmt.Errorf("%s was written by a newer doneyet (format %d)", l.file.Name(), e.Version)
		}
		if err == nil && e.Version == ledgerVersion && e.Budget != nil {
			l.data, l.budget, l.last = data[:start+len(line)], *e.Budget, e.Decision
			break
		}
	}
	return int64(len(l.data)) < info.Size(), nil
}

// find returns the place of the latest decision made under key.
func (l *ledger) find(key string) (place, bool) {
	needle := []byte(key)
	for _, line := range linesBackward(l.data) {
		var e entry
		if bytes.Contains(line, needle) && json.Unmarshal(line, &e) == nil && e.Key == key {
			return e.Decision, true
		}
	}
	return place{}, false
}

func (l *ledger) append(e entry) error {
	line, err := json.Marshal(&e, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	line = append(line, '\n')
	size := int64(len(l.data))
	if _, err := l.file.WriteAt(line, size); err != nil {
		return errors.Join(err, l.file.Truncate(size))
	}
	l.data = append(l.data, line...)
	return nil
}

// compact drops old entries once there are many, and closes the ledger if so.
// A failure leaves the ledger as it was, for the next decision to try again.
func (l *ledger) compact() {
	if len(l.data) < maxLedgerBytes/2 && bytes.Count(l.data, []byte{'\n'}) < 3*keptEntries {
		return
	}
	from, kept := 0, 0
	for start := range linesBackward(l.data) {
		from = start
		if kept++; kept == keptEntries || len(l.data)-from > maxLedgerBytes/4 {
			break
		}
	}
	l.close() // Windows cannot replace an open file.
	temporary := l.file.Name() + ".new"
	if os.WriteFile(temporary, l.data[from:], fileMode) != nil || os.Rename(temporary, l.file.Name()) != nil {
		os.Remove(temporary)
	}
}

// prune removes the ledgers of a held shard that have been idle for age. The
// time of the lock file says when that was last done.
func prune(ctx context.Context, shard *lock, age time.Duration) {
	now := time.Now()
	info, err := os.Stat(shard.path())
	if err != nil || now.Sub(info.ModTime()).Abs() < min(age, pruneEvery) || os.Chtimes(shard.path(), now, now) != nil {
		return
	}
	files, _ := os.ReadDir(shard.dir)
	for _, f := range files {
		if ctx.Err() != nil {
			return
		}
		path := filepath.Join(shard.dir, f.Name())
		if info, err := f.Info(); err == nil && path != shard.path() && now.Sub(info.ModTime()) > age {
			os.Remove(path)
		}
	}
}
