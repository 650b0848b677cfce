package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/lspbridge/lspbridge/lspclient/lsptest"
)

// wantStopped waits for nothing: all must be gone by the time that stop returns.
func (p *project) wantStopped(clients int) {
	p.t.Helper()
	p.want(0, "stopped", "stop")
	if left := p.processes(); len(left) != clients {
		p.t.Errorf("left after stop: %v", left)
	}
}

func TestStopEndsADaemonThatIsSuspendedOrOrphaned(t *testing.T) {
	t.Parallel()
	p := scriptProject(t)
	for _, c := range []struct{ suspended, orphaned bool }{{true, false}, {false, true}, {true, true}} {
		p.wantReferences("Target", "app/use.ts:4")
		pid := p.status().PID
		if c.suspended {
			p.must(unix.Kill(pid, unix.SIGSTOP))
		}
		if c.orphaned {
			p.must(os.RemoveAll(p.path("../run")))
		}
		p.wantStopped(0)
	}
}

func TestStopEndsCallsUnderWayForGood(t *testing.T) {
	t.Parallel()
	p := scriptProject(t).faulty(lsptest.Script{HangOn: "initialize"}, "10m")
	s := p.serve("--timeout", "10m")
	s.send(1, "tools/call", map[string]any{
		"name": "find_references", "arguments": map[string]string{"symbol": "Target"}, "_meta": map[string]any{"progressToken": 1},
	})
	id, text := s.receive() // Progress shows that the daemon has the call.
	p.wantStopped(1)
	for id == 0 {
		id, text = s.receive()
	}
	if !strings.Contains(text, "the daemon was stopped") || p.status().Running {
		t.Errorf("the call was repeated: %s", text)
	}
	s.send(2, "tools/call", map[string]any{"name": "read_source", "arguments": map[string]string{"path": "app/use.ts"}})
	if _, text := s.receive(); !strings.Contains(text, "Target") {
		t.Errorf("the next call: %s", text)
	}
}

func TestStopKillsADaemonThatIsStuck(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "")
	dir := p.path("../run")
	p.must(os.Mkdir(dir, 0o700))
	created, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	p.must(err)
	events := os.NewFile(uintptr(created), "inotify")
	defer events.Close()
	_, err = unix.InotifyAddWatch(created, dir, unix.IN_CREATE)
	p.must(err)

	// With its output full, the daemon never gets past saying that it is ready.
	unread, full, err := os.Pipe()
	p.must(err)
	defer unread.Close()
	defer full.Close()
	size, err := unix.FcntlInt(full.Fd(), unix.F_GETPIPE_SZ, 0)
	p.must(err)
	_, err = full.Write(make([]byte, size))
	p.must(err)
	stuck := p.command("daemon", dir)
	stuck.Stdout = full
	p.must(stuck.Start())
	_, err = events.Read(make([]byte, 4096)) // By its first file, it handles signals itself.
	p.must(err)

	p.wantStopped(0)
	if err := stuck.Wait(); stuck.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		t.Errorf("it ended with: %v", err)
	}
}

func TestStopSignalsNoOtherProcess(t *testing.T) {
	t.Parallel()
	p, other := newTextProject(t, "-- a.txt --\ntext\n"), newTextProject(t, "-- a.txt --\ntext\n")
	p.want(0, "1 match", "search", "text")
	other.want(0, "1 match", "search", "text")
	otherPID := other.status().PID

	// This has a daemon's command line, and its id is in the daemon's file.
	p.write("daemon", "read -r line\n")
	lookalike := exec.Command("sh", "daemon", p.path("../run"))
	lookalike.Dir = p.root
	input, err := lookalike.StdinPipe()
	p.must(err)
	p.must(lookalike.Start())
	files, _ := filepath.Glob(p.path("../run/*.pid"))
	p.must(os.WriteFile(files[0], fmt.Append(nil, lookalike.Process.Pid), 0o600))

	p.wantStopped(0)
	_, err = fmt.Fprintln(input)
	p.must(err)
	p.must(lookalike.Wait())
	if pid := other.status().PID; pid != otherPID {
		t.Errorf("another folder's daemon was %d, and is %d", otherPID, pid)
	}
}

func TestOrphanedDaemonLeavesItsSuccessorAlone(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "-- a.txt --\ntext\n")
	p.want(0, "1 match", "search", "text")
	orphan := p.status().PID
	p.must(os.RemoveAll(p.path("../run")))
	p.want(0, "1 match", "search", "text")
	awaitExit(t, orphan, "the orphan")
	if status := p.status(); !status.Running || status.PID == orphan {
		t.Errorf("%+v", status)
	}
}
