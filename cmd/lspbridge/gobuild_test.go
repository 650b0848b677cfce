package main

import (
	"os"
	"testing"
)

const bareGoMod = "-- go.mod --\nmodule ex.test/m\n\ngo 1.24\n"

func TestGoEnvFileDecidesTheBuild(t *testing.T) {
	t.Parallel()
	p := newProject(t, bareGoMod+`-- a.go --
package m

func Greet() {}
-- dev.go --
//go:build !prod

package m

func mode() { Greet() }
-- prod.go --
//go:build prod

package m

func mode() { Greet() }
`)
	written, _ := os.ReadFile(goEnvFile(t)) // keeps the settings that find the module cache
	p.write("../goenv", string(written))
	p.env = append(p.env, "GOENV="+p.path("../goenv"), "GOFLAGS=")
	p.wantReferences("Greet", "dev.go:5 prod.go:5")

	p.write("../goenv", string(written)+"\nGOFLAGS=-tags=prod\n")
	p.wantReferences("Greet", "dev.go:5 prod.go:5")
	p.want(0, "no errors", "diagnostics", "dev.go")
	p.want(0, "without=prod", "status")
	p.want(0, "GOFLAGS=-tags=prod, from "+p.path("../goenv"), "doctor")
}

func TestEmbeddedFileComesAndGoes(t *testing.T) {
	t.Parallel()
	p := newProject(t, bareGoMod+`-- .gitignore --
dist
-- a.go --
package m

import "embed"

//go:embed dist
var Files embed.FS

func Greet() {}
`)
	p.wantErrorsAt("a.go", "a.go:5")
	p.write("dist/index.html", "hello")
	p.wantErrorsAt("a.go", "")
	p.must(os.Remove(p.path("dist/index.html")))
	p.wantErrorsAt("a.go", "a.go:5")
}

func TestGoWorkAboveTheRoot(t *testing.T) {
	t.Parallel()
	p := newProject(t, bareGoMod+`-- a.go --
package m

import "ex.test/dep"

func Greet() { dep.Hi() }
`)
	p.write("../dep/go.mod", "module ex.test/dep\n\ngo 1.24\n")
	p.write("../dep/d.go", "package dep\n\nfunc Hi() {}\n")
	p.env = append(p.env, "GOPROXY=off", "GOFLAGS=")
	p.wantErrorsAt("a.go", "a.go:3")
	p.write("../go.work", "go 1.24\n\nuse ./project\nuse ./dep\n")
	p.wantErrorsAt("a.go", "")
	pid := p.firstServerPID()

	p.write("../dep/d.go", "package dep\n")
	p.wantErrorsAt("a.go", "a.go:5")
	p.want(1, "", "def", "a.go:5:20")
	p.write("../dep/e.go", "package dep\n\nfunc Hi() {}\n")
	p.want(0, "e.go:3", "def", "a.go:5:20")
	if p.firstServerPID() != pid {
		t.Error("an edit in another module restarted gopls")
	}
	p.want(0, "watching "+p.path("../dep")+", named in "+p.path("../go.work"), "doctor")
}

func TestBrokenGoModIsNamed(t *testing.T) {
	t.Parallel()
	const code = "package m\n\nfunc Greet() {}\n\nfunc use() { Greet() }\n"
	p := newProject(t, "-- go.mod --\nmodule ex.test/m\n\nrequir x\n-- a.go --\n"+code)
	p.wantIncompleteBecause("go.mod:3: unknown directive: requir", "refs", "Greet")
	p.wantIncompleteBecause("go.mod:3: unknown directive: requir", "diagnostics", "a.go")

	p.unpack(bareGoMod + "-- sub/go.mod --\nmodule\n-- sub/a.go --\n" + code)
	p.wantIncompleteBecause("the module of sub/go.mod: ", "diagnostics", "sub/a.go")
	p.wantErrorsAt("a.go", "")
}
