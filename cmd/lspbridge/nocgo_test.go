package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
)

// TestBuildWithoutCgo replays a transcript on a build that has no tree-sitter parsers.
func TestBuildWithoutCgo(t *testing.T) {
	t.Parallel()
	const file = "testdata/nocgo/generic.txtar"
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, string(txtar.Format(archive)))
	p.commit()
	program := filepath.Join(filepath.Dir(p.root), "lspbridge.exe")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const lack = "no parser for Python, TypeScript, JavaScript"
	if strings.Contains(p.run("version").stdout, lack) {
		t.Error("the tests themselves were built without cgo")
	}

	p.program = program
	p.want(0, lack, "version")
	p.want(0, lack, "doctor")
	want := string(archive.Comment)
	got := p.replay(want)
	if *update {
		p.must(os.WriteFile(file, txtar.Format(&txtar.Archive{Comment: []byte(got), Files: archive.Files}), 0o644))
	} else if got != want {
		t.Error(udiff.Unified("want", "got", want, got))
	}
}
