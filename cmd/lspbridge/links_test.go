package main

import (
	"os"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

func (p *project) pointLink(name, target string) {
	p.t.Helper()
	p.must(os.RemoveAll(p.path(name)))
	if err := os.Symlink(target, p.path(name)); err != nil {
		p.t.Skip("cannot make links: ", err)
	}
}

func TestFolderLinkedFromOutside(t *testing.T) {
	t.Parallel()
	for _, server := range []string{"native", "tsserver"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, strings.Replace(importsShared, "%s", "./linked", 1))
			p.flags = []string{"--server", "typescript=" + server}
			p.wantErrorsAt("src/main.ts", "src/main.ts:1")
			p.pointLink("src/linked", "../../shared")
			p.checkSharedFolder()
		})
	}
}

func TestPythonLinkRetargeted(t *testing.T) {
	t.Parallel()
	p := newProject(t, `-- main.py --
from lib import greet
greet()
-- one/impl.py --
def greet(): pass
-- two/impl.py --
def greet(n): pass
`)
	p.pointLink("lib.py", "one/impl.py")
	p.wantErrorsAt("main.py", "")
	p.pointLink("lib.py", "two/impl.py")
	p.wantErrorsAt("main.py", "main.py:2")
	p.write("two/impl.py", "def greet(n=1): pass\n")
	p.wantErrorsAt("main.py", "")
}

// builtMonorepo has a package whose importers read its dist folder.
func builtMonorepo(t *testing.T, server string) *project {
	t.Helper()
	p := newProject(t, `
-- .gitignore --
node_modules
dist
-- lib/package.json --
{"name": "lib", "types": "dist/index.d.ts"}
-- lib/tsconfig.json --
{"include": ["src"]}
-- lib/src/index.ts --
export function open(): void {}
-- app/tsconfig.json --
{"compilerOptions": {"module": "nodenext"}}
-- app/main.ts --
import { open } from "lib";
open();
`)
	p.flags = []string{"--server", "typescript=" + server}
	p.must(os.Mkdir(p.path("node_modules"), 0o755))
	p.pointLink("node_modules/lib", "../lib")
	p.commit()
	return p
}

func TestALinkedPackageIsBuiltCleanedAndBuiltAgain(t *testing.T) {
	t.Parallel()
	for _, server := range []string{"native", "tsserver"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			p := builtMonorepo(t, server)
			for range 2 {
				p.wantErrorsAt("app/main.ts", "app/main.ts:1")
				p.write("lib/dist/index.d.ts", "export declare function open(): void;\n")
				p.wantErrorsAt("app/main.ts", "")
				p.must(os.RemoveAll(p.path("lib/dist")))
			}
		})
	}
}

func TestErrorsBehindBuiltOutputAreNotDenied(t *testing.T) {
	t.Parallel()
	const advice = "other packages see lib through its built output"
	p := builtMonorepo(t, "native")
	p.write("lib/dist/index.d.ts", "export declare function open(): void;\n")
	edited := p.want(0, advice, "edit", "lib/src/index.ts:1", "--text", "export function open(n: number): void {}")
	if !strings.Contains(edited.stdout, "NOT fully checked") {
		t.Error(edited.stdout)
	}
	p.wantIncompleteBecause(advice, "diagnostics")

	p.write("lib/dist/index.d.ts", "export declare function open(n: number): void;\n")
	if a := p.ask("diagnostics"); !a.Complete || places(a, format.Error) != "app/main.ts:2" {
		t.Errorf("after the build: %+v", a)
	}

	p.write("app/tsconfig.json", `{"compilerOptions": {"paths": {"lib": ["../lib/src/index.ts"]}}}`)
	p.want(0, "no new errors", "edit", "lib/src/index.ts:1", "--text", "export function open(): void {}")
}
