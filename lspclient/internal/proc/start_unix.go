//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Start starts a command that [Group] has prepared.
func Start(cmd *exec.Cmd) error { return cmd.Start() }

// KillGroup ends the group that pid leads.
func KillGroup(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) }

// release has nothing to free: a group ends with its last member.
func release(int) {}
