package host

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
	"github.com/doneyet-dev/doneyet/internal/jsonedit"
)

// ErrReadOnly means that a file's owner does not want it changed.
var ErrReadOnly = errors.New("is read-only")

// A Change is one file's content before and after. Nil means no file.
type Change struct {
	Path     string
	Old, New []byte
}

// Empty reports whether c leaves the file as it is.
func (c Change) Empty() bool { return bytes.Equal(c.Old, c.New) && (c.Old == nil) == (c.New == nil) }

// Apply makes the change at one stroke, unless the file has changed meanwhile.
// Below keep, it removes the folders that a removed file leaves empty.
func (c Change) Apply(keep string) error {
	if c.Empty() {
		return nil
	}
	now, err := ReadIfExists(c.Path)
	switch {
	case err != nil:
		return err
	case Change{Old: now, New: c.New}.Empty():
		return nil
	case !Change{Old: now, New: c.Old}.Empty():
		return fmt.Errorf("%s was changed by another program meanwhile", c.Path)
	case now != nil && isReadOnly(c.Path):
		return fmt.Errorf("%s %w", c.Path, ErrReadOnly)
	case c.New != nil:
		return atomicfile.Replace(c.Path, c.New)
	}
	// A symbolic link was there before its target, and stays.
	target, err := filepath.EvalSymlinks(c.Path)
	if err == nil {
		err = os.Remove(target)
	}
	for dir := filepath.Dir(c.Path); err == nil && keep != "" && len(dir) > len(keep); dir = filepath.Dir(dir) {
		if info, statErr := os.Lstat(dir); statErr != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return err
}

// isReadOnly asks of the file itself, because replacing it takes only a folder
// that can be written. The mode counts too, since root may open any file.
func isReadOnly(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	}
	defer f.Close()
	info, err := f.Stat()
	return err == nil && info.Mode()&0o222 == 0
}

// ReadFile reads a settings file, and refuses one that is huge or no regular file.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > jsonedit.MaxBytes:
		return nil, fmt.Errorf("%s is larger than %d MB", path, jsonedit.MaxBytes>>20)
	}
	return os.ReadFile(path)
}

// ReadIfExists is ReadFile, but gives nil for a missing file.
func ReadIfExists(path string) ([]byte, error) {
	if path == "" {
		return nil, ErrNoHome
	}
	data, err := ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// ReadSettings returns a settings file's members, or none if it is unreadable.
func ReadSettings(path string) Payload {
	data, err := ReadFile(path)
	if err != nil {
		return nil
	}
	d, err := jsonedit.Parse(data)
	if err != nil {
		return nil
	}
	return ParseObject(d.JSON(nil))
}

// FileTail returns the last 256 KB of a regular file, or nil.
func FileTail(path string) []byte {
	const most = 256 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	tail := make([]byte, min(info.Size(), most))
	n, _ := f.ReadAt(tail, info.Size()-int64(len(tail)))
	return tail[:n]
}
