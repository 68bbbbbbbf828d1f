// Package workspace looks at the project that an agent works in. Hooks run
// outside the host's sandbox, so it only reads, runs no program, stays inside the
// project whatever links say, and gives up rather than take long. What it cannot
// see is Unknown, which is never held against the agent.
package workspace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/doneyet-dev/doneyet/internal/text"
)

// The limits on one View.
const (
	maxFileBytes = 256 << 10
	maxReadBytes = 1 << 20
	maxLooks     = 64
	// maxListed is how many directory entries are gone through in search of a name.
	maxListed = 400
)

// A Project is a folder that may be looked at.
type Project struct {
	// Root is its top, as an absolute path.
	Root string
}

// At returns the project whose top is dir.
func At(dir string) (*Project, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	return &Project{Root: root}, r.Close()
}

// A View is the project at one stop: it remembers what it saw. A nil View knows nothing.
type View struct {
	root string
	// dir is the agent's working directory within root, and recordedRoot is root as the transcript spells it.
	dir, recordedRoot string

	mu        sync.Mutex
	files     map[string]File
	readBytes int
	listing   func() listing
}

// View begins a look at the project, for a transcript that gives dir as its
// working directory. A dir outside the project, as on another machine, stands for its top.
func (p *Project) View(dir string) *View {
	if p == nil {
		return nil
	}
	v := &View{root: p.Root, dir: ".", recordedRoot: dir, files: map[string]File{}}
	v.listing = sync.OnceValue(v.list)
	resolved, _ := filepath.EvalSymlinks(dir) // one that is not on this machine is outside
	resolvedRoot, _ := filepath.EvalSymlinks(p.Root)
	if inside, ok := under(resolvedRoot, resolved); ok {
		v.dir, v.recordedRoot = inside, strings.TrimSuffix(filepath.Clean(dir), string(filepath.Separator)+inside)
	}
	return v
}

func under(root, path string) (string, bool) {
	inside, err := filepath.Rel(root, path)
	return inside, root != "" && err == nil && filepath.IsLocal(inside)
}

// A Presence is what a look found.
type Presence uint8

// The presences.
const (
	Unknown Presence = iota
	Absent
	Present
)

// A File is what is known of one path.
type File struct {
	// Path is from the project's top, with forward slashes.
	Path     string
	Presence Presence
	Modified time.Time
	// Text is the content of a file that Read found Present.
	Text string

	size    int64
	regular bool
	read    bool
}

// Locate gives a path of the transcript from the project's top, if by its name it
// lies in the project. A relative one starts at the agent's working directory.
func (v *View) Locate(path string) (string, bool) {
	if v == nil || path == "" || strings.ContainsAny(path, "$*?") || path[0] == '~' {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(v.dir, path)
		return path, filepath.IsLocal(path)
	}
	if inside, ok := under(v.root, path); ok {
		return inside, true
	}
	return under(v.recordedRoot, path)
}

// Stat tells whether there is anything at path, and reads nothing.
func (v *View) Stat(path string) File {
	inside, ok := v.Locate(path)
	if !ok {
		return File{}
	}
	return v.stat(inside)
}

func (v *View) stat(inside string) File {
	v.mu.Lock()
	defer v.mu.Unlock()
	if f, ok := v.files[inside]; ok || len(v.files) >= maxLooks {
		return f
	}
	f := File{Path: filepath.ToSlash(inside)}
	if root, err := os.OpenRoot(v.root); err == nil {
		defer root.Close()
		info, err := root.Stat(inside)
		switch {
		case err == nil:
			f.Presence, f.Modified, f.size, f.regular = Present, info.ModTime(), info.Size(), info.Mode().IsRegular()
		case errors.Is(err, fs.ErrNotExist):
			f.Presence = Absent
		}
	}
	v.files[inside] = f
	return f
}

// Read returns a text file. One that is unreadable, huge, binary or no regular file is Unknown.
func (v *View) Read(path string) File { return v.Content(v.Stat(path)) }

// ReadFromTop is Read for a path that starts at the project's top, wherever the agent works.
func (v *View) ReadFromTop(path string) File {
	if v == nil {
		return File{}
	}
	return v.Content(v.stat(filepath.FromSlash(path)))
}

// Content is Read for a file that has been found.
func (v *View) Content(f File) File {
	if f.Presence != Present || f.read {
		return f
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	inside := filepath.FromSlash(f.Path)
	if known := v.files[inside]; known.read {
		return known
	}
	if !f.regular || f.size > int64(min(maxFileBytes, maxReadBytes-v.readBytes)) {
		return File{Path: f.Path}
	}
	content, err := v.readRegular(inside)
	v.readBytes += len(content)
	if content = text.UTF8(content); err != nil || bytes.IndexByte(content, 0) >= 0 {
		return File{Path: f.Path}
	}
	f.Text, f.read = strings.ReplaceAll(string(content), "\r\n", "\n"), true
	v.files[inside] = f
	return f
}

// readRegular checks the open file again, since the agent's own jobs may have replaced it.
func (v *View) readRegular(inside string) ([]byte, error) {
	root, err := os.OpenRoot(v.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(inside, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, errors.Join(err, fs.ErrInvalid)
	}
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}
