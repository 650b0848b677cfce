//go:build unix

package daemon

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

// maxSocketPath is the shortest limit of any system.
const maxSocketPath = 103

// withAddress calls use with a name for a socket that fits in a socket address.
func withAddress(socket string, use func(address string) error) error {
	if len(socket) <= maxSocketPath || runtime.GOOS != "linux" {
		return use(socket)
	}
	dir, err := os.Open(filepath.Dir(socket))
	if err != nil {
		return err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(socket)))
}

// privately runs create with a umask that shuts everyone else out.
func privately(create func() error) error {
	defer syscall.Umask(syscall.Umask(0o177))
	return create()
}

// checkOwner keeps a client from sending its environment to someone else's socket.
func checkOwner(socket string) error {
	info, err := os.Lstat(socket)
	if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return fmt.Errorf("%s belongs to another user", socket)
	}
	return err
}

func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
