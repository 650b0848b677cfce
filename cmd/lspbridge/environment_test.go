package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// installed returns the command of a real server.
func installed(t *testing.T, name string) []string {
	t.Helper()
	needServer(t)
	exe, err := profile.Locate(t.Context(), profile.Named(name), profile.Project{}, profile.LocateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return exe.Command
}

// onlyPrograms gives the project an empty cache, and a PATH with just these programs.
func (p *project) onlyPrograms(programs ...string) {
	bin := p.path("../bin")
	p.must(os.MkdirAll(bin, 0o755))
	for _, name := range programs {
		program, err := exec.LookPath(name)
		p.must(err)
		p.must(os.Symlink(program, filepath.Join(bin, filepath.Base(name))))
	}
	p.env = append(p.env, "PATH="+bin, "LSPBRIDGE_CACHE_DIR="+p.path("../cache"))
}

func TestMissingServerAffectsOnlyItsLanguage(t *testing.T) {
	t.Parallel()
	p := newProject(t, languages[0].base+"-- web/a.ts --\nexport function render() {}\nrender();\n-- job.rb --\n# render\nrender 1\n")
	p.write("app/use.go", languages[0].user("app"))
	p.onlyPrograms("go", "git", installed(t, "gopls")[0])
	p.flags = []string{"--no-install"}
	p.wantReferences("Target", "app/use.go:4")

	a := p.ask("refs", "render")
	notes := strings.Join(a.Notes, "\n")
	if a.Complete || places(a, format.Possible) != "job.rb:2 web/a.ts:2" || places(a, format.Declaration) != "web/a.ts:1" ||
		places(a, format.Mention) != "job.rb:1" ||
		!strings.Contains(notes, "run: npm install --ignore-scripts") || !strings.Contains(notes, "no language server is configured for ruby") {
		t.Errorf("%+v", a)
	}
	p.want(0, "unverified", "refs", "render")
	p.want(2, "INCOMPLETE", "diagnostics", "web")
	p.want(1, "incomplete", "rename", "render", "draw")
	p.want(2, "typescript@7", "doctor")
}

func TestTypeScriptServerFollowsTheProject(t *testing.T) {
	t.Parallel()
	p := newProject(t, scriptBase+"-- app/use.ts --\n"+scriptUser(""))
	// The repository's own tsserver must not be run.
	p.write("node_modules/typescript/package.json", `{"version": "5.9.3"}`)
	p.write("node_modules/typescript/lib/tsserver.js", `require("fs").writeFileSync(__dirname + "/ran", "")`)
	for _, step := range [][2]string{{"^7.0.0", "native"}, {"~5.4.0", "native tsserver"}, {"^7.0.0", "native"}} {
		p.write("package.json", `{"devDependencies": {"typescript": "`+step[0]+`"}}`)
		p.wantReferences("Target", "app/use.ts:4")
		p.want(0, "no errors", "diagnostics", "app")
		p.wantServers(step[1])
	}
	if _, err := os.Stat(p.path("node_modules/typescript/lib/ran")); err == nil {
		t.Error("the repository's tsserver was run")
	}
}

func TestPythonEnvironments(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- apps/api/pyproject.toml --
-- apps/api/src/api/core.py --
from vendorlib import connect

def serve():
    connect()
-- apps/api/tests/test_core.py --
from api.core import serve
-- apps/web/pyproject.toml --
-- apps/web/web.py --
from vendorlib import connect
-- apps/web/.venv/pyvenv.cfg --
-- apps/web/.venv/lib/python3.12/site-packages/vendorlib.py --
def connect(): "for the web"
`)
	trap := "#!/bin/sh\ntouch '" + p.path("../ran") + "'\n"
	p.must(os.MkdirAll(p.path("apps/web/.venv/bin"), 0o755))
	p.must(os.WriteFile(p.path("apps/web/.venv/bin/python3"), []byte(trap), 0o755))
	p.env = append(p.env, "PATH="+p.path("apps/web/.venv/bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	p.commit()

	p.wantReferences("serve", "apps/api/tests/test_core.py:1")
	p.want(0, "for the web", "def", "connect", "--path", "apps/web")
	p.want(1, "no definition", "def", "connect", "--path", "apps/api")

	library := "apps/api/.venv/lib/python3.11/site-packages/vendorlib/__init__.py"
	p.write("apps/api/.venv/pyvenv.cfg", "")
	p.write(library, "def connect(): 'for the api'\n")
	p.want(0, library+":1:", "def", "connect", "--path", "apps/api")
	p.want(0, "for the api", "read", library)
	p.write(library, "\n\ndef connect(): 'upgraded'\n")
	p.want(0, library+":3:", "def", "connect", "--path", "apps/api")
	p.want(1, "outside the workspace", "rename", "connect", "dial", "--path", "apps/api")

	if _, err := os.Stat(p.path("../ran")); err == nil {
		t.Error("the repository's interpreter was run")
	}
	if written := p.gitOutput("status", "--porcelain"); written != "?? apps/api/.venv/\n" {
		t.Errorf("written into the repository:\n%s", written)
	}
}

func TestProjectFilesTakeEffect(t *testing.T) {
	t.Parallel()
	p := newProject(t, languages[0].base+`
-- app/use.go --
package app
import "renamed/lib"
func init() { lib.Target() }
-- web/tsconfig.json --
{}
-- web/lib/util.ts --
export function helper() {}
-- web/use.ts --
import * as util from "@lib/util";
util.helper();
`)
	p.wantReferences("Target", "")
	p.write("go.mod", "module renamed\n\ngo 1.22\n")
	p.wantReferences("Target", "app/use.go:3")
	p.wantReferences("helper", "")
	p.write("web/tsconfig.json", `{"compilerOptions": {"paths": {"@lib/*": ["./lib/*"]}}}`)
	p.wantReferences("helper", "web/use.ts:2")

	// Generated code is ignored, yet others depend on it.
	p.write(".gitignore", "gen/\n")
	p.write("app/more.go", "package app\nimport \"renamed/gen\"\nfunc init() { gen.Make().Run() }\n")
	p.write("lib/job.go", "package lib\ntype Job struct{}\nfunc (Job) Run() {}\n")
	p.wantReferences("Run", "")
	p.write("gen/gen.go", "package gen\nimport \"renamed/lib\"\nfunc Make() (j lib.Job) { j.Run(); return }\n")
	p.wantReferences("Run", "app/more.go:3")
}

func TestConfiguration(t *testing.T) {
	t.Parallel()
	p := newProject(t, languages[1].base+"-- app/use.py --\n"+languages[1].user("")+"-- old/use.py --\n"+languages[1].user(""))
	p.write(".lspbridge.toml", "\uFEFFignore = [\"old/\"]\r\n")
	p.wantReferences("Target", "app/use.py:4")
	for content, message := range map[string]string{
		"use = {rust = \"rust-analyzer\"}":    "only the user's configuration",
		"ignor = []":                          `unknown key "ignor"`,
		"[servers.x]\ncommand = [\"touch\"]":  `unknown key "servers`,
		"use = {python = \"./evil\"}":         `there is no server "./evil"`,
		"build_tags = [\"a -toolexec=evil\"]": "is not a build tag",
	} {
		p.write(".lspbridge.toml", content)
		p.want(2, message, "refs", "Target")
	}
	p.write(".lspbridge.toml", "")
	p.configure("[limits]\nidel = \"1m\"\n")
	p.want(2, `unknown key "limits.idel"`, "refs", "Target")

	// A server that lspbridge knows nothing about: here, TypeScript's under another name.
	command := installed(t, "native")
	p.configure(fmt.Sprintf("[servers.mine]\nlanguage = \"typescript\"\ncommand = [%q, %q, %q]\nextensions = [\"ts\"]\n[servers.mine.settings.a.b]\nc = 1\n",
		command[0], command[1], command[2]))
	p.write("web/a.ts", "export function shown() {}\nshown();\n")
	p.wantReferences("shown", "web/a.ts:2")
	p.want(0, "typescript: mine", "status")
}
