//go:build unix

package sdktest

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

// holdNode keeps every node process, and so pyright, from starting until release.
func (p *project) holdNode(t *testing.T) (release func()) {
	node, err := exec.LookPath("node")
	must(t, err)
	dir := t.TempDir()
	gate := filepath.Join(dir, "gate")
	must(t, syscall.Mkfifo(gate, 0o600))
	held, err := os.OpenFile(gate, os.O_RDWR, 0)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\nread -r _ 2>/dev/null <\"$GATE\"\nexec \"$REAL_NODE\" \"$@\"\n"), 0o700))
	p.env = append(p.env, "GATE="+gate, "REAL_NODE="+node, "PATH="+dir+":"+os.Getenv("PATH"))
	release = sync.OnceFunc(func() {
		must(t, os.Remove(gate))
		must(t, held.Close())
	})
	t.Cleanup(release)
	return release
}

func TestEarlyCallReportsProgress(t *testing.T) {
	for name, start := range map[string]func(*testing.T, *project) *host{
		"handshake": func(t *testing.T, p *project) *host { return p.connect(t) },
		"stateless": func(t *testing.T, p *project) *host { return p.serve(t).stateless() },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			release := p.holdNode(t)
			h := start(t, p)
			h.meta["progressToken"] = "early"
			var last float64
			h.incoming = func(m message) {
				got := decode[struct {
					ProgressToken, Message string
					Progress               float64
				}](t, m.Params)
				if m.Method != "notifications/progress" || got.ProgressToken != "early" || got.Message == "" || got.Progress <= last {
					t.Errorf("after progress %v came %s %s", last, m.Method, m.Params)
				}
				last = got.Progress
				release()
			}
			contains(t, h.ask(t, "find_references", object{"symbol": "save"}), "2 references", "complete")
			if last == 0 {
				t.Error("no progress was reported")
			}
		})
	}
}

func TestEarlyCallGivesWhatItHasAtTheTimeout(t *testing.T) {
	p := newProject(t)
	p.holdNode(t)
	contains(t, p.connect(t, "--timeout", "1s").ask(t, "find_references", object{"symbol": "save"}), "INCOMPLETE", "jobs.py:7")
}
