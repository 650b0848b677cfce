// Package lsptest is a language server that fails on cue, for testing what real
// servers do too rarely. It runs as a second process of the test binary:
//
//	func TestMain(m *testing.M) {
//		lsptest.Main()
//		m.Run()
//	}
//
//	server := lsptest.New(t, lsptest.Script{CrashOn: "textDocument/references", Lives: 1})
//	// Start server.Command as the language server.
package lsptest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Await is a request that the fake answers once it has received the methods in
// its parameters, a JSON list in which a method may repeat.
const Await = "lsptest/await"

const marker = "-lsptest.script"

// Script says how the server fails. Each "On" field names a method.
type Script struct {
	// HangOn is never answered. With "initialize", nothing ever is.
	HangOn string
	// DeafOn is the last message that the server reads. It is not answered.
	DeafOn string
	// CrashOn makes the server print "lsptest: crash" and exit with status 3.
	CrashOn string
	// DropOn is refused once, as if the content had been modified.
	DropOn string
	// FailOn is answered every time with an ordinary JSON-RPC error, which has
	// the code -32603 (internal error) and the message "lsptest: failure". The
	// server stays up. A notification has no answer, so it is just dropped.
	FailOn string
	// Failure takes the place of that message, unless it is "".
	Failure string
	// Stray prints text that is no message before each message.
	Stray bool
	// Lives confines the faults to the first so many processes; 0 means all.
	Lives int
	// Real is the command of a server that gets every message that no fault
	// takes. Without one, each request is answered with null.
	Real []string
}

// Server is a script that can be started any number of times.
type Server struct {
	// Command is an absolute program path and its arguments.
	Command []string
	ledger  string
}

// New returns the server for a script. The test binary must call [Main].
func New(t testing.TB, script Script) *Server {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(script)
	if err != nil {
		t.Fatal(err)
	}
	ledger := filepath.Join(t.TempDir(), "lives")
	return &Server{Command: []string{self, marker, string(encoded), ledger}, ledger: ledger}
}

// PIDs returns the process id of each life so far, oldest first.
func (s *Server) PIDs() []int {
	data, _ := os.ReadFile(s.ledger) // absent before the first life
	var pids []int
	for field := range strings.FieldsSeq(string(data)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// Main returns at once unless this process was started from [Server.Command].
// Then it serves, and exits.
func Main() {
	if len(os.Args) < 4 || os.Args[1] != marker {
		return
	}
	if err := live(os.Args[2], &Server{ledger: os.Args[3]}); err != nil {
		fmt.Fprintln(os.Stderr, "lsptest:", err)
		os.Exit(3)
	}
	syscall.Exit(0) // Under the race detector, os.Exit(0) first sleeps for a second.
}

func live(encoded string, s *Server) error {
	var script Script
	if err := json.Unmarshal([]byte(encoded), &script); err != nil {
		return err
	}
	ledger, err := os.OpenFile(s.ledger, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer ledger.Close()
	if _, err := fmt.Fprintln(ledger, os.Getpid()); err != nil {
		return err
	}
	if script.Lives > 0 && len(s.PIDs()) > script.Lives {
		script = Script{Real: script.Real}
	}
	return (&fake{Script: script, seen: map[string]int{}}).serve()
}
