//go:build e2e

package postgres

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/postgres/pgtest"
	"github.com/doneyet-dev/doneyet/internal/store/storetest"
)

func open(t *testing.T, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (a, b store.Store) {
		url := pgtest.NewDatabase(t)
		return open(t, url), open(t, url)
	})
}

func TestReplicasMigrateTogether(t *testing.T) {
	url := pgtest.NewDatabase(t)
	var wg sync.WaitGroup
	for range 12 {
		wg.Go(func() {
			s, err := Open(t.Context(), url)
			if err != nil {
				t.Error(err)
				return
			}
			s.Close()
		})
	}
	wg.Wait()
	storetest.Spend(t, open(t, url), store.Session{ID: "s"}, "")
}

func TestNewerFormatsAreLeftAlone(t *testing.T) {
	url := pgtest.NewDatabase(t)
	s, session := open(t, url), store.Session{ID: "s"}
	storetest.Spend(t, s, session, "")
	pgtest.Exec(t, url, `UPDATE doneyet_budgets SET version = 2; UPDATE doneyet_decisions SET version = 2;
		INSERT INTO doneyet_migrations (version) VALUES (99)`)
	if got := storetest.List(t, s, store.Query{}); len(got) != 0 {
		t.Errorf("listed %v", got)
	}
	if _, _, err := s.Decide(t.Context(), session, "", storetest.Count); err == nil {
		t.Error("spent from a budget of a newer format")
	}
	if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("opening a newer schema: %v", err)
	}
}

func TestPrune(t *testing.T) {
	url := pgtest.NewDatabase(t)
	s := open(t, url)
	old, idle, live := store.Session{ID: "old"}, store.Session{ID: "idle"}, store.Session{ID: "live"}
	storetest.Spend(t, s, old, "")
	pgtest.Exec(t, url, `UPDATE doneyet_budgets SET used_at = used_at - interval '2 days';
		INSERT INTO doneyet_decisions (id, version, made_at, owner, host, session, project, status, record)
		SELECT n, version, made_at, owner, host, session, project, status, record FROM doneyet_decisions, generate_series(1, 6000) n`)
	storetest.Spend(t, s, idle, "")
	pgtest.Exec(t, url, `UPDATE doneyet_budgets SET used_at = used_at - interval '2 hours';
		UPDATE doneyet_decisions SET made_at = made_at - interval '2 hours'`)
	kept := storetest.Spend(t, s, live, "")

	if err := s.Prune(t.Context(), time.Hour); err != nil {
		t.Fatal(err)
	}
	if got := storetest.List(t, s, store.Query{}); len(got) != 1 || got[0].ID != kept.ID {
		t.Errorf("%d decisions are left, want only the latest", len(got))
	}
	for session, want := range map[store.Session]int{old: 1, idle: 2, live: 2} {
		if got := storetest.Spend(t, s, session, "").Progress; got != want {
			t.Errorf("session %s has spent %d, want %d", session.ID, got, want)
		}
	}
}
