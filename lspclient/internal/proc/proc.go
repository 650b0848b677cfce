// Package proc starts, ends and measures a process together with its children.
//
// Prepare a command with [Group], then use [Start] and [Wait] in place of its own
// methods. In between, [KillGroup] and [Measure] take its process id.
package proc

import (
	"bytes"
	"os/exec"
)

// Usage is what a process group has consumed.
type Usage struct {
	// CPU is in clock ticks; only its growth means anything.
	CPU int64
	// Memory is resident bytes.
	Memory int64
}

// Wait waits for a command that [Start] started, and ends any children that it leaves.
func Wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	KillGroup(cmd.Process.Pid)
	release(cmd.Process.Pid)
	return err
}

// CombinedOutput runs a command between [Start] and [Wait].
func CombinedOutput(cmd *exec.Cmd) ([]byte, error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := Start(cmd); err != nil {
		return nil, err
	}
	err := Wait(cmd)
	return output.Bytes(), err
}
