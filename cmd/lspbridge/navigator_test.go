package main

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// olderProject reaches Store.flush in the ways that only TypeScript 5 resolves by itself.
const olderProject = `
-- package.json --
{"devDependencies": {"typescript": "^5.4.0"}}
-- base.json --
{"compilerOptions": {"baseUrl": "src", "paths": {"@/*": ["core/*"]}, "moduleResolution": "node", "target": "es5", "allowJs": true}}
-- tsconfig.json --
{"extends": "./base.json", "include": ["src"]}
-- src/core/store.ts --
export class Store {
  flush() {}
}
-- src/bybase.ts --
import { Store } from "core/store";
new Store().flush();
-- src/bypath.ts --
import { Store } from "@/store";
new Store().flush();
-- src/byglobal.ts --
import { Store } from "./core/store";
same(new Store()).flush();
-- src/bypackage.ts --
import { Store } from "./core/store";
import { keep } from "lib/hidden";
keep(new Store()).flush();
-- src/loose.ts --
export function untyped(x) {}
-- node_modules/@types/same/index.d.ts --
declare function same<T>(x: T): T;
-- node_modules/lib/package.json --
{"name": "lib", "exports": {".": "./index.js"}}
-- node_modules/lib/hidden.d.ts --
export declare function keep<T>(x: T): T;
`

const olderReferences = "src/bybase.ts:2 src/byglobal.ts:2 src/bypackage.ts:3 src/bypath.ts:2"

func (p *project) wantServers(want string) {
	p.t.Helper()
	var names []string
	for _, server := range p.status().Workspaces[0].Servers {
		names = append(names, server.Name)
	}
	if got := strings.Join(names, " "); got != want {
		p.t.Errorf("the servers are %q, want %q", got, want)
	}
}

func TestNavigatorResolvesAnOlderProject(t *testing.T) {
	t.Parallel()
	p := newProject(t, olderProject)
	p.wantReferences("Store.flush", olderReferences)
	p.wantServers("native")
	p.want(0, "no new errors", "rename", "Store.flush", "drain")
	p.wantServers("native tsserver")

	// The translation follows a file that is extended.
	p.write("base.json", strings.Replace(p.read("base.json"), `"core/*"`, `"nowhere/*"`, 1))
	if a := p.ask("refs", "Store.drain"); places(a, format.Possible) != "src/bypath.ts:2" {
		t.Errorf("%+v", a)
	}
}

func TestErrorsComeFromTheProjectsOwnVersion(t *testing.T) {
	t.Parallel()
	p := newProject(t, olderProject)
	// Only a compiler that can target ES5 objects to this.
	const loop = "export function untyped(x) { for (const c of x as Iterable<string>) {} }"
	p.write("src/iterable.d.ts", "/// <reference lib=\"es2015\" />\n")
	p.want(0, "downlevelIteration", "edit", "untyped", "--text", loop)
	p.want(0, "downlevelIteration", "diagnostics", "src")
}

func TestCommonJSGoesToTheProjectsOwnVersion(t *testing.T) {
	t.Parallel()
	p := newProject(t, olderProject+`
-- src/queue.js --
function Queue() {}
Queue.prototype.push = function () {};
exports.make = function () { return new Queue(); };
-- src/job.js --
const queue = require("./queue");
queue.make().push();
`)
	p.wantReferences("Queue.push", "src/job.js:2")
	p.wantReferences("src/job.js:2:14", "src/job.js:2")
	p.want(0, "no new errors", "rename", "make", "create")
	if !strings.Contains(p.read("src/job.js"), "queue.create()") {
		t.Error(p.read("src/job.js"))
	}
}

func TestWhatTheNavigatorMissesGoesToTheProjectsOwnVersion(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ files, symbol, want string }{
		"a function that serves as a class": {`
-- src/job.js --
const { Store } = require("./core/store");
function Job() { this.store = new Store(); }
new Job().store.flush();
`, "Store.flush", olderReferences + " src/job.js:3"},
		"a file in no project": {`
-- test/store.ts --
import { Store } from "../src/core/store";
same(new Store()).flush();
`, "Store.flush", olderReferences + " test/store.ts:2"},
		"a place in TypeScript that means a prototype": {`
-- src/queue.js --
export function Queue() {}
Queue.prototype.push = function () {};
-- src/job.ts --
import { Queue } from "./queue";
new Queue().push();
`, "src/job.ts:2:13", "src/job.ts:2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newProject(t, olderProject+c.files).wantReferences(c.symbol, c.want)
		})
	}
}

func TestRenameFollowsLoadsOfTheDeclaringModule(t *testing.T) {
	t.Parallel()
	p := newProject(t, olderProject+`
-- src/tools.ts --
export function helper() {}
-- src/barrel.ts --
export * from "./tools";
-- src/keyed.js --
const { helper } = require("./tools");
module.exports = { helper };
-- src/direct.js --
const tools = require("./tools");
tools.helper();
require("./tools").helper();
-- src/lazy.ts --
export async function run() {
  const { helper } = await import("./tools");
  helper();
}
-- src/beyond.js --
const keyed = require("./keyed");
keyed.helper();
-- src/unclear.js --
const barrel = require("./barrel");
barrel.helper();
`)
	answer := p.ask("rename", "src/tools.ts:1", "aid")
	if review := answer.Edit.Review; len(review) != 1 || review[0].Path != "src/unclear.js" {
		t.Errorf("to review: %+v", review)
	}
	for path, want := range map[string]string{
		"src/keyed.js":  "const { aid: helper } = require(\"./tools\");\nmodule.exports = { helper };",
		"src/direct.js": "tools.aid();\nrequire(\"./tools\").aid();",
		"src/lazy.ts":   "const { aid: helper } = await import(\"./tools\");\n  helper();",
		"src/beyond.js": "keyed.helper();",
	} {
		if got := p.read(path); !strings.Contains(got, want) {
			t.Errorf("%s:\n%s", path, got)
		}
	}
}

func TestChosenServerHasNoNavigator(t *testing.T) {
	t.Parallel()
	p := newProject(t, olderProject)
	p.wantReferences("Store.flush", olderReferences, "--server", "typescript=tsserver")
	p.wantServers("tsserver")
}

func TestMissingNavigatorLeavesTheOwnServer(t *testing.T) {
	t.Parallel()
	p := newProject(t, olderProject)
	command := installed(t, "tsserver")
	p.onlyPrograms("git", "node", command[0])
	p.flags = []string{"--no-install"}
	p.wantReferences("Store.flush", olderReferences)
	p.wantServers("tsserver")
	p.want(0, "the quicker server did not start", "doctor")
}
