package experiment

import (
	"os/exec"
	"strconv"
)

// isolate makes cancelling a command end its descendants too. Once it has exited
// by itself they cannot be found, so there is nothing to sweep.
func isolate(cmd *exec.Cmd) (sweep func()) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return func() {}
}
