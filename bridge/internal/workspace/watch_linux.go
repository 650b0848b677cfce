package workspace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"path"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// watcher reads inotify only at a barrier. The kernel queues an event before the
// write that caused it returns, so draining the queue sees every finished write,
// with no goroutine and no waiting. A nil or closed watcher reports nothing as
// complete.
type watcher struct {
	root      string
	rootInode uint64
	fd        int
	dirs      map[int]string
	buffer    []byte
}

func newWatcher(root string) *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &watcher{root: root, fd: fd, dirs: map[int]string{}, buffer: make([]byte, 64<<10)}
}

func (w *watcher) usable() bool { return w != nil && w.fd >= 0 }

// add watches a folder. Where events could be missed, it gives up watching altogether.
func (w *watcher) add(rel string) {
	if !w.usable() {
		return
	}
	const mask = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_ONLYDIR
	dir := filepath.Join(w.root, rel)
	wd, err := unix.InotifyAddWatch(w.fd, dir, mask)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) || errors.Is(err, unix.ENOTDIR) {
		return
	}
	if _, known := w.dirs[wd]; err != nil || !known && !isLocal(dir) {
		w.close()
		return
	}
	w.dirs[wd] = rel
}

// isLocal rules out network, FUSE and virtual machine mounts, whose files change
// without this kernel knowing.
func isLocal(dir string) bool {
	const zfs = 0x2fc12fc1
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return true // gone already
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}

// drain returns the events since the last call. They are complete unless the
// queue overflowed or a folder changed.
func (w *watcher) drain() (events []event, complete bool) {
	if !w.usable() {
		return nil, false
	}
	inode := StampOf(w.root).inode
	complete, w.rootInode = inode == w.rootInode, inode
	for {
		n, err := unix.Read(w.fd, w.buffer)
		if err != nil {
			return events, complete && errors.Is(err, unix.EAGAIN)
		}
		for data := w.buffer[:n]; len(data) >= unix.SizeofInotifyEvent; {
			wd, mask := int(int32(binary.NativeEndian.Uint32(data))), binary.NativeEndian.Uint32(data[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(data[12:]))
			name := string(bytes.TrimRight(data[unix.SizeofInotifyEvent:end], "\x00"))
			data = data[end:]
			switch {
			case name == "__pycache__":
			case mask&unix.IN_IGNORED != 0:
				delete(w.dirs, wd)
				complete = false
			case mask&(unix.IN_ISDIR|unix.IN_Q_OVERFLOW) != 0:
				complete = false
			default:
				events = append(events, event{path.Join(w.dirs[wd], name), mask&(unix.IN_CREATE|unix.IN_MOVED_TO) != 0})
			}
		}
	}
}

func (w *watcher) close() {
	if w.usable() {
		_ = unix.Close(w.fd)
		w.fd = -1
	}
}
