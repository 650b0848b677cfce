package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// mcpSession is a running "lspbridge serve".
type mcpSession struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

func (p *project) serve(flags ...string) *mcpSession {
	p.t.Helper()
	return p.start(p.command(append([]string{"serve"}, flags...)...))
}

func (p *project) start(cmd *exec.Cmd) *mcpSession {
	p.t.Helper()
	stdin, err := cmd.StdinPipe()
	p.must(err)
	stdout, err := cmd.StdoutPipe()
	p.must(err)
	cmd.Stderr = os.Stderr
	p.must(cmd.Start())
	s := &mcpSession{cmd, stdin, bufio.NewReader(stdout)}
	p.t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	s.send(0, "initialize", map[string]any{"protocolVersion": "2025-11-25", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "test", "version": "1"}})
	if _, text := s.receive(); text != "" {
		p.t.Fatal(text)
	}
	return s
}

func (s *mcpSession) send(id int, method string, params any) {
	// A session that has died shows in receive.
	_ = json.NewEncoder(s.stdin).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

func (s *mcpSession) receive() (id int, text string) {
	var reply struct {
		ID     int
		Result struct{ Content []struct{ Text string } }
		Error  struct{ Message string }
	}
	line, err := s.stdout.ReadBytes('\n')
	if err := errors.Join(err, json.Unmarshal(line, &reply)); err != nil {
		return -1, "no reply: " + err.Error()
	}
	for _, content := range reply.Result.Content {
		text += content.Text
	}
	return reply.ID, text + reply.Error.Message
}

func (s *mcpSession) ask(id int, symbol string) {
	s.send(id, "tools/call", map[string]any{"name": "find_references", "arguments": map[string]string{"symbol": symbol}})
}

func (s *mcpSession) references(symbol string) string {
	s.ask(1, symbol)
	_, text := s.receive()
	return text
}

// processes returns the live processes that inherited this project's environment.
func (p *project) processes() map[int]string {
	found := map[int]string{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); err == nil && strings.Contains(string(env), "="+p.path("../run")+"\x00") {
			command, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
			found[pid] = strings.ReplaceAll(string(command), "\x00", " ")
		}
	}
	return found
}

// awaitExit waits for the kernel to report that a process has ended.
func awaitExit(t *testing.T, pid int, what string) {
	t.Helper()
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return // gone already
	}
	defer unix.Close(fd)
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 60_000)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n != 1 {
			t.Errorf("process %d is still running: %s", pid, what)
		}
		return
	}
}

func (p *project) wantNoProcesses() {
	p.t.Helper()
	for pid, command := range p.processes() {
		awaitExit(p.t, pid, command)
	}
}

// kill ends a process of this project, and no other.
func (p *project) kill(pid int) {
	p.t.Helper()
	if command, ours := p.processes()[pid]; ours {
		_ = unix.Kill(pid, unix.SIGKILL) // it may have just ended
		awaitExit(p.t, pid, command)
	}
}

func descriptors(pid int) int {
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return len(entries)
}
