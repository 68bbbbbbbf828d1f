//go:build unix

package snapshot

import (
	"os"

	"golang.org/x/sys/unix"
)

// stampOf includes the inode's change time, which no program can set back.
func stampOf(dir *os.File, child os.DirEntry) (stamp, bool) {
	var info unix.Stat_t
	err := unix.Fstatat(int(dir.Fd()), child.Name(), &info, unix.AT_SYMLINK_NOFOLLOW)
	return stamp{info.Size, info.Mtim.Nano(), info.Ctim.Nano(), uint64(info.Mode & 0o100), child.Type().IsRegular()}, err == nil
}
