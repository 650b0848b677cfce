//go:build !linux && !darwin

package workspace

import "io/fs"

// stampOf has no change time here, so it misses a write that restores both the
// size and the modification time.
func stampOf(info fs.FileInfo) Stamp {
	modified := info.ModTime().UnixNano()
	return Stamp{size: info.Size(), modified: modified, changed: modified}
}
