package workspace

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) Stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return Stamp{info.Size(), info.ModTime().UnixNano(), stat.Ctimespec.Nano(), stat.Ino, false}
}
