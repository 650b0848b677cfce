package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

const twoScripts = `
-- src/lib.ts --
export function target() {}
-- src/use.ts --
import { target } from "./lib";
`

// padding is so many megabytes of comments, which cost a server little.
func padding(megabytes float64) string {
	return strings.Repeat("//"+strings.Repeat("x", 1021)+"\n", int(megabytes*1024))
}

// wantOneCause wants an incomplete answer whose only note has a text.
func (p *project) wantOneCause(cause string, args ...string) {
	p.t.Helper()
	a := p.ask(args...)
	if a.Complete || len(a.Notes) != 1 || !strings.Contains(a.Notes[0], cause) || strings.Contains(a.Notes[0], "\n") {
		p.t.Errorf("%v: complete %v, notes %q", args, a.Complete, a.Notes)
	}
}

func TestTypeScriptChoiceFollowsExtendedFilesAndInstallations(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- tsconfig.json --
{"extends": "@me/config"}
-- node_modules/@me/config/tsconfig.json --
{}
-- src/lib.ts --
export function target() {}
-- src/use.ts --
import { target } from "src/lib";
export const sizes = [new Map()].includes(new Map());
`)
	p.wantReferences("target", "")
	p.write("node_modules/@me/config/tsconfig.json", `{"compilerOptions": {"baseUrl": "${configDir}"}}`)
	p.wantReferences("target", "src/use.ts:1")
	p.want(0, "node_modules/@me/config/tsconfig.json sets baseUrl, which TypeScript 7 dropped", "doctor")
	p.want(0, "Cannot find name 'Map'", "diagnostics", "src")

	// Only TypeScript 6 has both baseUrl and a default library with Map.
	p.write("node_modules/typescript/package.json", `{"version": "6.0.2"}`)
	p.want(0, "no errors", "diagnostics", "src")
	p.want(0, "chosen because TypeScript 6.0.2 is installed", "doctor")
	p.want(0, "chosen by your settings; tsserver6 would fit", "doctor", "--server", "typescript=tsserver")
}

func TestLargeScripts(t *testing.T) {
	t.Parallel()
	p := newProject(t, twoScripts+"-- tsconfig.json --\n"+`{"compilerOptions": {"allowJs": true, "noEmit": true}}`)
	p.flags = []string{"--server", "typescript=tsserver"}
	large := "import { target } from \"./lib\";\n" + padding(4.3)
	p.write("src/large.ts", large)
	p.wantReferences("target", "src/large.ts:1 src/use.ts:1")
	p.write("src/large.ts", "")
	p.write("src/built.js", large)
	p.wantOneCause("add it to ignore", "refs", "target")
	p.write(".lspbridge.toml", `ignore = ["built.js"]`)
	p.wantReferences("target", "src/use.ts:1")
}

func TestTooMuchJavaScriptForTSServer(t *testing.T) {
	t.Parallel()
	p := newProject(t, twoScripts+"-- .gitignore --\ndist\n-- tsconfig.json --\n"+`{"compilerOptions": {"allowJs": true}}`)
	p.flags = []string{"--server", "typescript=tsserver"}
	for i := range 11 {
		p.write(fmt.Sprintf("dist/%d.js", i), padding(2))
	}
	const cause = `switched off tsconfig.json; put built files in its "exclude"`
	p.wantOneCause(cause, "diagnostics", "src/use.ts")
	p.wantOneCause(cause, "refs", "target")
	p.write("tsconfig.json", `{"compilerOptions": {"allowJs": true}, "exclude": ["dist"]}`)
	p.wantReferences("target", "src/use.ts:1")
}

func TestYarnPlugAndPlay(t *testing.T) {
	t.Parallel()
	p := newProject(t, twoScripts+`
-- tsconfig.json --
{}
-- packages/shared/index.ts --
export function shared() {}
-- src/app.ts --
import { shared as local } from "@me/shared";
local();
`)
	for _, name := range []string{".pnp.cjs", ".yarn/releases/yarn-4.cjs"} {
		p.write(name, "var target;\n"+padding(4.3))
	}
	p.wantReferences("target", "src/use.ts:1")
	if a := p.ask("diagnostics", "src/use.ts"); !a.Complete || places(a, format.Error) != "" {
		t.Errorf("%+v", a)
	}
	const fix = "set nodeLinker: node-modules"
	p.wantOneCause(fix, "refs", "shared")
	p.wantOneCause(fix, "diagnostics", ".")
	p.want(0, fix, "doctor")
}
