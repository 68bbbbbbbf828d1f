package snapshot

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/proc"
)

// A stamp changes whenever a file is written.
type stamp struct {
	size, modified, changed int64
	mode                    uint32
	regular                 bool
}

type entry struct {
	path  string
	stamp stamp
}

// walk lists the files. It follows no link, and passes over what it cannot read.
func (s *Snapshot) walk(ctx context.Context) ([]entry, error) {
	found := make([]entry, 0, len(s.now))
	for folders := []string{""}; len(folders) > 0; folders = folders[1:] {
		if len(found) > maxFiles {
			return nil, errTooLarge
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		dir, err := os.Open(filepath.Join(s.root, folders[0]))
		if err != nil {
			continue
		}
		children, _ := dir.ReadDir(-1)
		for _, child := range children {
			switch name := folders[0] + child.Name(); {
			case s.skipped[name], belongsToATool(child.Name()):
			case child.IsDir():
				folders = append(folders, name+"/")
			default:
				if stamp, ok := stampOf(dir, child); ok {
					found = append(found, entry{name, stamp})
				}
			}
		}
		dir.Close()
	}
	return found, nil
}

func belongsToATool(name string) bool {
	switch name {
	case ".git", ".hg", ".jj", "node_modules", ".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache":
		return true
	}
	return false
}

// askGit learns what is ignored. A folder that the snapshot already holds stays
// in view, so that nothing can be hidden by ignoring it later. Without Git,
// nothing is ignored.
func (s *Snapshot) askGit(ctx context.Context) {
	var out strings.Builder
	cmd := exec.Command("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	cmd.Dir, cmd.Stdout = s.root, &out
	if proc.Run(ctx, cmd) != nil {
		return
	}
	for name := range strings.SplitSeq(out.String(), "\x00") {
		folder, isFolder := strings.CutSuffix(name, "/")
		if !isFolder {
			s.ignored[name] = true
		} else if !s.skipped[folder] && !s.Knows(func(path string) bool { return strings.HasPrefix(path, name) }) {
			s.skipped[folder] = true
		}
	}
}

func (s *Snapshot) inSkipped(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if s.skipped[name] {
			return true
		}
	}
	return false
}
