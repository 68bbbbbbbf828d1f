package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
)

// A migration's version is its place in name order. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrationLock is the advisory lock's number: "doneyet" in ASCII.
const migrationLock = 0x646f6e65796574

// migrate brings the schema up to date, in one transaction and one replica at a time.
func (s *Store) migrate(ctx context.Context) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	return s.transact(ctx, func(tx pgx.Tx) error {
		applied, err := lockSchema(ctx, tx)
		if err != nil {
			return err
		}
		if applied > len(names) {
			return fmt.Errorf("its schema is version %d, and this release knows only up to %d", applied, len(names))
		}
		for i, name := range names[applied:] {
			script, err := migrations.ReadFile(name)
			if err != nil {
				return err
			}
			if _, err := tx.Exec(ctx, string(script)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if _, err := tx.Exec(ctx, `INSERT INTO doneyet_migrations (version) VALUES ($1)`, applied+i+1); err != nil {
				return err
			}
		}
		return nil
	})
}

// lockSchema waits for other replicas' migrations, and returns the version that they left.
func lockSchema(ctx context.Context, tx pgx.Tx) (version int, err error) {
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(migrationLock)); err != nil {
		return 0, err
	}
	if _, err := tx.Exec(ctx, `CREATE TABLE IF NOT EXISTS doneyet_migrations (
		version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`); err != nil {
		return 0, err
	}
	err = tx.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM doneyet_migrations`).Scan(&version)
	return version, err
}
