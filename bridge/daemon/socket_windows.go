package daemon

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// On Windows the socket takes its access rights from the user's cache folder.

func withAddress(socket string, use func(address string) error) error { return use(socket) }

func privately(create func() error) error { return create() }

func checkOwner(string) error { return nil }

// detach gives the daemon a console of its own that has no window. With no console
// at all, as under DETACHED_PROCESS, each git that it runs would open a window.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
