//go:build e2e

// Package pgtest gives tests a database on the server that .ci/postgres.sh starts.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// NewDatabase returns the URL of an empty database.
func NewDatabase(t testing.TB) string {
	t.Helper()
	server, err := url.Parse(setting(t, "DONEYET_TEST_DATABASE"))
	if err != nil {
		t.Fatal(err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	Exec(t, server.String(), "CREATE DATABASE "+name)
	server.Path = "/" + name
	return server.String()
}

// Exec runs sql on a connection that stays open until the test ends.
func Exec(t testing.TB, url, sql string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close(context.Background()) })
	if _, err := conn.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
	return conn
}

// Crash stops the server without a clean shutdown, and returns what starts it again.
func Crash(t testing.TB) (restart func()) {
	t.Helper()
	control := func(args ...string) {
		if out, err := exec.Command(setting(t, "DONEYET_TEST_PG_CTL"), args...).CombinedOutput(); err != nil {
			t.Fatalf("pg_ctl %v: %v\n%s", args, err, out)
		}
	}
	control("stop", "--mode", "immediate")
	down := true
	restart = func() {
		if down {
			down = false
			control("start")
		}
	}
	t.Cleanup(restart)
	return restart
}

func setting(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set: run these tests through .ci/postgres.sh", name)
	}
	return value
}
