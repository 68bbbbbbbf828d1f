package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"
)

// Replace is Write for a file that belongs to the user and not to doneyet. The
// file keeps its mode and owner, and a symbolic link to it stays a link.
func Replace(path string, data []byte) error {
	path, err := follow(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Write(path, data)
	}
	staged := fmt.Sprintf("%s.doneyet-%d", path, os.Getpid())
	if err := Write(staged, data); err != nil {
		return err
	}
	keepOwner(staged, info)
	if err = os.Chmod(staged, info.Mode().Perm()); err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged) // the first error is the one to report
	}
	return err
}

// follow resolves symbolic links, also to a file that does not exist yet.
func follow(path string) (string, error) {
	const most = 40
	for range most {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // It is no link.
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return "", fmt.Errorf("%s: too many symbolic links", path)
}
