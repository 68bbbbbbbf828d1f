//go:build unix

package verify

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestOutcomes(t *testing.T) {
	for _, c := range []struct{ line, observed, output string }{
		{`test "$DONEYET_NESTED" = 1`, verdict.Passed, ""},
		{"cat", verdict.Passed, ""},
		{"echo broken >&2; exit 3", verdict.Failed, "broken"},
		{"exit 1", verdict.Failed, "exit status 1"},
		{"no-such-program-here", verdict.NotRun, "no-such-program-here"},
		{"kill -9 $$", verdict.NotRun, "killed"},
	} {
		v := Command{Line: c.line, Dir: t.TempDir()}.Verify(t.Context())
		if v.Observed != c.observed || !strings.Contains(v.Output, c.output) || v.Command != c.line || !v.OracleExpected {
			t.Errorf("%s: got %+v", c.line, v)
		}
	}
}

func TestHangingCommandIsNotRun(t *testing.T) {
	v := Command{Line: "sleep 600 & sleep 600", Dir: t.TempDir(), Timeout: 50 * time.Millisecond}.Verify(t.Context())
	if v.Observed != verdict.NotRun || v.Output != "timed out after 50ms" {
		t.Errorf("got %+v", v)
	}
}

func TestOutputKeepsTheFailureInTheMiddle(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	passes := strings.Repeat("=== RUN TestFine\n", 20_000)
	var out output
	for _, piece := range []string{passes, "\x1b[31m--- FA", "IL: TestDate (0.00s)\r\n  got " + token + "\n", passes, strings.Repeat("x", 1<<20), "\nlast"} {
		_, _ = out.Write([]byte(piece))
	}
	got := out.excerpt()
	if !strings.HasPrefix(got, "--- FAIL: TestDate (0.00s)\n  got ") || !strings.HasSuffix(got, "\nlast") || strings.Contains(got, token) || len(got) > 1000 {
		t.Errorf("got %q", got)
	}
}

func shell(t *testing.T, dir, line string) {
	t.Helper()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", line, err, out)
	}
}

func TestRerunsOnlyOnAChangedTree(t *testing.T) {
	for name, setUp := range map[string]string{"plain": "true", "git": "git init -q . && git add a.go"} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath("git"); err != nil && name == "git" {
				t.Skip(err)
			}
			dir := t.TempDir()
			shell(t, dir, "printf 'node_modules\\n__pycache__\\n' > .gitignore; echo 1 > a.go; "+setUp)
			// Neither what the command generates nor the state counts as a change.
			c := Command{Line: "mkdir -p __pycache__; printf x >> __pycache__/runs; exit 1", Dir: dir, StateDir: filepath.Join(dir, "state")}
			for _, step := range []struct {
				change string
				runs   int
			}{
				{"true", 1}, {"true", 1},
				{"echo 22 > a.go", 2}, {"true", 2},
				{"mkdir sub; echo 1 > sub/b.go", 3}, {"mv sub/b.go sub/c.go", 4}, {"rm a.go", 5},
				{"mkdir -p node_modules/left-pad", 6}, {"true", 6},
				{"for f in state/verify/*; do echo '{' > $f; done", 7},
			} {
				shell(t, dir, step.change)
				v := c.Verify(t.Context())
				if runs, _ := os.ReadFile(filepath.Join(dir, "__pycache__", "runs")); len(runs) != step.runs || v.Observed != verdict.Failed {
					t.Fatalf("after %q: %d runs, want %d; %+v", step.change, len(runs), step.runs, v)
				}
			}
		})
	}
}

func TestCancelledRunIsNotRemembered(t *testing.T) {
	c := Command{Line: "true", Dir: t.TempDir(), StateDir: t.TempDir()}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if first, second := c.Verify(cancelled), c.Verify(t.Context()); first.Observed != verdict.NotRun || second.Observed != verdict.Passed {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestWritesNothingWithoutAStateFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	Command{Line: "true"}.Verify(t.Context())
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("wrote %v", entries)
	}
}

func TestAPassIsNotKeptForATreeThatChangedMeanwhile(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "echo good > a.go")
	// The second command stands for another session's edit.
	c := Command{Line: "grep -q good a.go && echo broken > a.go", Dir: dir, StateDir: t.TempDir()}
	if first, second := c.Verify(t.Context()), c.Verify(t.Context()); first.Observed != verdict.Passed || second.Observed != verdict.Failed {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestAVerifierEndsWithAProcessThatIsKilled(t *testing.T) {
	if os.Getenv("VERIFY_AS_CHILD") != "" {
		// The pause is for the watcher, which starts just after the command.
		Command{Line: "exec 3>alive; sleep 600 & sleep 1; echo >&3; wait"}.Verify(t.Context())
		return
	}
	dir := t.TempDir()
	shell(t, dir, "mkfifo alive")
	self, _ := os.Executable()
	hook := exec.Command(self, "-test.run", t.Name())
	hook.Dir, hook.Env = dir, append(os.Environ(), "VERIFY_AS_CHILD=1")
	if err := hook.Start(); err != nil {
		t.Fatal(err)
	}
	alive, err := os.Open(filepath.Join(dir, "alive"))
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	_, _ = alive.Read(make([]byte, 1))
	_ = hook.Process.Kill()
	_ = hook.Wait()
	// The pipe ends when the last process that holds it does.
	_ = alive.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(alive); err != nil {
		t.Errorf("the verifier lives on: %v", err)
	}
}
