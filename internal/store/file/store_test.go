package file

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/storetest"
)

var session = store.Session{Host: "claude-code", ID: "../one"}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ledgerPath(s *Store, session store.Session) string {
	_, path := s.locate(session)
	return path
}

// small returns a store that rotates every few records.
func small(dir string) *Store {
	s := New(dir)
	s.log.segmentBytes, s.MaxLogBytes = 1000, 4000
	return s
}

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (a, b store.Store) {
		dir := t.TempDir()
		first, second := New(dir), New(dir)
		first.log.segmentBytes, second.log.segmentBytes = 2000, 2000
		return first, second
	})
}

func TestReadingCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	if got := storetest.List(t, New(dir), store.Query{}); got != nil {
		t.Errorf("listed %v", got)
	}
	if got, ok := New(dir).Last(session); ok {
		t.Errorf("the last decision is %v", got)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the directory: %v", err)
	}
}

func TestLast(t *testing.T) {
	s := small(t.TempDir())
	for range 5 {
		want := storetest.Spend(t, s, session, "")
		storetest.Spend(t, s, store.Session{ID: "other"}, "")
		if got, ok := s.Last(session); !ok || got.ID != want.ID {
			t.Errorf("got decision %q, want %q", got.ID, want.ID)
		}
	}
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files there inherit the access rules of the user's profile")
	}
	dir := filepath.Join(t.TempDir(), "state")
	storetest.Spend(t, New(dir), session, "")
	check(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && must(d.Info()).Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, must(d.Info()).Mode())
		}
		return err
	}))
}

func TestRotationDropsOnlyTheOldest(t *testing.T) {
	dir := t.TempDir()
	const total = 60
	for range total {
		storetest.Spend(t, small(dir), session, "")
	}
	records := storetest.List(t, small(dir), store.Query{})
	if segments := must(small(dir).log.segments()); len(segments) != 4 || len(records) < 9 {
		t.Errorf("segments %v hold %d records", segments, len(records))
	}
	for i, r := range records {
		if r.Progress != total-i {
			t.Fatalf("record %d from the end is number %d", i, r.Progress)
		}
	}
}

func TestCompactionKeepsTheBudgetAndLateKeys(t *testing.T) {
	s := New(t.TempDir())
	const total = 6 * keptEntries
	for i := 1; i <= total; i++ {
		storetest.Spend(t, s, session, fmt.Sprint(i))
		oldest := max(1, i-keptEntries+1)
		if got := storetest.Spend(t, s, session, fmt.Sprint(oldest)).Progress; got != oldest {
			t.Fatalf("after %d decisions, key %d gives number %d", i, oldest, got)
		}
	}
	if lines := strings.Count(string(must(os.ReadFile(ledgerPath(s, session)))), "\n"); lines >= 3*keptEntries {
		t.Errorf("the ledger has %d lines", lines)
	}
}

func TestIdleBudgetsArePruned(t *testing.T) {
	s := New(t.TempDir())
	var neighbours []store.Session
	for i := 0; len(neighbours) < 2; i++ {
		if other := (store.Session{ID: fmt.Sprint(i)}); other.Digest()[0] == session.Digest()[0] {
			neighbours = append(neighbours, other)
			storetest.Spend(t, s, other, "")
		}
	}
	old, recent := neighbours[0], neighbours[1]
	for path, days := range map[string]int{ledgerPath(s, old): 31, ledgerPath(s, recent): 29, s.shards[session.Digest()[0]].path(): 2} {
		check(t, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -days)))
	}
	storetest.Spend(t, s, session, "")
	if a, b := storetest.Spend(t, s, old, "").Progress, storetest.Spend(t, s, recent, "").Progress; a != 1 || b != 2 {
		t.Errorf("the old session has spent %d and the recent one %d, want 1 and 2", a, b)
	}
}

func TestFollow(t *testing.T) {
	s := small(t.TempDir())
	s.MaxLogBytes = defaultMaxLogBytes
	for range 3 {
		storetest.Spend(t, s, session, "")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var got []int
	err := s.Follow(ctx, store.Query{Session: session.ID, Limit: 2}, func(r store.Record) error {
		switch got = append(got, r.Progress); r.Progress {
		case 2, 6:
			for range 3 {
				storetest.Spend(t, s, store.Session{ID: "other"}, "")
				storetest.Spend(t, s, session, "")
			}
		case 9:
			cancel()
		}
		return nil
	})
	if diff := cmp.Diff([]int{2, 3, 4, 5, 6, 7, 8, 9}, got); diff != "" || !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, records (-want +got):\n%s", err, diff)
	}
}

// testdata/v1 was written by the first release. Never regenerate it.
func TestVersion1StillOpens(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	s, session := New(dir), store.Session{Owner: "ci", Host: "codex", ID: "golden"}

	records := storetest.List(t, s, store.Query{Owner: "ci"})
	if len(records) != 1 {
		t.Fatalf("listed %d records", len(records))
	}
	var got, want any
	check(t, json.Unmarshal(must(json.Marshal(records[0])), &got))
	check(t, json.Unmarshal(must(os.ReadFile("testdata/v1/log/decisions-000001.jsonl")), &want))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the record (-stored +read):\n%s", diff)
	}
	if r := storetest.Spend(t, s, session, "first"); r.ID != records[0].ID {
		t.Error("the stored key was not recognised")
	}
	_, _, err := s.Decide(t.Context(), session, "", func(b *budget.State) store.Record {
		want := budget.State{Objective: "9f2c", Nudges: 2, Gaps: map[string]int{"claims": 2}, Progress: 5, LastStop: "41d7"}
		if diff := cmp.Diff(want, *b); diff != "" {
			t.Errorf("the budget (-want +got):\n%s", diff)
		}
		return store.Record{}
	})
	check(t, err)
}

// BenchmarkDecide opens the store anew each time, as a hook does.
func BenchmarkDecide(b *testing.B) {
	for _, megabytes := range []int{0, 24} {
		b.Run(fmt.Sprintf("log=%dMB", megabytes), func(b *testing.B) {
			dir := b.TempDir()
			storetest.Spend(b, New(dir), session, "")
			for n := range megabytes << 20 / segmentBytes {
				check(b, os.WriteFile(New(dir).log.segmentPath(n+1), []byte(strings.Repeat("\n", segmentBytes)), fileMode))
			}
			for b.Loop() {
				storetest.Spend(b, New(dir), session, "")
			}
		})
	}
}
