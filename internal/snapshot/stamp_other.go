//go:build !unix

package snapshot

import "os"

func stampOf(_ *os.File, child os.DirEntry) (stamp, bool) {
	info, err := child.Info()
	if err != nil {
		return stamp{}, false
	}
	return stamp{size: info.Size(), changed: info.ModTime().UnixNano(), regular: info.Mode().IsRegular()}, true
}
