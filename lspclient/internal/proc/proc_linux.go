package proc

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Group makes cmd lead a new process group, and die with this process.
func Group(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// Measure sums the usage of the group that pid leads.
func Measure(pid int) (usage Usage, ok bool) {
	// Fields of /proc/PID/stat, counted from the one after the command name.
	const group, user, system, resident = 2, 11, 12, 21
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		data, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue
		}
		fields := bytes.Fields(data[bytes.LastIndexByte(data, ')')+1:])
		number := func(i int) int64 { n, _ := strconv.ParseInt(string(fields[i]), 10, 64); return n }
		if len(fields) > resident && number(group) == int64(pid) {
			usage.CPU += number(user) + number(system)
			usage.Memory += number(resident) * int64(os.Getpagesize())
			ok = true
		}
	}
	return usage, ok
}
