//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// pyrightErrors runs pyright itself in a folder, and returns "path:line" for each error.
func (p *project) pyrightErrors(dir string) []string {
	p.t.Helper()
	cmd := exec.Command(filepath.Join(filepath.Dir(installed(p.t, "pyright")[0]), "pyright"), "--outputjson", "--project", ".")
	cmd.Dir = p.path(dir)
	out, _ := cmd.Output() // It fails if there are errors.
	var report struct {
		GeneralDiagnostics []struct {
			File, Severity string
			Range          struct{ Start struct{ Line int } }
		}
	}
	p.must(json.Unmarshal(out, &report))
	var found []string
	for _, d := range report.GeneralDiagnostics {
		if d.Severity == "error" {
			found = append(found, fmt.Sprintf("%s:%d", strings.TrimPrefix(d.File, p.root+"/"), d.Range.Start.Line+1))
		}
	}
	return found
}

const wrongType = "x: int = ''\n"

func TestDiagnosticsAreThoseOfTheProjectsOwnPyright(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- pyrightconfig.json --
{
  "extends": "settings/base.json", // It has the paths.
  "include": ["src", "old", "web"],
  "exclude": ["**/generated"],
  "venvPath": ".", "venv": "env",
  "executionEnvironments": [{"root": "old", "pythonVersion": "3.9", "reportAssignmentType": false}, {"root": "web", "extraPaths": ["shared"]}],
}
-- settings/base.json --
{"strict": ["../src/app/exact.py"], "ignore": ["../src/app/legacy.py"], "reportUnusedImport": "error"}
-- env/pyvenv.cfg --
version = 3.12.1
-- env/lib64/python3.12/site-packages/typed/py.typed --
-- env/lib64/python3.12/site-packages/typed/__init__.py --
from os import getcwd
-- env/lib64/python3.12/site-packages/dataclasses.py --
-- src/app/__init__.py --
-- src/app/exact.py --
def f(a): ...
-- src/app/loose.py --
import json
from dataclasses import dataclass
from typed import getcwd
from app.exact import f
def g(a): return dataclass, getcwd, f
-- src/app/system.py --
import os, sys
if sys.platform == "win32":
    y: int = ''
os.startfile("a")
-- src/app/legacy.py --
`+wrongType+`-- src/generated/g.py --
`+wrongType+`-- docs/conf.py --
`+wrongType+`-- old/o.py --
`+wrongType+`match x:
    case _: ...
-- shared/common.py --
-- web/w.py --
import common, app
print(common, app)
-- lax/pyproject.toml --
[tool.pyright]
typeCheckingMode = "off"
-- lax/l.py --
`+wrongType+`-- rigid/pyproject.toml --
[tool.pyright]
typeCheckingMode = "strict"
pythonPlatform = "Windows"
-- rigid/r.py --
import os
def f(a): os.startfile("a")
`)
	want := slices.Concat(p.pyrightErrors("."), p.pyrightErrors("lax"), p.pyrightErrors("rigid"))
	a := p.ask("diagnostics", ".")
	got := strings.Fields(places(a, format.Error))
	slices.Sort(want)
	slices.Sort(got)
	if !slices.Equal(got, want) || len(want) < 8 || !a.Complete {
		t.Errorf("got %q, want %q; notes %q", got, want, a.Notes)
	}
	for _, note := range []string{"pyrightconfig.json leaves out 3 of", "pyrightconfig.json ignores all errors in 1 of"} {
		if !strings.Contains(strings.Join(a.Notes, "\n"), note) {
			t.Errorf("want %q in %q", note, a.Notes)
		}
	}
	for path, want := range map[string]string{"docs": "docs/conf.py:1", "src/generated/g.py": "src/generated/g.py:1"} {
		if got := places(p.ask("diagnostics", path), format.Error); got != want {
			t.Errorf("asked for by name, %s has the errors %q", path, got)
		}
	}

	// No snapshot need show a change to an extended file.
	p.write("settings/base.json", "{}")
	p.want(0, "1 error", "diagnostics", "src/app/legacy.py")
	p.write("settings/base.json", "{")
	p.want(0, "pyrightconfig.json cannot be used: base.json", "diagnostics", "src/app/legacy.py")
}

func TestFewCheckersRunAtOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	for _, dir := range []string{"a", "b", "c", "d"} {
		p.write(dir+"/pyrightconfig.json", "{}")
		p.write(dir+"/m.py", wrongType)
	}
	if got := places(p.ask("diagnostics", "."), format.Error); got != "a/m.py:1 b/m.py:1 c/m.py:1 d/m.py:1" {
		t.Errorf("the errors are %q", got)
	}
	// Warming may have started the server for other questions too.
	checkers := slices.DeleteFunc(p.status().Workspaces[0].Servers, func(s format.ServerStatus) bool { return s.Name == "pyright" })
	if len(checkers) != 3 {
		t.Errorf("running: %+v", checkers)
	}
}

func TestLinkedEnvironmentIsRetargeted(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- m.py --\nimport vendorlib\ntype Pair = tuple[int, int]\n")
	p.write("../old/pyvenv.cfg", "version = 3.9.1")
	p.write("../old/lib/python3.9/site-packages/other.py", "")
	p.write("../new/conda-meta/python-3.12.1-h0.json", "{}")
	p.write("../new/lib/python3.12/site-packages/vendorlib.py", "")
	for _, step := range [][2]string{{"old", "m.py:1 m.py:2"}, {"new", ""}} {
		p.must(os.RemoveAll(p.path(".venv")))
		p.must(os.Symlink("../"+step[0], p.path(".venv")))
		if got := places(p.ask("diagnostics", "m.py"), format.Error); got != step[1] {
			t.Errorf("in the %s environment, the errors are %q", step[0], got)
		}
	}
}

func TestCondaPrefixInTheRepository(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- m.py --
from vendorlib import connect
connect()
-- env/conda-meta/python-3.12.1-h0.json --
-- env/lib/python3.12/site-packages/vendorlib.py --
def connect(): "from conda"
`+wrongType)
	p.want(0, "from conda", "def", "connect")
	if a := p.ask("diagnostics", "."); a.Checked != 1 || places(a, format.Error) != "" {
		t.Errorf("%+v", a)
	}
	p.want(0, "Python 3.12, from the environment", "doctor")
}

func TestHeadIsCheckedInPipenvsEnvironment(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- Pipfile --
-- lib/own.py --
def f(): ...
-- m.py --
import own, vendorlib
own.f()
vendorlib.connect(1)
`)
	const site = "../store/shop-1/lib/python3.12/site-packages/"
	p.write("../store/shop-1/.project", p.root)
	p.write(site+"vendorlib.py", "def connect(): ...\n")
	p.write(site+"own.pth", p.path("lib"))
	p.env = append(p.env, "WORKON_HOME="+p.path("../store"))
	p.commit()
	p.write("lib/own.py", "def f(a): ...\n")
	if a := p.ask("diagnostics"); places(a, format.Error) != "m.py:2" || a.OldErrors != 1 {
		t.Errorf("%+v", a)
	}
}
