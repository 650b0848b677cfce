//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters when root edits a user's files, as in a container. Others
// may lack the right, and then own the file as they would after any editor's save.
func keepOwner(file *os.File, original fs.FileInfo) {
	stat := original.Sys().(*syscall.Stat_t)
	_ = file.Chown(int(stat.Uid), int(stat.Gid))
}
