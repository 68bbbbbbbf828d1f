package model

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
)

// A standIn is a folder of links to an agent's settings and login, without its
// memory files, which Codex and Gemini CLI have no switch to leave out.
type standIn struct{ real, path string }

// build reports whether the stand-in is to be used. It is not where there is no
// memory to hide, or where links can't be made.
func (s standIn) build(memories ...string) bool {
	entries, err := os.ReadDir(s.real)
	isMemory := func(e os.DirEntry) bool { return slices.Contains(memories, e.Name()) }
	if err != nil || !slices.ContainsFunc(entries, isMemory) || os.MkdirAll(s.path, 0o700) != nil {
		return false
	}
	for _, e := range slices.DeleteFunc(entries, isMemory) {
		if os.Symlink(filepath.Join(s.real, e.Name()), filepath.Join(s.path, e.Name())) != nil {
			return false
		}
	}
	return true
}

// keep saves a login that the agent renewed by replacing its link, since the
// old one may no longer work.
func (s standIn) keep(login string) error {
	path := filepath.Join(s.path, login)
	if info, _ := os.Lstat(path); info == nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.real, login), data)
}

// agentHome is the folder that variable names, or else underHome in the user's home.
func agentHome(variable, underHome string) string {
	dir := os.Getenv(variable)
	if dir == "" {
		home, _ := os.UserHomeDir() // the agent has no settings then either
		dir = filepath.Join(home, underHome)
	}
	if abs, err := filepath.Abs(dir); err == nil {
		return abs
	}
	return dir
}
