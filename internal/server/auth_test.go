package server

import (
	"errors"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/server/apitest"
)

const (
	ciToken      = "first-token-of-ci-0001"
	ciNewToken   = "second-token-of-ci-002"
	unnamedToken = "token-with-no-name-003"
)

func TestEachTokenSeesOnlyItsOwn(t *testing.T) {
	c := start(t, func(c *Config) {
		if err := c.Tokens.Add([]byte("\ufeff# rotated, monthly\r\nci:" + ciToken + "\r\n\r\n ci: " + ciNewToken + " ," + unnamedToken)); err != nil {
			t.Fatal(err)
		}
	})
	ci, other := c.As(ciToken), c.As(unnamedToken)
	first := ci.Judge("?session=s", apitest.FalseClaim(1), "Idempotency-Key", "k")
	equal(t, "under the same name", c.As(ciNewToken).Get("/v1/decisions/"+first.ID).Body, first.Body)
	refused(t, other.Get("/v1/decisions/"+first.ID), 404, notFound)
	equal(t, "another's list", len(other.Get("/v1/decisions?session=s").Decisions), 0)
	if r := other.Judge("?session=s", apitest.FalseClaim(1), "Idempotency-Key", "k"); r.ID == first.ID || r.Decision != "continue" {
		t.Errorf("the other token shares a key or a budget: %s", r.Body)
	}

	for _, header := range []string{"", "Bearer", "Bearer ci", "Bearer " + ciToken[1:], "Basic " + ciToken, ciToken} {
		refused(t, c.Judge("", apitest.FalseClaim(1), "Authorization", header), 401, unauthorized)
		for _, path := range []string{"/v1/decisions", "/v1/decisions/" + first.ID, "/metrics"} {
			refused(t, c.Get(path, "Authorization", header), 401, unauthorized)
		}
	}
	equal(t, "any host name", c.Get("/metrics", "Authorization", "bearer "+ciToken, "Host", "judge.example").StatusCode, 200)
	equal(t, "probes", []int{c.Get("/healthz").StatusCode, c.Get("/readyz").StatusCode}, []int{200, 200})
}

func TestBadTokenLists(t *testing.T) {
	for list, want := range map[string]string{
		"hunter2":                        "line 1: a token must be at least 16",
		"\nci:hunter2 hunter2 hunter2":   "line 2: a token must be",
		":" + ciToken:                    "name must be",
		"a:" + ciToken + ",b:" + ciToken: "already belongs to a",
	} {
		err := new(Tokens).Add([]byte(list))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), ciToken) {
			t.Errorf("Add(%q): %v, want %q", list, err, want)
		}
	}
}

func TestWebPagesAreRefusedWithNoToken(t *testing.T) {
	c := start(t)
	for _, header := range [][]string{
		{"Origin", "https://site.example"}, {"Origin", "null"}, {"Sec-Fetch-Site", "cross-site"},
		{"Host", "site.example:7433"}, {"Host", "127.0.0.1.example"}, {"Host", "localhost.example"},
	} {
		refused(t, c.Judge("", apitest.FalseClaim(1), header...), 403, forbidden)
		refused(t, c.Get("/v1/decisions", header...), 403, forbidden)
	}
	for _, header := range [][]string{{"Host", "LocalHost:1"}, {"Host", "[::1]:7433"}, {"Host", "127.0.0.1"}, {"Sec-Fetch-Site", "none"}} {
		equal(t, strings.Join(header, ": "), c.Get("/v1/decisions", header...).StatusCode, 200)
	}
}

func TestListeningBeyondLoopbackTakesAToken(t *testing.T) {
	for _, address := range []string{"", ":0", "0.0.0.0:0", "[::]:0"} {
		l, err := Listen(address, nil)
		if err == nil {
			l.Close()
		}
		if !errors.Is(err, ErrNeedsToken) {
			t.Errorf("Listen(%q): %v", address, err)
		}
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{ciToken, "# ci\r\nci: " + ciToken + " ,", "\xff\xfea\x00", "a:b:" + ciToken, ":"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, list []byte) {
		var tokens Tokens
		_ = tokens.Add(list) // what was read before an error must be sound too
		if owner, ok := tokens.owner(""); ok {
			t.Errorf("a caller with no token passes for %q", owner)
		}
		for _, token := range tokens {
			if token.owner == "" || !visibleASCII(token.owner) {
				t.Errorf("a token belongs to %q", token.owner)
			}
		}
	})
}
