package proc

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object. It holds every descendant, such as the Node behind a
// .cmd shim, and Windows ends them all if this process dies.
type group struct {
	job windows.Handle
	// leader keeps Windows from giving the process id to another process.
	leader windows.Handle
}

var (
	groupsMu sync.Mutex
	groups   = map[int]group{} // by the leader's id
)

// Group keeps cmd from opening a console window.
func Group(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// Start starts a command that [Group] has prepared. The process stays suspended
// until it is in its job, so that no child of it can start outside.
func Start(cmd *exec.Cmd) error {
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		return err
	}
	err := enclose(cmd.Process.Pid)
	if err == nil {
		err = resume(cmd.Process.Pid)
	}
	if err != nil {
		_ = cmd.Process.Kill() // err says more than these would
		_ = cmd.Wait()
		release(cmd.Process.Pid)
	}
	return err
}

func enclose(pid int) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return os.NewSyscallError("CreateJobObject", err)
	}
	leader, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return errors.Join(os.NewSyscallError("OpenProcess", err), windows.CloseHandle(job))
	}
	groupsMu.Lock()
	groups[pid] = group{job, leader}
	groupsMu.Unlock()

	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinner runtime.Pinner // The call takes an address as a plain number.
	pinner.Pin(limits)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return os.NewSyscallError("SetInformationJobObject", err)
	}
	return os.NewSyscallError("AssignProcessToJobObject", windows.AssignProcessToJobObject(job, leader))
}

// resume has to look for the process's thread, since os/exec closes its handle.
func resume(pid int) error {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return os.NewSyscallError("CreateToolhelp32Snapshot", err)
	}
	defer closeHandle(snapshot)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	resumed := false
	for err = windows.Thread32First(snapshot, &entry); err == nil; err = windows.Thread32Next(snapshot, &entry) {
		if int(entry.OwnerProcessID) == pid && resumeThread(entry.ThreadID) {
			resumed = true
		}
	}
	if !resumed {
		return errors.New("the new process could not be resumed")
	}
	return nil
}

func resumeThread(id uint32) bool {
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, id)
	if err != nil {
		return false
	}
	defer closeHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err == nil
}

// KillGroup ends pid and its descendants. It does nothing once [Wait] has returned.
func KillGroup(pid int) {
	groupsMu.Lock()
	defer groupsMu.Unlock()
	if g, ok := groups[pid]; ok {
		_ = windows.TerminateJobObject(g.job, 1) // closing the job ends them too
	}
}

func release(pid int) {
	groupsMu.Lock()
	defer groupsMu.Unlock()
	if g, ok := groups[pid]; ok {
		delete(groups, pid)
		closeHandle(g.job)
		closeHandle(g.leader)
	}
}

func closeHandle(h windows.Handle) { _ = windows.CloseHandle(h) }

// jobAccounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Its times are in units of 100 ns.
type jobAccounting struct {
	userTime, kernelTime int64
	_                    [2]int64  // the same for the current period
	_                    [4]uint32 // counts of page faults and processes
}

// Measure sums the processor time of the group that pid leads. It leaves out memory.
func Measure(pid int) (usage Usage, ok bool) {
	const unitsPerTick = 100_000 // 10 ms, as on Linux
	groupsMu.Lock()
	defer groupsMu.Unlock()
	g, ok := groups[pid]
	if !ok {
		return Usage{}, false
	}
	totals := new(jobAccounting)
	var pinner runtime.Pinner
	pinner.Pin(totals)
	defer pinner.Unpin()
	err := windows.QueryInformationJobObject(g.job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(totals)), uint32(unsafe.Sizeof(*totals)), nil)
	return Usage{CPU: (totals.userTime + totals.kernelTime) / unitsPerTick}, err == nil
}
