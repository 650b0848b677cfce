package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

func goEnvFile(t *testing.T) string {
	t.Helper()
	out, err := exec.Command("go", "env", "GOENV").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// wantErrorsAt checks a file and wants exactly these errors, complete.
func (p *project) wantErrorsAt(file, want string) {
	p.t.Helper()
	a := p.ask("diagnostics", file)
	if got := places(a, format.Error); got != want || !a.Complete {
		p.t.Fatalf("errors of %s: got %q, want %q; complete %v, %+v, notes %q", file, got, want, a.Complete, a.Results, a.Notes)
	}
}

func (p *project) wantIncompleteBecause(note string, args ...string) {
	p.t.Helper()
	if a := p.ask(args...); a.Complete || !strings.Contains(strings.Join(a.Notes, "\n"), note) {
		p.t.Fatalf("%v: want %q; complete %v, notes %q", args, note, a.Complete, a.Notes)
	}
}

func (p *project) firstServerPID() int {
	p.t.Helper()
	return p.status().Workspaces[0].Servers[0].PID
}

const importsShared = `-- tsconfig.json --
{"compilerOptions": {"strict": true}, "include": ["src"]}
-- src/main.ts --
import { greet } from "%s/a";
greet();
`

func TestImportFromBeyondTheRoot(t *testing.T) {
	t.Parallel()
	for _, server := range []string{"native", "tsserver"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, strings.Replace(importsShared, "%s", "../../shared", 1))
			p.flags = []string{"--server", "typescript=" + server}
			p.checkSharedFolder()
		})
	}
}

func TestNeighboursMatterOnlyOnceImported(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- tsconfig.json --\n{}\n-- src/main.ts --\nexport {};\n")
	p.wantErrorsAt("src/main.ts", "")
	server := p.firstServerPID()
	p.write("../neighbour/tsconfig.json", "{}")
	p.wantErrorsAt("src/main.ts", "")
	if p.firstServerPID() != server {
		t.Error("a new project beside the root restarted the server")
	}
	p.write("src/main.ts", "import { greet } from \"../../shared/a\";\ngreet();\n")
	p.checkSharedFolder()
}

func TestIgnoredFileImportsFromAHiddenFolderOutside(t *testing.T) {
	t.Parallel()
	p := newProject(t, strings.Replace(importsShared, "%s", "./generated", 1)+`-- .gitignore --
generated/
-- src/generated/a.ts --
export * from "../../../shared/.client/a";
`)
	p.write("../shared/.client/a.ts", "export function greet() {}\n")
	p.wantErrorsAt("src/main.ts", "")
	p.write("../shared/.client/a.ts", "export function greet(n: number) {}\n")
	p.wantErrorsAt("src/main.ts", "src/main.ts:2")
}

func (p *project) checkSharedFolder() {
	p.t.Helper()
	p.write("../shared/a.ts", "export function greet() {}\n")
	p.wantErrorsAt("src/main.ts", "")
	p.write("../shared/a.ts", "export function greet(n: number) {}\n")
	p.wantErrorsAt("src/main.ts", "src/main.ts:2")
	p.must(os.Remove(p.path("../shared/a.ts")))
	p.wantErrorsAt("src/main.ts", "src/main.ts:1")
	p.write("../shared/a.ts", "export function greet() {}\n")
	p.wantErrorsAt("src/main.ts", "")
}

func TestPythonPathBeyondTheRoot(t *testing.T) {
	t.Parallel()
	p := newProject(t, `-- pyrightconfig.json --
{"extraPaths": ["../shared"]}
-- main.py --
from lib import greet
greet()
`)
	p.write("../shared/lib.py", "def greet(): pass\n")
	p.wantErrorsAt("main.py", "")
	p.write("../shared/lib.py", "def greet(n): pass\n")
	p.wantErrorsAt("main.py", "main.py:2")
}

func TestAMissingReplacementIsNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule)
	p.write("go.mod", p.read("go.mod")+"require ex.test/gone v1.0.0\nreplace ex.test/gone => ../gone\n")
	if a := p.ask("diagnostics", "a.go"); !strings.Contains(strings.Join(a.Notes, "\n"), "go.mod, does not exist") {
		t.Errorf("notes: %q", a.Notes)
	}
}

func TestErrorsInAFileOfNoProjectAreExplained(t *testing.T) {
	t.Parallel()
	p := newProject(t, strings.Replace(importsShared, "%s", ".", 1)+"-- build.config.ts --\nimport { x } from 'absent';\n")
	p.want(0, "1 of the files with errors may not matter (build.config.ts)", "diagnostics", ".")
	p.write("tsconfig.json", "{}")
	if out := p.want(0, "2 errors", "diagnostics", ".").stdout; strings.Contains(out, "may not matter") {
		t.Error(out)
	}
	if server := p.status().Workspaces[0].Servers[0]; server.LastError != "" {
		t.Errorf("a restart for new settings counts as a failure: %s", server.LastError)
	}
}
