package daemon

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
)

type linuxProcess struct {
	// handle holds a pidfd from Linux 5.3 on, so a signal cannot reach a later process with the same id.
	handle *os.Process
	// started tells the two apart on older kernels.
	started string
}

// findProcesses needs nothing in dir, which may have been deleted.
func findProcesses(dir string) []process {
	var found []process
	for _, pid := range allPIDs() {
		before, ok := readStat(pid)
		if !ok || pid == os.Getpid() || !isDaemonFor(pid, dir) {
			continue
		}
		handle, err := os.FindProcess(pid)
		if p := (linuxProcess{handle, before.started}); err == nil && p.isRunning() {
			found = append(found, p)
		}
	}
	return found
}

func isDaemonFor(pid int, dir string) bool {
	commandLine, _ := os.ReadFile(procPath(pid, "cmdline"))
	args := strings.Split(strings.TrimSuffix(string(commandLine), "\x00"), "\x00")
	if len(args) != 3 || args[1] != "daemon" || !filepath.IsAbs(args[2]) {
		return false
	}
	return isOurUser(pid) && meansFolder(pid, args[2], dir) && isOurProgram(pid)
}

func isOurUser(pid int) bool {
	info, err := os.Stat(procPath(pid, ""))
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// meansFolder reports whether a process means dir by a name. In a container, the
// same name is another folder.
func meansFolder(pid int, name, dir string) bool {
	root := procPath(pid, "root")
	if isSameFile(root+name, dir) {
		return true
	}
	return name == dir && isSameFile(root, "/") && isSameFile(procPath(pid, "ns/mnt"), "/proc/self/ns/mnt")
}

// isOurProgram is true of any build of this program, even one deleted by an upgrade.
func isOurProgram(pid int) bool {
	ours, ok := debug.ReadBuildInfo()
	theirs, err := buildinfo.ReadFile(procPath(pid, "exe"))
	return ok && err == nil && theirs.Path == ours.Path
}

func (p linuxProcess) pid() int   { return p.handle.Pid }
func (p linuxProcess) resume()    { p.signal(syscall.SIGCONT) }
func (p linuxProcess) terminate() { p.signal(syscall.SIGTERM) }
func (p linuxProcess) kill()      { p.signal(syscall.SIGKILL) }

func (p linuxProcess) signal(signal syscall.Signal) {
	if p.isRunning() {
		_ = p.handle.Signal(signal) // remaining tells whether it worked
	}
}

func (p linuxProcess) isRunning() bool {
	now, ok := readStat(p.pid())
	return ok && now.started == p.started
}

// remaining relies on the daemon leading a session, which its servers inherit.
func (p linuxProcess) remaining() []int {
	if now, ok := readStat(p.pid()); ok && now.started != p.started {
		return nil // An id is used again only when its session is empty.
	}
	var left []int
	for _, pid := range allPIDs() {
		if stat, ok := readStat(pid); ok && (pid == p.pid() || stat.session == p.pid()) {
			left = append(left, pid)
		}
	}
	return left
}

type procStat struct {
	session int
	started string
}

// readStat fails for a process that has ended, even if its parent has not yet asked why.
func readStat(pid int) (stat procStat, ok bool) {
	// Fields of /proc/PID/stat, counted from the one after the command name.
	const state, session, threads, started = 0, 3, 17, 19
	data, _ := os.ReadFile(procPath(pid, "stat"))
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	if len(fields) <= started || fields[state] == "Z" && fields[threads] == "1" {
		return stat, false
	}
	id, err := strconv.Atoi(fields[session])
	return procStat{id, fields[started]}, err == nil
}

func allPIDs() []int {
	var pids []int
	entries, _ := os.ReadDir("/proc") // without /proc, no process can be verified
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func procPath(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
