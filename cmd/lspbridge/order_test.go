package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var orderSeed = flag.Uint64("order-seed", 1, "the seed of the orders in which TestAnswersDoNotDependOnOrder asks")

// monorepo has each way in which a server's answer can rest on a project that another
// question loaded. Only the root's paths resolve the example's imports, and only the
// app's resolve those of shared/, which is in no project. The tools are in none either.
const monorepo = `
-- tsconfig.json --
{"compilerOptions": {"lib": ["es5"], "paths": {"@me/*": ["./packages/*/src"]}}, "include": ["scripts", "examples"]}
-- scripts/release.ts --
export function release() {}
release();
-- examples/hello/tsconfig.json --
{"compilerOptions": {"lib": ["es5"]}}
-- examples/hello/main.ts --
import { connect, Store } from "@me/core";
export class Hello extends Store { flush() { connect() } }
-- examples/hello/page.ts --
import { serve } from "@me/web";
serve();
-- packages/web/tsconfig.json --
{"compilerOptions": {"lib": ["es5"]}}
-- packages/web/src/index.ts --
export function serve() {}
-- packages/core/tsconfig.json --
{"compilerOptions": {"lib": ["es5"], "composite": true, "rootDir": "src", "outDir": "dist"}, "include": ["src"]}
-- packages/core/src/index.ts --
export function connect() {}
export function retry() { connect() }
export function format() { return "" }
export class Store { flush() {} }
-- packages/app/tsconfig.json --
{"files": [], "references": [{"path": "./tsconfig.app.json"}]}
-- packages/app/tsconfig.app.json --
{
  "compilerOptions": {"lib": ["es5"], "noEmit": true, "paths": {"#core": ["../core/src/index.ts"]}},
  "include": ["src"], "references": [{"path": "../core"}]
}
-- packages/app/src/main.ts --
import { retry, Store } from "#core";
import { log } from "../../../shared/log";
export function start(store: Store) { retry(); log(); store.flush() }
-- shared/log.ts --
export { label as log } from "./label";
-- shared/label.ts --
import { format } from "#core";
export function label() { return format() }
-- tools/globals.d.ts --
declare function announce(): void;
-- tools/run.ts --
import { retry } from "../packages/core/src";
export function run() { retry(); announce() }
`

// orderQuestions have a part of the right answer each, so that being alike is not enough.
var orderQuestions = [][2]string{
	{"refs serve", "2 references, complete"},
	{"refs format", "2 references, complete"},
	{"refs connect", "3 references, complete"},
	{"refs retry", "4 references, complete"},
	{"refs release", "1 reference, complete"},
	{"refs announce", "1 reference, complete"},
	{"refs start", "0 references, complete"},
	{"refs Store.flush", "packages/app/src/main.ts:3"},
	{"calls connect --depth 3", "tools/run.ts:2"},
	{"calls run --direction callees", "tools/globals.d.ts:1"},
	{"def shared/label.ts:2:34", "packages/core/src/index.ts:3"},
	{"diagnostics shared/label.ts", "no errors"},
	{"diagnostics tools/run.ts", "no errors"},
	{"impls Store", "examples/hello/main.ts"},
}

func TestAnswersDoNotDependOnOrder(t *testing.T) {
	t.Parallel()
	// tsserver is slow to start, so it has fewer cold starts.
	for server, coldStarts := range map[string]int{"native": len(orderQuestions), "tsserver": 2} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, monorepo)
			p.flags = []string{"--server", "typescript=" + server, "--timeout", "5m"}
			random := rand.New(rand.NewPCG(*orderSeed, 0))
			answers := map[string]string{}
			ask := func(question [2]string, when string, flags ...string) {
				got := p.run(slices.Concat(strings.Fields(question[0]), flags)...).stdout
				if first, asked := answers[question[0]]; asked && got != first {
					t.Errorf("%s, %s, with seed %d:\n%s\nbut at first:\n%s", question[0], when, *orderSeed, got, first)
				} else if !asked {
					answers[question[0]] = got
				}
				if !strings.Contains(got, question[1]) {
					t.Errorf("%s, %s: want %q in:\n%s", question[0], when, question[1], got)
				}
			}
			// A daemon loads projects unasked, so only a process of its own is truly cold.
			for _, question := range orderQuestions[:coldStarts] {
				ask(question, "cold", "--no-daemon")
			}
			for round := range 3 {
				for _, i := range random.Perm(len(orderQuestions)) {
					ask(orderQuestions[i], fmt.Sprint("in round ", round))
				}
				// A new file empties the caches, and leaves the projects loaded.
				p.write(fmt.Sprintf("scripts/empty%d.ts", round), "export {};\n")
			}
		})
	}
}
