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

// fingerprint sums up the names, sizes, modes and times of the files in root,
// but for those in the folder except. It reads none of them.
func fingerprint(ctx context.Context, root, except string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fingerprintTime)
	defer cancel()
	root, err := filepath.Abs(root)
	if err != nil {
		return "", err
	}
	t := treeSum{sum: sha256.New(), except: except + string(filepath.Separator)}
	if sources, ignored, ok := gitFiles(ctx, root); ok {
		err = t.addListed(ctx, sources, ignored)
	} else {
		err = t.walk(ctx, root)
	}
	return fmt.Sprintf("%x", t.sum.Sum(nil)), err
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
	sum    hash.Hash
	except string
	files  int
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
		t.add(path)
	}
	return nil
}

func (t *treeSum) walk(ctx context.Context, root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case t.files > maxTreeFiles:
			return errLargeTree
		case err != nil || !entry.IsDir():
			t.add(path)
		case entry.Name() == ".git":
			return fs.SkipDir
		case isGenerated(entry.Name()):
			t.add(path)
			return fs.SkipDir
		}
		return ctx.Err()
	})
}

func isGenerated(folder string) bool {
	return folder == "node_modules" || folder == ".venv" || folder == "__pycache__"
}

func (t *treeSum) add(path string) {
	if strings.HasPrefix(path, t.except) {
		return
	}
	t.files++
	if info, err := os.Stat(path); err == nil {
		fmt.Fprintf(t.sum, "%s\x00%d %d %d\n", path, info.Size(), info.Mode(), info.ModTime().UnixNano())
	}
}
