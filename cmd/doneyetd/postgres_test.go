//go:build e2e

package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/server/apitest"
	"github.com/doneyet-dev/doneyet/internal/store/postgres/pgtest"
)

// Each stop of each session is sent to both replicas at once under one key. One
// replica is killed while most sessions have budget left, and its clients retry.
func TestTwoReplicasOneKilled(t *testing.T) {
	const sessions, stops, limit = 16, 12, budget.DefaultPerObjective
	args := []string{"--database", pgtest.NewDatabase(t), "--max-per-gap", "100"}
	doomed, survivor := launch(t, t.TempDir(), args...), launch(t, t.TempDir(), args...)
	replicas := []apitest.Client{doomed.client(t), survivor.client(t)}

	var answered, retried atomic.Int32
	ask := func(replica apitest.Client, session, stop int) apitest.Reply {
		query, body, key := fmt.Sprint("?session=", session), apitest.FalseClaim(stop+1), fmt.Sprint(stop)
		r, err := replica.Try(http.MethodPost, "/v1/judge"+query, strings.NewReader(body), "Idempotency-Key", key)
		if err != nil {
			retried.Add(1)
			r = replicas[1].Judge(query, body, "Idempotency-Key", key)
		}
		if answered.Add(1) == sessions*limit {
			doomed.kill()
		}
		return r
	}
	var replies [sessions][stops][2]apitest.Reply
	var clients sync.WaitGroup
	for session := range sessions {
		clients.Go(func() {
			for stop := range stops {
				var pair sync.WaitGroup
				for i, replica := range replicas {
					pair.Go(func() { replies[session][stop][i] = ask(replica, session, stop) })
				}
				pair.Wait()
			}
		})
	}
	clients.Wait()

	if n := retried.Load(); n == 0 || n == sessions*stops {
		t.Errorf("%d requests were retried: the kill did not come midway", n)
	}
	fresh := launch(t, t.TempDir(), args...).client(t)
	for session := range sessions {
		nudges := 0
		for stop, pair := range replies[session] {
			if kept := fresh.Get("/v1/decisions/" + pair[0].ID); kept.StatusCode != http.StatusOK || kept.Body != pair[0].Body || kept.Body != pair[1].Body {
				t.Fatalf("session %d, stop %d was answered\n%s%sand is kept as\n%s", session, stop, pair[0].Body, pair[1].Body, kept.Body)
			}
			if pair[0].Decision == "continue" {
				nudges++
			}
		}
		if kept := len(fresh.Get(fmt.Sprint("/v1/decisions?session=", session)).Decisions); nudges != limit || kept != stops {
			t.Errorf("session %d had %d nudges in %d decisions, want %d in %d", session, nudges, kept, limit, stops)
		}
	}
}

func TestReplicasRaceForOneBudget(t *testing.T) {
	args := []string{"--database", pgtest.NewDatabase(t), "--max-nudges", "1"}
	a, b := launch(t, t.TempDir(), args...), launch(t, t.TempDir(), args...)
	replicas := []apitest.Client{a.client(t), b.client(t)}
	const sessions, racers = 10, 8
	var nudges [sessions]atomic.Int32
	var wg sync.WaitGroup
	for i := range sessions * racers {
		wg.Go(func() {
			// All are of one length, since a shorter conversation after a longer one is the request made anew.
			if replicas[i%2].Judge(fmt.Sprint("?session=", i/racers), apitest.FalseClaim(1)).Decision == "continue" {
				nudges[i/racers].Add(1)
			}
		})
	}
	wg.Wait()
	for session := range nudges {
		if n := nudges[session].Load(); n != 1 {
			t.Errorf("session %d had %d nudges, want 1", session, n)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never %s", what)
		}
	}
}

func unavailable(t *testing.T, replies ...apitest.Reply) {
	t.Helper()
	for i, r := range replies {
		if r.StatusCode != http.StatusServiceUnavailable || r.Code != "store_unavailable" || r.Decision != "" {
			t.Errorf("reply %d is %d %s", i, r.StatusCode, r.Body)
		}
	}
}

func TestOutage(t *testing.T) {
	url := pgtest.NewDatabase(t)
	c := launch(t, t.TempDir(), "--database", url).client(t)
	first := c.Judge("?session=s", apitest.FalseClaim(1))

	restart := pgtest.Crash(t)
	unavailable(t, c.Judge("?session=s", apitest.FalseClaim(2), "Idempotency-Key", "k"), c.Judge("", apitest.FalseClaim(2)),
		c.Get("/v1/decisions"), c.Get("/v1/decisions/"+first.ID), c.Get("/readyz"))
	if r := c.Get("/healthz"); r.StatusCode != http.StatusOK {
		t.Errorf("health: %s", r.Body)
	}
	late := launch(t, t.TempDir(), "--database", url)
	if <-late.exited; !strings.Contains(late.log(), "prepare database") {
		t.Errorf("a replica that starts now says %q", late.log())
	}

	restart()
	eventually(t, "ready", func() bool { return c.Get("/readyz").StatusCode == http.StatusOK })
	if kept := c.Get("/v1/decisions/" + first.ID); kept.Body != first.Body {
		t.Errorf("after the crash the decision is %s", kept.Body)
	}
	if r := c.Judge("?session=s", apitest.FalseClaim(2), "Idempotency-Key", "k"); r.Decision != "continue" || r.NudgesLeft != first.NudgesLeft-1 {
		t.Errorf("the retry got %s", r.Body)
	}
}

func TestSilentDatabase(t *testing.T) {
	url := pgtest.NewDatabase(t)
	c := launch(t, t.TempDir(), "--database", url).client(t)
	pgtest.Exec(t, url, "BEGIN; LOCK TABLE doneyet_decisions")
	unavailable(t, c.Judge("?session=s", apitest.FalseClaim(1)))
}

func TestRetention(t *testing.T) {
	c := launch(t, t.TempDir(), "--database", pgtest.NewDatabase(t), "--retention", "1s").client(t)
	first := c.Judge("?session=s", apitest.FalseClaim(1))
	eventually(t, "deleted", func() bool { return c.Get("/v1/decisions/"+first.ID).StatusCode == http.StatusNotFound })
	if r := c.Judge("?session=s", apitest.FalseClaim(2)); r.NudgesLeft != first.NudgesLeft-1 {
		t.Errorf("retention refilled the budget: %s", r.Body)
	}
}

func BenchmarkLoopbackPostgres(b *testing.B) { load(b, true, "--database", pgtest.NewDatabase(b)) }
