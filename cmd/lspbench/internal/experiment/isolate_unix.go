//go:build unix

package experiment

import (
	"os/exec"
	"syscall"
)

// isolate gives a command a process group, and returns a function that ends what is left of it.
func isolate(cmd *exec.Cmd) (sweep func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
