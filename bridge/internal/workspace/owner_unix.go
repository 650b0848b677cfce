//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters when root edits a user's files, as in a container. Others
// may lack the right, and then own the file as they would after any editor's save.
func keepOwner(file *os.File, original fs.FileInfo) losses {
	want := original.Sys().(*syscall.Stat_t)
	if file.Chown(int(want.Uid), int(want.Gid)) != nil {
		_ = file.Chown(-1, int(want.Gid)) // Any member of the group may do this much.
	}
	lost := losses{links: want.Nlink > 1}
	if info, err := file.Stat(); err == nil {
		got := info.Sys().(*syscall.Stat_t)
		lost.owner = got.Uid != want.Uid || got.Gid != want.Gid
	}
	return lost
}

// isBusy is never true, since an open file can be replaced here.
func isBusy(error) bool { return false }
