package workspace

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A listing is the paths nearest to the project's top.
type listing struct {
	paths []string
	// whole means that they are all of the project.
	whole bool
}

// Find looks for a file that a person named, who may have left out the first
// folders of its path. It is Absent only if its folder is there without it, or if
// the whole project could be searched.
func (v *View) Find(name string) File {
	f := v.Stat(name)
	if f.Presence != Absent || filepath.IsAbs(name) {
		return f
	}
	if fromTop := v.stat(filepath.Clean(name)); filepath.IsLocal(name) && fromTop.Presence != Absent {
		return fromTop
	}
	l, ending := v.listing(), strings.ToLower("/"+path.Clean(filepath.ToSlash(name)))
	for _, p := range l.paths {
		if len(p) >= len(ending) && strings.EqualFold(p[len(p)-len(ending):], ending) {
			return v.stat(filepath.FromSlash(p[1:]))
		}
	}
	if folder := filepath.Dir(name); l.whole || folder != "." && v.Stat(folder).Presence == Present {
		return f
	}
	return File{Path: f.Path}
}

// list goes through the project breadth first, and follows no link.
func (v *View) list() (l listing) {
	root, err := os.OpenRoot(v.root)
	if err != nil {
		return l
	}
	defer root.Close()
	// Opening a folder costs as much as listing this many entries.
	const folderCost = 4
	left, whole := maxListed, true
	for folders := []string{""}; len(folders) > 0; folders = folders[1:] {
		if left -= folderCost; left <= 0 {
			return l
		}
		entries, err := entriesOf(root, "."+folders[0], left)
		if left -= len(entries); left <= 0 || err != nil {
			whole = false
		}
		for _, entry := range entries {
			p := folders[0] + "/" + entry.Name()
			l.paths = append(l.paths, p)
			if entry.IsDir() && !slices.Contains([]string{".git", "node_modules", ".venv", "__pycache__"}, entry.Name()) {
				folders = append(folders, p)
			}
		}
	}
	l.whole = whole
	return l
}

func entriesOf(root *os.Root, folder string, most int) ([]os.DirEntry, error) {
	dir, err := root.OpenFile(filepath.FromSlash(folder), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(most)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return entries, err
}
