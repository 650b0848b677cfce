package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/lsptest"
)

// defineServer configures a command as a server that lspbridge knows nothing about.
func (p *project) defineServer(language string, command []string, endings ...string) {
	quoted := func(list []string) []byte {
		data, err := json.Marshal(list)
		p.must(err)
		return data
	}
	p.configure(fmt.Sprintf("[servers.mine]\nlanguage = %q\ncommand = %s\nextensions = %s\n", language, quoted(command), quoted(endings)))
}

func TestConfiguredServerFindsAliases(t *testing.T) {
	t.Parallel()
	for language, server := range map[string]string{"typescript": "tsserver", "other": "native"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, `
-- lib.ts --
export default function main() {}
-- index.ts --
export { default as entry } from "./lib";
-- use.ts --
import start from "./lib";
start();
-- view.tsx --
import { entry } from "./index";
export const view = <a b={entry()}>it's</a>;
`)
			p.defineServer(language, installed(t, server), ".ts", ".tsx")
			p.wantReferences("main", "index.ts:1 use.ts:1 use.ts:2 view.tsx:1 view.tsx:2")
		})
	}
}

func TestOverridesInAnUnknownLanguage(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- a.ets --
class Base { run() {} }
class Middle extends Base { run() {} }
class Leaf extends Middle { run() {} }
interface Shape { area(): number }
interface Round extends Shape { area(): number }
class Disc implements Round { area() { return 1 } }
interface Room { area(): number }
`)
	p.defineServer("typescriptreact", installed(t, "tsserver"), ".ets")
	for question, want := range map[string]string{
		"Middle.run up": "a.ets:1", "Middle.run down": "a.ets:3", "Base.run up": "",
		"Disc.area up": "a.ets:4 a.ets:5", "Room.area up": "",
	} {
		symbol, direction, _ := strings.Cut(question, " ")
		if a := p.ask("impls", symbol, "--direction", direction); !a.Complete || places(a, format.Declaration) != want {
			t.Errorf("%s: %+v", question, a)
		}
	}
	p.wantOneCause("which methods named area override which", "impls", "Round.area", "--direction", "up")
}

// The bundle is not parsed, so it is the only file whose outline the server is asked for.
func TestFailedOutlineMakesACallTreeIncomplete(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- lib.ts --\nexport function target() {}\n-- top.ts --\nimport { middle } from './bundle';\nfunction top() { middle() }\n")
	p.write("bundle.js", "import { target } from './lib';\nexport function middle() { target() } //"+strings.Repeat("x", 200<<10))
	fake := lsptest.New(t, lsptest.Script{FailOn: "textDocument/documentSymbol", Real: installed(t, "native")})
	p.defineServer("typescript", fake.Command, ".ts")
	for _, question := range []string{"calls target --depth 3", "calls top --depth 3 --direction callees"} {
		p.wantOneCause("lsptest: failure (not covered: bundle.js)", strings.Fields(question)...)
	}
}
