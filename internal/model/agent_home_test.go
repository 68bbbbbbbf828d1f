//go:build unix

package model

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
)

func TestStandInHidesMemoryAndKeepsARenewedLogin(t *testing.T) {
	s := standIn{real: t.TempDir(), path: filepath.Join(t.TempDir(), "home")}
	write := func(dir, name, content string) {
		if err := atomicfile.Write(filepath.Join(dir, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	read := func(dir, name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return string(data)
	}
	write(s.real, "login", "old")
	if s.build("memory") {
		t.Fatal("a stand-in was made with nothing to hide")
	}
	write(s.real, "memory", "notes")
	if !s.build("memory") || read(s.path, "login") != "old" || read(s.path, "memory") != "" {
		t.Fatalf("the stand-in has login %q and memory %q", read(s.path, "login"), read(s.path, "memory"))
	}
	if err := os.Remove(filepath.Join(s.path, "login")); err != nil {
		t.Fatal(err)
	}
	write(s.path, "login", "new")
	if err := s.keep("login"); err != nil || read(s.real, "login") != "new" {
		t.Errorf("keep = %v, and the real login is %q", err, read(s.real, "login"))
	}
}
