//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := os.Symlink("target", link); err != nil {
		t.Fatal(err)
	}
	if err := Replace(link, []byte("through a dangling link")); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(target, 0o664); err != nil {
		t.Fatal(err)
	}
	if err := Replace(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	to, _ := os.Readlink(link)
	files, _ := os.ReadDir(dir)
	if string(data) != "new" || info.Mode().Perm() != 0o664 || to != "target" || len(files) != 2 {
		t.Errorf("content %q, mode %v, link to %q, %d files", data, info.Mode(), to, len(files))
	}
}

func TestReplaceRefusesALoopOfLinks(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink("link", link); err != nil {
		t.Fatal(err)
	}
	if err := Replace(link, nil); err == nil {
		t.Error("no error")
	}
}
