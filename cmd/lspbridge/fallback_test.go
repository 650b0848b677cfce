//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

// shim puts a script first on the project's PATH.
func (p *project) shim(name, script string) {
	p.must(os.MkdirAll(p.path("../shims"), 0o755))
	p.must(os.WriteFile(p.path("../shims/"+name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	p.env = append(p.env, "PATH="+p.path("../shims")+":"+os.Getenv("PATH"))
}

func TestBrokenProgramOnPathGivesWayToThePinnedOne(t *testing.T) {
	t.Parallel()
	const (
		goFiles     = "-- go.mod --\nmodule m\n\ngo 1.22\n-- a.go --\npackage m\nfunc Target() {}\nfunc init() { Target() }\n"
		pythonFiles = "-- a.py --\ndef Target(): ...\n\nTarget()\n"
	)
	for name, c := range map[string]struct{ program, files, want string }{
		"go":     {"gopls", goFiles, "a.go:3"},
		"python": {"pyright-langserver", pythonFiles, "a.py:3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.files)
			p.shim(c.program, "echo run >> '"+p.path("../runs")+"'; echo no such version >&2; exit 127")
			p.wantReferences("Target", c.want)
			p.want(0, c.program+", which failed", "doctor")
			p.want(0, "", "diagnostics", ".")
			if runs := strings.Count(p.read("../runs"), "run"); runs != 1 {
				t.Errorf("the shim was tried %d times", runs)
			}
		})
	}
}

func TestProgramThatNeverGetsReadyGivesWayToThePinnedOne(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.py --\ndef Target(): ...\n\nTarget()\n")
	p.configure("[limits]\nstall = '2s'\n")
	// Like an old pyright, it answers "initialize" and then says nothing.
	const reply = `{"jsonrpc":"2.0","id":1,"result":{"capabilities":{}}}`
	p.shim("pyright-langserver", `read -r header; printf 'Content-Length: 53\r\n\r\n%s' '`+reply+`'; cat > '`+p.path("../heard")+`'`)
	p.wantReferences("Target", "a.py:3")
	if heard := p.read("../heard"); !strings.Contains(heard, `"initialized"`) {
		t.Errorf("the shim did not get past the handshake: %s", heard)
	}
}
