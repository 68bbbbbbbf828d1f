// Package hoststest finds the hosts' recorded sessions, and outlines conversations, for tests.
package hoststest

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
)

// Sample returns the path of a name or pattern such as "codex/resumed.jsonl". It
// starts with the host's name or title.
func Sample(name string) string {
	dir, file, _ := strings.Cut(name, "/")
	if h, err := hosts.Named(dir); err == nil {
		dir = h.Name
	}
	root, _ := os.Getwd()
	for root != filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
		root = filepath.Dir(root)
	}
	return filepath.Join(root, "internal", "host", dir, "testdata", file)
}

// Samples returns the paths that a pattern matches.
func Samples(pattern string) []string {
	paths, _ := filepath.Glob(Sample(pattern)) // It fails only on a bad pattern.
	return paths
}

// HostOf returns the host that a sample's path belongs to.
func HostOf(path string) *host.Host {
	h, _ := hosts.Named(filepath.Base(filepath.Dir(filepath.Dir(path))))
	return h
}

// NameOf returns a sample's format and file, such as "claude-code/goal.jsonl".
func NameOf(path string) string { return string(HostOf(path).Reader.Name) + "/" + filepath.Base(path) }
