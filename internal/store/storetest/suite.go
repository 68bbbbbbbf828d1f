// Package storetest holds the tests that every store.Store must pass.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Run tests a kind of store. Each call of open must return two handles, such
// as two processes would have, on one new and empty store.
func Run(t *testing.T, open func(*testing.T) (a, b store.Store)) {
	for name, test := range map[string]func(t *testing.T, a, b store.Store){
		"RoundTrip":       testRoundTrip,
		"BudgetsAreApart": testBudgetsAreApart,
		"NoSession":       testNoSession,
		"Keys":            testKeys,
		"Parallel":        testParallel,
		"Filters":         testFilters,
		"Paging":          testPaging,
		"Prefixes":        testPrefixes,
		"Masks":           testMasks,
		"Bounds":          testBounds,
		"Context":         testContext,
		"Panic":           testPanic,
	} {
		t.Run(name, func(t *testing.T) {
			a, b := open(t)
			test(t, a, b)
		})
	}
}

// Count spends one nudge, and records in Progress how many have been spent.
func Count(b *budget.State) store.Record {
	b.Nudges++
	return store.Record{Progress: b.Nudges, Verdict: verdict.Verdict{Decision: verdict.Continue, Status: verdict.Unfinished}}
}

// Spend decides with Count, and fails the test on an error.
func Spend(t testing.TB, s store.Store, session store.Session, key string) store.Record {
	t.Helper()
	r, _, err := s.Decide(t.Context(), session, key, Count)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// List fails the test on an error.
func List(t testing.TB, s store.Store, q store.Query) []store.Record {
	t.Helper()
	records, err := s.List(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func keep(t *testing.T, s store.Store, session store.Session, r store.Record) store.Record {
	t.Helper()
	r, _, err := s.Decide(t.Context(), session, "", func(*budget.State) store.Record { return r })
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// filled returns a record with s in each of its texts.
func filled(s string, findings int) store.Record {
	v := verdict.Verdict{
		Decision: verdict.Continue, Status: verdict.Unfinished, GapClass: verdict.OtherGap, Policy: verdict.Reminder,
		NextStep: s, Reason: s, Warning: s, Note: s, Objective: s, Source: verdict.FromModel,
		Verification: &verdict.Verification{Command: s, Observed: verdict.Failed, Output: s},
		Model:        &verdict.Consultation{Answer: s, Overruled: s, Error: s, Calls: 1},
	}
	for i := range findings {
		v.Findings = append(v.Findings, verdict.Finding{Check: "claims", Offset: int64(i), Quote: s, Detail: s})
		v.Deliverables = append(v.Deliverables, verdict.Deliverable{Name: s, State: "missing"})
	}
	v.Native = verdict.Native(v)
	return store.Record{Verdict: v, LastMessage: s, Failure: s, Project: "/src/app", NudgesLeft: 7}
}

func testRoundTrip(t *testing.T, a, b store.Store) {
	session := store.Session{Owner: "ci", Host: "codex", ID: "s"}
	want := filled("two\nlines, \x00, <b> and 字", 2)
	got := keep(t, a, session, want)
	if len(got.ID) != store.IDLength || time.Since(got.Time).Abs() > time.Hour {
		t.Errorf("got ID %q at %v", got.ID, got.Time)
	}
	want.Version, want.ID, want.Time, want.Session = store.Version, got.ID, got.Time, session
	equal(t, "Decide", got, want)
	equal(t, "List", List(t, b, store.Query{Owner: "ci"}), []store.Record{want})
	got, err := b.Get(t.Context(), "ci", want.ID)
	equal(t, "Get", []any{got, err}, []any{want, nil})
	if _, err := b.Get(t.Context(), "", want.ID); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("Get by another owner: %v", err)
	}
}

func testBudgetsAreApart(t *testing.T, a, b store.Store) {
	long := strings.Repeat("x", 100_000)
	sessions := []store.Session{
		{Host: "a", ID: "bc"}, {Host: "ab", ID: "c"}, {Host: "a", ID: "BC"}, {Owner: "o", Host: "a", ID: "bc"},
		{ID: "../../up"}, {ID: "/"}, {ID: "NUL"}, {ID: "a\x00\xff"}, {ID: "'; --"}, {ID: long + "1"}, {ID: long + "2"},
	}
	for round, s := range []store.Store{a, b} {
		for i, session := range sessions {
			equal(t, fmt.Sprint("nudges of session ", i), Spend(t, s, session, "").Progress, round+1)
		}
	}
	equal(t, "decisions found by an odd ID", len(List(t, a, store.Query{Session: "a\x00\xff"})), 2)
}

func testNoSession(t *testing.T, a, _ store.Store) {
	for range 2 {
		equal(t, "nudges", Spend(t, a, store.Session{Host: "h"}, "key").Progress, 1)
	}
	equal(t, "decisions", len(List(t, a, store.Query{})), 2)
}

func testKeys(t *testing.T, a, b store.Store) {
	session := store.Session{ID: "s"}
	first := Spend(t, a, session, "k\x00")
	for i := range 20 {
		Spend(t, a, session, fmt.Sprint(i))
	}
	again, replayed, err := b.Decide(t.Context(), session, "k\x00", Count)
	equal(t, "replay", []any{again, replayed, err}, []any{first, true, nil})
	equal(t, "nudges after a replay", Spend(t, b, session, "").Progress, 22)
	if other := Spend(t, b, store.Session{Owner: "o", ID: "s"}, "k\x00"); other.ID == first.ID {
		t.Error("a key was replayed to another owner")
	}
}

func testParallel(t *testing.T, a, b store.Store) {
	const keys = 25
	var wg sync.WaitGroup
	var fresh atomic.Int32
	for i := range 2 * keys {
		wg.Go(func() {
			_, replayed, err := []store.Store{a, b}[i%2].Decide(t.Context(), store.Session{ID: "s"}, fmt.Sprint(i/2), Count)
			if err != nil {
				t.Error(err)
			} else if !replayed {
				fresh.Add(1)
			}
		})
	}
	wg.Wait()
	records := List(t, a, store.Query{})
	equal(t, "fresh and logged decisions", []int{int(fresh.Load()), len(records)}, []int{keys, keys})
	for i, r := range records {
		equal(t, "nudges", r.Progress, keys-i)
	}
}

func testFilters(t *testing.T, a, _ store.Store) {
	done := verdict.Verdict{Status: verdict.Done}
	first := keep(t, a, store.Session{Host: "codex", ID: "1"}, store.Record{Project: `C:\a "b"`, Verdict: done})
	time.Sleep(20 * time.Millisecond) // Longer than any clock's tick.
	second := keep(t, a, store.Session{Host: "pi", ID: "2"}, store.Record{LastMessage: "codex"})
	owned := keep(t, a, store.Session{Owner: "o", Host: "codex", ID: "1"}, store.Record{Verdict: done})
	for q, want := range map[store.Query][]store.Record{
		{}:                               {second, first},
		{Limit: 1}:                       {second},
		{Owner: "o"}:                     {owned},
		{Host: "codex"}:                  {first},
		{Session: "2"}:                   {second},
		{Project: `C:\a "b"`}:            {first},
		{Status: verdict.Done}:           {first},
		{Since: second.Time}:             {second},
		{Host: "pi", Session: "1"}:       nil,
		{Before: owned.ID}:               nil,
		{Before: "no such decision\x00"}: nil,
	} {
		equal(t, fmt.Sprintf("List(%+v)", q), List(t, a, q), want)
	}
}

func testPaging(t *testing.T, a, b store.Store) {
	for range 7 {
		Spend(t, a, store.Session{ID: "s"}, "")
	}
	var got []int
	for q := (store.Query{Limit: 3}); ; {
		page := List(t, b, q)
		if len(page) == 0 {
			break
		}
		for _, r := range page {
			got, q.Before = append(got, r.Progress), r.ID
		}
		Spend(t, a, store.Session{ID: "s"}, "")
	}
	equal(t, "pages", got, []int{7, 6, 5, 4, 3, 2, 1})
}

func testPrefixes(t *testing.T, a, _ store.Store) {
	var shared string
	for seen := map[string]bool{}; shared == ""; {
		digit := Spend(t, a, store.Session{}, "").ID[:1]
		if seen[digit] {
			shared = digit
		}
		seen[digit] = true
	}
	want := List(t, a, store.Query{})[1]
	got, err := a.Get(t.Context(), "", strings.ToUpper(want.ID[:10]))
	equal(t, "Get", []any{got, err}, []any{want, nil})
	for id, want := range map[string]error{shared: store.ErrAmbiguous, "": store.ErrNotFound, "%": store.ErrNotFound, want.ID + "0": store.ErrNotFound} {
		if _, err := a.Get(t.Context(), "", id); !errors.Is(err, want) {
			t.Errorf("Get(%q): %v, want %v", id, err, want)
		}
	}
}

func testMasks(t *testing.T, a, _ store.Store) {
	const start = "Zq8w"
	secret := "ghp_" + strings.Repeat(start+"3Kd7r", 4)
	// The second text puts the secret across the cut.
	for _, s := range []string{"use " + secret, strings.Repeat("a ", 2040) + secret} {
		given := filled(s, 1)
		keep(t, a, store.Session{ID: "s"}, given)
		equal(t, "the caller's record", given, filled(s, 1))
	}
	data, err := json.Marshal(List(t, a, store.Query{}))
	if err != nil || strings.Contains(string(data), start) {
		t.Errorf("the secret was kept (encoding error: %v)", err)
	}
}

func testBounds(t *testing.T, a, _ store.Store) {
	huge := strings.Repeat("\x01\xff", 20_000)
	r := filled(huge, 60)
	r.Project, r.Transcript, r.Objective = huge, huge, huge
	kept := keep(t, a, store.Session{Host: huge, ID: huge}, r)
	data, err := json.Marshal(kept)
	if err != nil || len(data) > store.MaxRecordBytes {
		t.Errorf("the record takes %d bytes (encoding error: %v)", len(data), err)
	}
	equal(t, "List", List(t, a, store.Query{}), []store.Record{kept})
}

func testContext(t *testing.T, a, b store.Store) {
	session := store.Session{ID: "s"}
	_, _, err := a.Decide(t.Context(), session, "", func(state *budget.State) store.Record {
		for _, s := range []store.Store{a, b} {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			if _, _, err := s.Decide(ctx, session, "", Count); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("waiting for a held budget: %v", err)
			}
			cancel()
		}
		return Count(state)
	})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "nudges", Spend(t, b, session, "").Progress, 2)
}

func testPanic(t *testing.T, a, _ store.Store) {
	session := store.Session{ID: "s"}
	func() {
		defer func() { equal(t, "panic", recover(), "bug") }()
		_, _, _ = a.Decide(t.Context(), session, "", func(state *budget.State) store.Record {
			Count(state)
			panic("bug")
		})
	}()
	equal(t, "nudges", Spend(t, a, session, "").Progress, 1)
}
