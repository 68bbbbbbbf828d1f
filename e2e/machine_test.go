//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/proc"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/file"
)

// patience only ends hangs. It is far longer than a busy machine needs.
const patience = 5 * time.Minute

// A machine is a throw-away home and project, with one host and its model. No
// variable of the real environment reaches it.
type machine struct {
	*testing.T
	host          host
	model         *scripted.Model
	home, project string
	env           []string
}

func newMachine(t *testing.T, h host) *machine {
	t.Helper()
	// The path of t.TempDir is too long for a socket.
	root := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "e2e"))))
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	m := &machine{T: t, host: h, model: &scripted.Model{}, home: filepath.Join(root, "home"), project: filepath.Join(root, "my project")}
	server := httptest.NewServer(m.model)
	t.Cleanup(server.Close)

	// The space in this folder's name tests the quoting of installed hooks.
	bin := filepath.Join(root, "my bin")
	for _, dir := range []string{m.home, bin, filepath.Join(root, "tmp")} {
		m.check(os.MkdirAll(dir, 0o700))
	}
	for _, tool := range []string{"node", "tmux"} {
		m.check(os.Symlink(must(filepath.Abs(filepath.Join(*binDir, tool))), filepath.Join(bin, tool)))
	}
	programs := must(filepath.Abs(h.programs()))
	if _, err := os.Stat(filepath.Join(programs, h.name)); err != nil {
		t.Fatalf("%s is not installed: run .ci/hosts.sh %[1]s", h.name)
	}

	m.env = []string{"HOME=" + m.home, "TMPDIR=" + filepath.Join(root, "tmp"), "PATH=" + bin + ":" + programs + ":/usr/bin:/bin", "LANG=C.UTF-8"}
	m.write(filepath.Join(m.project, "calc.test.js"), calcTest)
	m.succeed("git", "init", "--quiet")
	// A file that this process wrote could be held open by a parallel fork, and then not run.
	m.succeed("cp", must(filepath.Abs(filepath.Join(*binDir, "doneyet"))), bin)

	url := server.URL
	if h.proxied {
		url = m.startProxy(url)
	}
	for _, variable := range h.env {
		m.env = append(m.env, strings.ReplaceAll(variable, "$URL", url))
	}
	for name, content := range h.files {
		m.write(filepath.Join(m.home, name), strings.ReplaceAll(content, "$URL", url))
	}
	if h.setUp != "" {
		m.succeed(strings.Fields(strings.ReplaceAll(h.setUp, "$URL", url))...)
	}
	return m
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(path, content string) {
	m.Helper()
	m.check(os.MkdirAll(filepath.Dir(path), 0o700))
	m.check(os.WriteFile(path, []byte(content), 0o600))
}

func (m *machine) getenv(name string) string {
	for _, variable := range m.env {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// command finds its program on the machine's PATH, not on the test's.
func (m *machine) command(argv ...string) *exec.Cmd {
	cmd := exec.Command("/usr/bin/env", argv...)
	cmd.Dir, cmd.Env = m.project, m.env
	return cmd
}

type result struct {
	stdout, stderr string
	code           int
}

func (m *machine) run(stdin string, argv ...string) result {
	m.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := m.command(argv...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	started := time.Now()
	err := proc.Run(ctx, cmd)
	m.Logf("%q took %.1fs: %v\n%s%s", argv, time.Since(started).Seconds(), cmp.Or(err, errors.New("ok")), &stdout, &stderr)
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		m.check(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// succeed runs a command that must exit 0.
func (m *machine) succeed(argv ...string) {
	m.Helper()
	if r := m.run("", argv...); r.code != 0 {
		m.Fatalf("%s exited %d", argv[0], r.code)
	}
}

func (m *machine) await(what string, happened func() bool) {
	m.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.Fatalf("gave up waiting for %s", what)
		}
	}
}

// decisions is doneyet's log, oldest first.
func (m *machine) decisions() []store.Record {
	m.Helper()
	records, err := file.New(must(config.StateDir(m.getenv))).List(m.Context(), store.Query{})
	m.check(err)
	slices.Reverse(records)
	return records
}
