package workspace

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) Stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return Stamp{info.Size(), info.ModTime().UnixNano(), stat.Ctim.Nano(), stat.Ino, stat.Nlink > 1 && !info.IsDir()}
}
