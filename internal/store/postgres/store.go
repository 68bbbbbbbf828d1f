// Package postgres keeps decisions and budgets in PostgreSQL, for any number of
// replicas. It is the only package that links the database driver.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/store"
)

const (
	budgetVersion  = 1
	connectTimeout = 5 * time.Second
)

// A Store is a store.Store in one database.
type Store struct{ pool *pgxpool.Pool }

var _ store.Store = (*Store)(nil)

// Open connects to the database at url and brings its schema up to date.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The driver's message quotes the URL, and cannot always find the password to hide.
		return nil, errors.New("the database URL is malformed: want postgres://USER:PASSWORD@HOST:PORT/NAME")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open database: %w", err)
	}
	s := &Store{pool}
	if err := s.migrate(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("prepare database: %w", err)
	}
	return s, nil
}

// Close waits for the calls under way, and disconnects.
func (s *Store) Close() { s.pool.Close() }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.pool.Ping(ctx) }

// transact runs work in a transaction. Each statement must see what the last
// holder of a lock committed, and a replica that freezes must not keep its locks.
func (s *Store) transact(ctx context.Context, work func(pgx.Tx) error) error {
	const begin = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'`
	return pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{BeginQuery: begin}, work)
}

// Decide implements store.Store. The budget and the record are committed together.
func (s *Store) Decide(ctx context.Context, session store.Session, key string, decide func(*budget.State) store.Record) (r store.Record, replayed bool, err error) {
	var writes pgx.Batch
	if session.ID == "" {
		if r, err = queueRecord(&writes, decide(new(budget.State)), session, nil); err == nil {
			err = s.pool.SendBatch(ctx, &writes).Close()
		}
	} else {
		var keyDigest *string
		if key != "" {
			keyDigest = new(store.Digest(session.Digest(), key))
		}
		err = s.transact(ctx, func(tx pgx.Tx) error {
			state, earlier, err := hold(ctx, tx, session, keyDigest)
			if err != nil {
				return err
			}
			if replayed = earlier != nil; replayed {
				r, err = decode(earlier)
				return err
			}
			if r, err = queueRecord(&writes, decide(&state), session, keyDigest); err != nil {
				return err
			}
			if err := queueBudget(&writes, session, state); err != nil {
				return err
			}
			return tx.SendBatch(ctx, &writes).Close()
		})
	}
	if err != nil {
		return store.Record{}, false, fmt.Errorf("keep decision: %w", err)
	}
	return r, replayed, nil
}

// hold locks a session's budget, and returns it with the record already made
// under the key, if there is one.
func hold(ctx context.Context, tx pgx.Tx, session store.Session, keyDigest *string) (state budget.State, earlier []byte, err error) {
	var reads pgx.Batch
	var version int
	var encoded []byte
	reads.Queue(`INSERT INTO doneyet_budgets (session_digest, version, state, used_at) VALUES ($1, $2, '{}', now())
		ON CONFLICT (session_digest) DO UPDATE SET used_at = now() RETURNING version, state`,
		session.Digest(), budgetVersion).QueryRow(func(row pgx.Row) error { return row.Scan(&version, &encoded) })
	if keyDigest != nil {
		reads.Queue(`SELECT (SELECT record FROM doneyet_decisions WHERE key_digest = $1)`,
			keyDigest).QueryRow(func(row pgx.Row) error { return row.Scan(&earlier) })
	}
	if err := tx.SendBatch(ctx, &reads).Close(); err != nil {
		return state, nil, err
	}
	if version != budgetVersion {
		return state, nil, fmt.Errorf("the session's budget was written by a newer doneyet (format %d)", version)
	}
	if err := json.Unmarshal(encoded, &state); err != nil {
		return state, nil, fmt.Errorf("decode budget: %w", err)
	}
	return state, earlier, nil
}

func queueRecord(b *pgx.Batch, r store.Record, session store.Session, keyDigest *string) (store.Record, error) {
	r, encoded, err := store.Seal(r, session)
	if err != nil {
		return r, err
	}
	b.Queue(`INSERT INTO doneyet_decisions (id, version, made_at, owner, host, session, project, status, key_digest, record)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		r.ID, r.Version, r.Time, r.Owner, r.Host, r.Session.ID, r.Project, string(r.Verdict.Status), keyDigest, string(encoded))
	return r, nil
}

func queueBudget(b *pgx.Batch, session store.Session, state budget.State) error {
	encoded, err := json.Marshal(&state, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Errorf("encode budget: %w", err)
	}
	b.Queue(`UPDATE doneyet_budgets SET state = $2 WHERE session_digest = $1`, session.Digest(), string(encoded))
	return nil
}

func decode(encoded []byte) (store.Record, error) {
	r, ok := store.Decode(encoded)
	if !ok {
		return r, errors.New("a stored decision is damaged, or was written by a newer doneyet")
	}
	return r, nil
}
