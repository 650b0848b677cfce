package proc

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Group keeps cmd from opening a console window.
func Group(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true} }

// KillGroup ends pid and its descendants, such as the Node behind a .cmd shim.
func KillGroup(pid int) {
	_ = exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(pid)).Run()
}

// Measure is not available on Windows.
func Measure(int) (usage Usage, ok bool) { return Usage{}, false }
