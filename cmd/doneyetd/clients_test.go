//go:build e2e

package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// losingFirstAnswer stands before a service that decides, but whose first answer never arrives.
func losingFirstAnswer(t *testing.T, service string) string {
	target, err := url.Parse(service)
	if err != nil {
		t.Fatal(err)
	}
	var answers atomic.Int32
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(*http.Response) error {
		if answers.Add(1) == 1 {
			return errors.New("lost")
		}
		return nil
	}
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	s := httptest.NewServer(proxy)
	t.Cleanup(s.Close)
	return s.URL
}

func TestClientExamples(t *testing.T) {
	const token = "a-token-for-this-test"
	for program, script := range map[string]string{"python3": "python/client.py", "node": "javascript/client.mjs"} {
		t.Run(program, func(t *testing.T) {
			home := t.TempDir()
			tokens := filepath.Join(home, "tokens")
			if err := os.WriteFile(tokens, []byte(token), 0o600); err != nil {
				t.Fatal(err)
			}
			c := launch(t, home, "--token-file", tokens).client(t).As(token)
			service := losingFirstAnswer(t, c.URL)
			run := func(token string) (string, error) {
				cmd := exec.Command(program, "../../examples/"+script)
				cmd.Env = append(os.Environ(), "DONEYETD_URL="+service, "DONEYETD_TOKEN="+token, "no_proxy=*")
				out, err := cmd.CombinedOutput()
				return string(out), err
			}

			out, err := run(token)
			if err != nil || strings.Count(out, "> [doneyet]") != 1 || !strings.HasSuffix(out, "status: done\n") {
				t.Errorf("%v\n%s", err, out)
			}
			if kept := c.Get("/v1/decisions"); len(kept.Decisions) != 2 {
				t.Errorf("want two decisions for two stops: %s", kept.Body)
			}
			if out, err := run("wrong"); err == nil || !strings.Contains(out, "doneyetd: 401") {
				t.Errorf("with a wrong token: %v\n%s", err, out)
			}
		})
	}
}
