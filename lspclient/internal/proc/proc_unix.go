//go:build unix && !linux

package proc

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// Group makes cmd lead a new process group.
func Group(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Measure sums the usage of the group that pid leads.
func Measure(pid int) (usage Usage, ok bool) {
	out, _ := exec.CommandContext(context.Background(), "/bin/ps", "-A", "-o", "pgid=,rss=,time=").Output()
	for line := range strings.Lines(string(out)) {
		var group, kilobytes int64
		var clock string
		if _, err := fmt.Sscan(line, &group, &kilobytes, &clock); err == nil && group == int64(pid) {
			ticks, _ := strconv.ParseInt(strings.NewReplacer(":", "", ".", "").Replace(clock), 10, 64)
			usage.CPU += ticks
			usage.Memory += kilobytes << 10
			ok = true
		}
	}
	return usage, ok
}
