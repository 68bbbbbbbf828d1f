package snapshot

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/doneyet-dev/doneyet/internal/proc"
)

// A stamp changes whenever a file is written.
type stamp struct {
	size, modified, changed int64
	mode                    uint64
	regular                 bool
}

type entry struct {
	path  string
	stamp stamp
}

// walk lists the files. It follows no link, and passes over what it cannot read.
func (s *Snapshot) walk(ctx context.Context) ([]entry, error) {
	found := make([]entry, 0, len(s.now)+1)
	for level := []string{""}; len(level) > 0; {
		files, folders := make([][]entry, len(level)), make([][]string, len(level))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, folder := range level {
			group.Go(func() error {
				if ctx.Err() == nil {
					files[i], folders[i] = s.list(folder)
				}
				return context.Cause(ctx)
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for _, more := range files {
			found = append(found, more...)
		}
		if level = slices.Concat(folders...); len(found) > maxFiles {
			return nil, errTooLarge
		}
	}
	return found, nil
}

func (s *Snapshot) list(folder string) (files []entry, folders []string) {
	dir, err := os.Open(filepath.Join(s.root, folder))
	if err != nil {
		return nil, nil
	}
	defer dir.Close()
	children, _ := dir.ReadDir(-1)
	files = make([]entry, 0, len(children))
	for _, child := range children {
		switch name := folder + child.Name(); {
		case s.skipped[name], belongsToATool(child.Name()):
		case child.IsDir():
			folders = append(folders, name+"/")
		default:
			if stamp, ok := stampOf(dir, child); ok {
				files = append(files, entry{name, stamp})
			}
		}
	}
	return files, folders
}

func belongsToATool(name string) bool {
	switch name {
	case ".git", ".hg", ".jj", "node_modules", ".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache":
		return true
	}
	return false
}

// withoutIgnoredFolders asks Git about the files that are new, and their folders.
func (s *Snapshot) withoutIgnoredFolders(ctx context.Context, found []entry) []entry {
	asked := map[string]bool{}
	for _, e := range found {
		if s.now[e.path] == nil {
			asked[e.path] = true
			for folder := path.Dir(e.path); folder != "."; folder = path.Dir(folder) {
				asked[folder] = true
			}
		}
	}
	if len(asked) == 0 {
		return found
	}
	// Sorted, a folder comes before all that is in it.
	s.learnIgnored(ctx, slices.Sorted(maps.Keys(asked)), "check-ignore", "-z", "--stdin", "--no-index")
	return slices.DeleteFunc(found, func(e entry) bool { return asked[e.path] && s.inSkipped(e.path) })
}

// learnIgnored takes the names that a Git command prints to be ignored. A folder
// that the snapshot already holds stays in view, so that nothing can be hidden
// by ignoring it later. Without Git, nothing is ignored.
func (s *Snapshot) learnIgnored(ctx context.Context, input []string, args ...string) {
	var out strings.Builder
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout = s.root, strings.NewReader(strings.Join(input, "\x00")), &out
	if proc.Run(ctx, cmd) != nil {
		return
	}
	for name := range strings.SplitSeq(out.String(), "\x00") {
		folder := strings.TrimSuffix(name, "/")
		if info, err := os.Lstat(filepath.Join(s.root, folder)); err != nil || !info.IsDir() {
			s.ignored[name] = true
		} else if folder != "" && !s.inSkipped(folder) && !s.Knows(func(path string) bool { return strings.HasPrefix(path, folder+"/") }) {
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
