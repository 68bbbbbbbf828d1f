//go:build unix

package snapshot

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOnlyRealChangesShow(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	shell := func(line string) {
		cmd := exec.Command("sh", "-ec", line)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", line, err, out)
		}
	}
	shell("git init -q; mkdir src state; echo dist >.gitignore; echo 1 >a; echo 1 >b; echo 1 >src/c; mkfifo pipe; ln -s . loop")
	s, err := Take(t.Context(), dir, Options{Except: []string{filepath.Join(dir, "state")}})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ line, want string }{
		{"touch a; echo 1 >b; echo 1 >state/log; mkdir dist; echo 1 >dist/out", ""},
		{"echo 2 >a; mv b d", "a modified, b deleted, d added, "},
		{"echo 1 >a; mv d b", ""},
		{"echo src >>.gitignore; echo 2 >src/c; echo 1 >e", ".gitignore modified, e added, src/c modified, "},
	} {
		shell(step.line)
		if _, err := s.Scan(t.Context()); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, c := range s.Changes() {
			got += fmt.Sprintf("%s %s, ", c.Path, c.Kind)
		}
		if got != step.want {
			t.Errorf("after %q: got %q, want %q", step.line, got, step.want)
		}
	}
}
