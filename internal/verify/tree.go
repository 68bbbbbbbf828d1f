package verify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/proc"
)

// Past these limits a tree has no fingerprint, and its verifier always runs.
const (
	maxTreeFiles    = 200_000
	fingerprintTime = 2 * time.Second
)

var errLargeTree = errors.New("too many files")

// A treePrint sums up the names, sizes, modes and times of a tree's files. Those
// that are generated or ignored count apart, since a run writes some itself.
type treePrint struct{ sources, generated string }

func (p treePrint) String() string { return p.sources + p.generated }

// fingerprint reads no file. It reports false where nothing is to be remembered.
func (c Command) fingerprint(ctx context.Context) (treePrint, bool) {
	root, err := filepath.Abs(c.Tree)
	if err != nil || c.StateDir == "" {
		return treePrint{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, fingerprintTime)
	defer cancel()
	t := treeSum{sources: sha256.New(), generated: sha256.New(), except: c.StateDir + string(filepath.Separator)}
	if sources, ignored, ok := gitFiles(ctx, root); ok {
		err = t.addListed(ctx, sources, ignored)
	} else {
		err = t.walk(ctx, root)
	}
	return treePrint{fmt.Sprintf("%x", t.sources.Sum(nil)), fmt.Sprintf("%x", t.generated.Sum(nil))}, err == nil
}

// gitFiles lists a work tree's own files, and the tops of what it ignores.
func gitFiles(ctx context.Context, root string) (sources, ignored []string, ok bool) {
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil {
		return nil, nil, false
	}
	list := func(flags ...string) ([]string, error) {
		var out strings.Builder
		cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--exclude-standard"}, flags...)...)
		cmd.Dir, cmd.Stdout = root, &out
		err := proc.Run(ctx, cmd)
		paths := strings.FieldsFunc(out.String(), func(r rune) bool { return r == 0 })
		for i := range paths {
			paths[i] = filepath.Join(root, paths[i])
		}
		return paths, err
	}
	sources, sourcesErr := list("--cached")
	ignored, ignoredErr := list("--ignored", "--directory")
	return sources, ignored, sourcesErr == nil && ignoredErr == nil
}

type treeSum struct {
	sources, generated hash.Hash
	except             string
	files              int
}

// addListed counts an ignored folder by its own time, which is enough to notice
// that a dependency was installed.
func (t *treeSum) addListed(ctx context.Context, sources, ignored []string) error {
	for _, path := range sources {
		// A submodule is listed as one name, so each name is walked.
		if err := t.walk(ctx, path); err != nil {
			return err
		}
	}
	for _, path := range ignored {
		t.add(t.generated, path)
	}
	return nil
}

func (t *treeSum) walk(ctx context.Context, root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case t.files > maxTreeFiles:
			return errLargeTree
		case err != nil || !entry.IsDir():
			t.add(t.sources, path)
		case entry.Name() == ".git":
			return fs.SkipDir
		case isGenerated(entry.Name()):
			t.add(t.generated, path)
			return fs.SkipDir
		}
		return ctx.Err()
	})
}

func isGenerated(folder string) bool {
	return folder == "node_modules" || folder == ".venv" || folder == "__pycache__" || folder == ".pytest_cache"
}

func (t *treeSum) add(sum hash.Hash, path string) {
	if strings.HasPrefix(path, t.except) {
		return
	}
	t.files++
	if info, err := os.Stat(path); err == nil {
		fmt.Fprintf(sum, "%s\x00%d %d %d\n", path, info.Size(), info.Mode(), info.ModTime().UnixNano())
	}
}
