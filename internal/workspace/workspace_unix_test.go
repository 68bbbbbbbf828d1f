//go:build unix

package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipesAndLinksOutAreUnknown(t *testing.T) {
	outside := project(t, map[string]string{"notes.md": "private"}).Root
	p := project(t, map[string]string{"AGENTS.md": "rules"})
	in := func(name string) string { return filepath.Join(p.Root, name) }
	if err := errors.Join(
		os.Symlink("AGENTS.md", in("CLAUDE.md")),
		os.Symlink(filepath.Join(outside, "notes.md"), in("absolute.md")),
		os.Symlink(filepath.Join("..", filepath.Base(outside)), in("out")),
		os.Symlink("loop", in("loop")),
		syscall.Mkfifo(in("pipe"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	v := p.View(p.Root)
	if got := v.Read("CLAUDE.md"); got.Text != "rules" {
		t.Errorf("a link within the project gives %+v", got)
	}
	for _, path := range []string{"absolute.md", "out/notes.md", "out/missing.md", "loop", "pipe"} {
		if got := v.Read(path); got.Presence != Unknown || got.Text != "" {
			t.Errorf("Read(%q) = %+v", path, got)
		}
	}
}
