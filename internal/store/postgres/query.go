package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/doneyet-dev/doneyet/internal/store"
)

const (
	// minBudgetAge keeps a short retention from refilling the budgets of live sessions.
	minBudgetAge = 24 * time.Hour
	pruneBatch   = 5000
)

// List implements store.Store.
func (s *Store) List(ctx context.Context, q store.Query) ([]store.Record, error) {
	if q.Before != "" && !store.IsIDPrefix(q.Before) {
		return nil, nil
	}
	q = q.Sealed()
	clauses, args := "", []any{}
	add := func(wanted bool, clause string, arg any) {
		if wanted {
			args = append(args, arg)
			clauses += fmt.Sprintf(clause, len(args))
		}
	}
	add(true, "owner = $%d", q.Owner)
	add(true, " AND version = $%d", store.Version)
	add(q.Host != "", " AND host = $%d", q.Host)
	add(q.Session != "", " AND session = $%d", q.Session)
	add(q.Project != "", " AND project = $%d", q.Project)
	add(q.Status != "", " AND status = $%d", string(q.Status))
	add(!q.Since.IsZero(), " AND made_at >= $%d", q.Since)
	add(q.Before != "", " AND seq < (SELECT seq FROM doneyet_decisions WHERE owner = $1 AND id = $%d)", q.Before)
	clauses += " ORDER BY seq DESC"
	add(q.Limit > 0, " LIMIT $%d", q.Limit)
	return s.records(ctx, clauses, args...)
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, owner, id string) (store.Record, error) {
	if id = strings.ToLower(id); !store.IsIDPrefix(id) {
		return store.Record{}, store.ErrNotFound
	}
	// "g" sorts after every hexadecimal digit.
	found, err := s.records(ctx, "id >= $1 AND id < $2 AND owner = $3 AND version = $4 LIMIT 2",
		id, id+"g", store.Query{Owner: owner}.Sealed().Owner, store.Version)
	if err != nil {
		return store.Record{}, err
	}
	return store.Only(found)
}

func (s *Store) records(ctx context.Context, clauses string, args ...any) ([]store.Record, error) {
	rows, _ := s.pool.Query(ctx, "SELECT record FROM doneyet_decisions WHERE "+clauses, args...)
	records, err := pgx.AppendRows([]store.Record(nil), rows, func(row pgx.CollectableRow) (store.Record, error) {
		var encoded []byte
		if err := row.Scan(&encoded); err != nil {
			return store.Record{}, err
		}
		return decode(encoded)
	})
	if err != nil {
		return nil, fmt.Errorf("read decisions: %w", err)
	}
	return records, nil
}

// Prune deletes the decisions older than age, and the budgets idle for as long
// but at least a day. Replicas may all call it at once.
func (s *Store) Prune(ctx context.Context, age time.Duration) error {
	for statement, age := range map[string]time.Duration{
		`DELETE FROM doneyet_decisions WHERE seq IN (SELECT seq FROM doneyet_decisions
			WHERE made_at < now() - $1::interval LIMIT $2 FOR UPDATE SKIP LOCKED)`: age,
		`DELETE FROM doneyet_budgets WHERE session_digest IN (SELECT session_digest FROM doneyet_budgets
			WHERE used_at < now() - $1::interval LIMIT $2 FOR UPDATE SKIP LOCKED)`: max(age, minBudgetAge),
	} {
		for deleted := int64(pruneBatch); deleted == pruneBatch; {
			tag, err := s.pool.Exec(ctx, statement, age, pruneBatch)
			if err != nil {
				return fmt.Errorf("delete old rows: %w", err)
			}
			deleted = tag.RowsAffected()
		}
	}
	return nil
}
