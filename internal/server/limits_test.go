package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/server/apitest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// announce promises a body of size bytes, sends only sent, and then reads the reply.
func announce(t *testing.T, c apitest.Client, size int, sent string) apitest.Reply {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	// Shorter than the default timeout: an answer that waits for the body fails the test.
	_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
	if _, err := fmt.Fprintf(conn, "POST /v1/judge HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", size, sent); err != nil {
		t.Fatal(err)
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), httptest.NewRequest(http.MethodPost, "/v1/judge", nil))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return c.Must(c.Read(response))
}

func TestBodySize(t *testing.T) {
	body := apitest.FalseClaim(1)
	c := start(t, func(c *Config) { c.Limits.BodyBytes = int64(len(body)) })
	equal(t, "at the limit", c.Judge("", body).StatusCode, 200)
	refused(t, c.Judge("", body+" "), 413, tooLarge)
	refused(t, announce(t, c, len(body)+1, ""), 413, tooLarge)
	refused(t, announce(t, c, 8<<20, strings.Repeat(" ", 8<<20)), 413, tooLarge)
	chunked := io.MultiReader(strings.NewReader(body + " "))
	refused(t, c.Must(c.Try(http.MethodPost, "/v1/judge", chunked)), 413, tooLarge)
}

func TestNesting(t *testing.T) {
	c := start(t)
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	equal(t, "at the limit", c.Judge("", with(apitest.FalseClaim(1), `"x":`+nested(transcript.MaxDepth-1))).StatusCode, 200)
	equal(t, "in a string", c.Judge("", with(apitest.FalseClaim(1), `"x":"\"`+nested(2*transcript.MaxDepth)+`"`)).StatusCode, 200)
	for _, body := range []string{with(apitest.FalseClaim(1), `"x":`+nested(transcript.MaxDepth)), strings.Repeat("[", 4<<20), "{}\n" + nested(1000)} {
		refused(t, c.Judge("", body), 400, tooDeep)
	}
}

func TestSlowBody(t *testing.T) {
	c := start(t, func(c *Config) { c.Limits.Timeout = 50 * time.Millisecond })
	refused(t, announce(t, c, 100, "{"), 400, incompleteBody)
}

func TestSlowModelLeavesTheOfflineVerdict(t *testing.T) {
	c := start(t, func(c *Config) {
		c.Limits.Timeout = time.Second
		c.Judge.Model = modelFunc(func(ctx context.Context) (model.Answer, error) {
			<-ctx.Done()
			return model.Answer{}, ctx.Err()
		})
	})
	if r := c.Judge("?policy=evidence&session=s", apitest.FalseClaim(1)); r.Source != "rules" || r.Note == "" {
		t.Errorf("got %s", r.Body)
	}
}

// held makes requests under the evidence policy wait inside the model.
func held() (change func(*Config), entered, release chan struct{}) {
	entered, release = make(chan struct{}, 10), make(chan struct{})
	return func(c *Config) {
		c.Limits.Concurrent = 1
		c.Judge.Model = modelFunc(func(context.Context) (model.Answer, error) {
			entered <- struct{}{}
			<-release
			return model.Answer{}, io.EOF
		})
	}, entered, release
}

func judgeLater(c apitest.Client) <-chan apitest.Reply {
	reply := make(chan apitest.Reply, 1)
	go func() { reply <- c.Judge("?policy=evidence", apitest.FalseClaim(1)) }()
	return reply
}

func waitForModel(t *testing.T, entered <-chan struct{}, reply <-chan apitest.Reply) {
	t.Helper()
	select {
	case <-entered:
	case r := <-reply:
		t.Fatalf("the model was not asked: %s", r.Body)
	}
}

func TestConcurrency(t *testing.T) {
	change, entered, release := held()
	c := start(t, change)
	first := judgeLater(c)
	waitForModel(t, entered, first)
	refused(t, announce(t, c, 100, ""), 429, overloaded)
	refused(t, c.Get("/v1/decisions"), 429, overloaded)
	equal(t, "readiness", c.Get("/readyz").StatusCode, 200)
	close(release)
	equal(t, "the held request", (<-first).StatusCode, 200)
	equal(t, "the next", c.Get("/v1/decisions").StatusCode, 200)
}

func TestShutdownFinishesRequests(t *testing.T) {
	change, entered, release := held()
	l, err := Listen("127.0.0.1:0", nil)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served, c := make(chan error, 1), config(t, change)
	go func() { served <- Serve(ctx, l, c) }()
	reply := judgeLater(apitest.New(t, "http://"+l.Addr().String()))
	waitForModel(t, entered, reply)

	stop()
	select {
	case err := <-served:
		t.Fatalf("Serve returned %v with a request under way", err)
	case <-time.After(100 * time.Millisecond):
	}
	close(release)
	equal(t, "the reply, and Serve's error", []any{(<-reply).StatusCode, <-served}, []any{200, nil})
}

// stall starts uploads that never end, until one is refused, and says how many were let in.
func stall(t *testing.T, c apitest.Client, size int) (admitted int) {
	for ; admitted < 100; admitted++ {
		conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		// The server asks for the body once it has made room for it.
		fmt.Fprintf(conn, "POST /v1/judge HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", c.Token, size)
		status, err := bufio.NewReader(conn).ReadString('\n')
		if !strings.Contains(status, " 100 ") {
			equal(t, "the refusal", []any{status, err}, []any{"HTTP/1.1 429 Too Many Requests\r\n", nil})
			break
		}
	}
	return admitted
}

func TestStalledUploadsLeaveRoomForOtherTokens(t *testing.T) {
	const size = 10_000
	for name, limit := range map[string]func(*Limits){
		"slots": func(l *Limits) { l.Concurrent = 8 },
		"bytes": func(l *Limits) { l.BodyBytes, l.InFlightBytes = size, 8*(size+1) },
	} {
		t.Run(name, func(t *testing.T) {
			const slow, other = "slow-0123456789abcdef", "other-0123456789abcdef"
			with := func(tokens string) apitest.Client {
				return start(t, func(c *Config) {
					limit(&c.Limits)
					equal(t, "the tokens' error", c.Tokens.Add([]byte(tokens)), nil)
				})
			}
			equal(t, "uploads of the only token", stall(t, with(slow).As(slow), size), 8)

			c := with(slow + "," + other)
			equal(t, "uploads of one token of two", stall(t, c.As(slow), size), 4)
			for range 30 { // each gives back what it took
				equal(t, "the other's request", c.As(other).Judge("", apitest.FalseClaim(1)).StatusCode, 200)
			}
		})
	}
}

func TestLargeBodiesTakeTurnsAndSmallOnesPass(t *testing.T) {
	large := apitest.FalseClaim(1) + strings.Repeat(" ", 100_000)
	change, entered, release := held()
	c := start(t, change, func(c *Config) {
		c.Limits.BodyBytes, c.Limits.InFlightBytes, c.Limits.Concurrent = 200_000, 800_000, 8
		c.Limits.Timeout = time.Second
	})
	first := make(chan apitest.Reply, 1)
	go func() { first <- c.Judge("?policy=evidence", large) }()
	waitForModel(t, entered, first)
	// An interrupted turn is not put to the model, which is busy.
	equal(t, "a small body", c.Judge("", with(apitest.FalseClaim(1), `"stop_reason":"interrupted"`)).StatusCode, 200)
	refused(t, c.Judge("", large), 429, overloaded)
	close(release)
	equal(t, "the first, and the next", []int{(<-first).StatusCode, c.Judge("", large).StatusCode}, []int{200, 200})
}
