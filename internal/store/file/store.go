// Package file keeps decisions and budgets in a directory, for any number of
// processes on one machine. docs/storage.md describes the files.
package file

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/store"
)

const (
	defaultMaxLogBytes = 32 << 20
	// budgetAge is how long the budget of an idle session is kept.
	budgetAge = 30 * 24 * time.Hour
)

// A Store is a store.Store in a directory. Set its fields before its first use.
type Store struct {
	// MaxLogBytes bounds the log: past it, the oldest decisions are dropped.
	MaxLogBytes int64

	log    decisionLog
	shards map[byte]*lock
}

var _ store.Store = (*Store)(nil)

// New returns the store in dir. Nothing is created before the first decision.
func New(dir string) *Store {
	s := &Store{
		MaxLogBytes: defaultMaxLogBytes,
		log:         decisionLog{lock: newLock(filepath.Join(dir, "log")), segmentBytes: segmentBytes},
		shards:      make(map[byte]*lock, 16),
	}
	for _, digit := range []byte("0123456789abcdef") {
		s.shards[digit] = newLock(filepath.Join(dir, "budgets", string(digit)))
	}
	return s
}

// Decide implements store.Store. The first call to meet a damaged budget mends
// it and fails, so that the agent is let go before anything is spent afresh.
func (s *Store) Decide(ctx context.Context, session store.Session, key string, decide func(*budget.State) store.Record) (store.Record, bool, error) {
	if session.ID == "" {
		r, err := s.keep(ctx, session, decide(new(budget.State)), func(place) error { return nil })
		return r, false, err
	}
	shard, path := s.locate(session)
	release, err := shard.acquire(ctx)
	if err != nil {
		return store.Record{}, false, fmt.Errorf("lock budget: %w", err)
	}
	defer release()

	ledger, err := openLedger(path)
	if err != nil {
		return store.Record{}, false, fmt.Errorf("read budget: %w", err)
	}
	defer ledger.close()
	if key != "" {
		key = store.Digest(key)
		if at, ok := ledger.find(key); ok {
			if r, ok := s.log.at(at); ok {
				return r, true, nil
			}
		}
	}
	state := ledger.budget
	r, err := s.keep(ctx, session, decide(&state), func(at place) error {
		return ledger.append(entry{Version: ledgerVersion, Budget: &state, Key: key, Decision: at})
	})
	if err == nil {
		ledger.compact()
		prune(ctx, shard, budgetAge)
	}
	return r, false, err
}

// locate returns the path of a session's ledger, and the lock that guards it.
func (s *Store) locate(session store.Session) (shard *lock, path string) {
	name := session.Digest()
	shard = s.shards[name[0]]
	return shard, filepath.Join(shard.dir, name+ledgerSuffix)
}

// Last returns a session's latest decision, if it is still kept. Unlike List,
// it does not search the log.
func (s *Store) Last(session store.Session) (store.Record, bool) {
	_, path := s.locate(session)
	f, err := os.OpenFile(path, os.O_RDONLY|noWait, 0)
	if err != nil {
		return store.Record{}, false
	}
	l := ledger{file: f}
	defer l.close()
	if _, err := l.load(); err != nil {
		return store.Record{}, false
	}
	return s.log.at(l.last)
}

// keep logs r, and takes it back if commit fails.
func (s *Store) keep(ctx context.Context, session store.Session, r store.Record, commit func(place) error) (store.Record, error) {
	r, line, err := store.Seal(r, session)
	if err != nil {
		return store.Record{}, err
	}
	if err := s.log.append(ctx, r.ID, line, s.MaxLogBytes, commit); err != nil {
		return store.Record{}, fmt.Errorf("keep decision: %w", err)
	}
	return r, nil
}

// Ping reports whether the directory can be written to, creating it if need be.
func (s *Store) Ping(ctx context.Context) error {
	release, err := s.log.acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	probe := filepath.Join(s.log.dir, "probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, []byte{'\n'}, fileMode)
}
