package child

import (
	"slices"

	"github.com/shirou/gopsutil/v4/process"
)

// Memory returns the resident bytes of a process alone, and of its descendants together.
func Memory(pid int) (own, descendants uint64) {
	for _, p := range tree(pid, nil) {
		info, err := p.MemoryInfo()
		switch {
		case err != nil: // it has just exited
		case int(p.Pid) == pid:
			own = info.RSS
		default:
			descendants += info.RSS
		}
	}
	return own, descendants
}

// tree returns a process and its descendants, without the trees rooted at spare.
func tree(pid int, spare []int) []*process.Process {
	all, err := process.Processes()
	if err != nil {
		return nil
	}
	var found []*process.Process
	children := map[int32][]*process.Process{}
	for _, p := range all {
		if int(p.Pid) == pid {
			found = append(found, p)
		} else if parent, err := p.Ppid(); err == nil && !slices.Contains(spare, int(p.Pid)) {
			children[parent] = append(children[parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].Pid]...)
	}
	return found
}

func kill(processes []*process.Process) {
	for _, p := range processes {
		// IsRunning compares start times, so a reused process ID is left alone.
		if running, err := p.IsRunning(); err == nil && running {
			_ = p.Kill()
		}
	}
}
