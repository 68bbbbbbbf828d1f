package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/doneyet-dev/doneyet/internal/server"
	"github.com/doneyet-dev/doneyet/internal/server/apitest"
)

const asDaemon = "DONEYET_TEST_AS_DAEMON"

func TestMain(m *testing.M) {
	if os.Getenv(asDaemon) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// A daemon is a doneyetd process with a throw-away home.
type daemon struct {
	*exec.Cmd
	logPath string
	exited  chan struct{}
}

func launch(t testing.TB, home string, args ...string) *daemon {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	d := &daemon{exec.Command(os.Args[0], append([]string{"--listen", "127.0.0.1:0"}, args...)...), log.Name(), make(chan struct{})}
	d.Env = []string{asDaemon + "=1", "HOME=" + home, "USERPROFILE=" + home, "LOCALAPPDATA=" + home}
	d.Stderr = log
	if err := d.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = d.Wait()
		close(d.exited)
	}()
	t.Cleanup(d.kill)
	return d
}

func (d *daemon) kill() {
	_ = d.Process.Kill()
	<-d.exited
}

func (d *daemon) log() string {
	data, _ := os.ReadFile(d.logPath)
	return string(data)
}

// client waits for d to say where it listens.
func (d *daemon) client(t testing.TB) apitest.Client {
	t.Helper()
	for {
		for line := range strings.Lines(d.log()) {
			var entry map[string]any
			if json.Unmarshal([]byte(line), &entry) == nil && entry["msg"] == "listening" {
				return apitest.New(t, "http://"+entry["address"].(string))
			}
		}
		select {
		case <-d.exited:
			t.Fatalf("doneyetd exited: %s", d.log())
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func TestEmbeddedStoreOutlivesAKill(t *testing.T) {
	home := t.TempDir()
	d := launch(t, home)
	first := d.client(t).Judge("?session=s", apitest.FalseClaim(1), "Idempotency-Key", "k")
	d.kill()

	c := launch(t, home).client(t)
	if retry := c.Judge("?session=s", apitest.FalseClaim(1), "Idempotency-Key", "k"); first.Decision != "continue" || retry.Body != first.Body {
		t.Errorf("before the kill: %safter it: %s", first.Body, retry.Body)
	}
	if r := c.Judge("?session=s", apitest.FalseClaim(2)); r.NudgesLeft != first.NudgesLeft-1 {
		t.Errorf("the budget was not kept: %s", r.Body)
	}
}

func TestLogsAndShutdown(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no SIGTERM")
	}
	const token = "a-token-for-this-test"
	home := t.TempDir()
	tokens := filepath.Join(home, "tokens")
	if err := os.WriteFile(tokens, []byte("ci:"+token+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	d := launch(t, home, "--token-file", tokens)
	r := d.client(t).As(token).Judge("?session=s", apitest.FalseClaim(1))
	if err := d.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	<-d.exited
	if !d.ProcessState.Success() {
		t.Errorf("doneyetd ended with %v", d.ProcessState)
	}
	logged := false
	for line := range strings.Lines(d.log()) {
		var entry map[string]any
		if json.Unmarshal([]byte(line), &entry) != nil || strings.Contains(line, token) || strings.Contains(line, "parser") {
			t.Errorf("a log line is not JSON, or holds the token or the conversation: %s", line)
		}
		logged = logged || entry["decision"] == r.ID && entry["owner"] == "ci" && entry["status"] == 200.0
	}
	if !logged {
		t.Errorf("decision %q is not in the log:\n%s", r.ID, d.log())
	}
}

func TestRefusesToStart(t *testing.T) {
	for want, args := range map[string][]string{
		"without a token\ndoneyetd: hint: set DONEYETD_TOKENS": {"--listen", ":0"},
		"the database URL is malformed":                        {"--database", "postgres://me:hunter2@[bad"},
		"open the state folder":                                {"--state-dir", filepath.Join(os.Args[0], "state")},
	} {
		d := launch(t, t.TempDir(), args...)
		<-d.exited
		if d.ProcessState.ExitCode() != exitFailure || !strings.Contains(d.log(), want) || strings.Contains(d.log(), "hunter2") {
			t.Errorf("%v: %v, %q; want %q", args, d.ProcessState, d.log(), want)
		}
	}
}

func TestOptions(t *testing.T) {
	for args, want := range map[string]string{
		"--policy strict":              `unknown policy "strict"`,
		"--model nobody:x":             "nobody",
		"--skip-checks nothing":        "nothing",
		"--max-concurrent 0":           "--max-concurrent must be more than 0",
		"--log-level loud":             "unknown log level",
		"--retention 1h":               "--retention needs a database",
		"--database x --state-dir y":   "choose one",
		"--token-file no-such-file":    "read tokens",
		"--token-file " + os.DevNull:   "holds no token",
		"--database x --retention -1h": "negative",
		"--database x --retention 1h":  "started with a token",
	} {
		env := map[string]string{"HOME": t.TempDir(), "LOCALAPPDATA": t.TempDir(), tokensVariable: "a-token-for-this-test"}
		cmd := command(func(name string) string { return env[name] }, func(_ context.Context, _ options, c server.Config) error {
			if len(c.Tokens) != 1 {
				return nil
			}
			return errors.New("started with a token")
		})
		cmd.SetArgs(strings.Fields(args))
		if err := cmd.Execute(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", args, err, want)
		}
	}
}
