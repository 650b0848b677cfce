package imports

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// A testCase changes one file. If that is not among the files, it has been deleted.
type testCase struct {
	why, changed string
	// files has one "path: content" for each file.
	files []string
	// before is the changed file's old content.
	before string
	want   string
}

func run(t *testing.T, cases []testCase) {
	for _, c := range cases {
		t.Run(c.why, func(t *testing.T) {
			change := Change{Path: c.changed, Language: registry.For(c.changed), Before: []byte(c.before)}
			var archive txtar.Archive
			for _, file := range c.files {
				name, content, _ := strings.Cut(file, ":")
				data := []byte(strings.TrimPrefix(content, " "))
				archive.Files = append(archive.Files, txtar.File{Name: name, Data: data})
				if name == c.changed {
					change.After = data
				}
			}
			var got []string
			for _, f := range Dependents(snapshotOf(t, &archive), []Change{change}) {
				got = append(got, f.Path)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func snapshotOf(t *testing.T, archive *txtar.Archive) *workspace.Snapshot {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(archive, root); err != nil {
		t.Fatal(err)
	}
	w := workspace.Open(root, workspace.Options{StateDir: t.TempDir()})
	t.Cleanup(w.Close)
	snapshot, err := w.Barrier(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func TestWalk(t *testing.T) {
	run(t, []testCase{
		{why: "nearest first, through a cycle", changed: "m.py", want: "z.py b.py a.py",
			files: []string{"m.py: import a", "z.py: import m", "b.py: import z", "a.py: import b", "apart.py: import os"}},
		{why: "through an ignored file", changed: "m.py", want: "a.py",
			files: []string{".gitignore: made.py", "made.py: import m", "a.py: import made"}},
		{why: "an unreadable file may import anything", changed: "m.py", want: "wide.py a.py",
			files: []string{"wide.py: \xff\xfex\x00", "a.py: import wide", "apart.py:"}},
		{why: "a language with no rule", changed: "a.rb", want: "b.rb sub/c.rb", files: []string{"b.rb:", "sub/c.rb:", "d.py:"}},
		{why: "headers", changed: "inc/a.h", want: "any.c b.h sub/c.c",
			files: []string{`b.h: #include <lib/a.h>`, `sub/c.c: #include "../b.h"`, `any.c: #include CHOSEN`, `apart.c: // #include "a.h"`}},
		{why: "prose", changed: "m.md", files: []string{"a.py: import m", "b.c:"}},
	})
}

func TestPython(t *testing.T) {
	run(t, []testCase{
		{why: "forms of import", changed: "src/p/m.py", want: "a.py b.py c.py d.py e.py f.py g.py", files: []string{
			"a.py: import os, p.m as x", "b.py: from p import (\n  k,  # )\n  m,\n)", "c.py: if x: from p.m import f",
			"d.py: x = 1; from p \\\n  import m", "e.py: from p import *", "f.py: def f():\n  import p . m", "g.py: s = '''\nimport p.m",
			"no.py: # import p.m\ns = 'import p.m'\nfrom p import k\nimport q.m",
		}},
		{why: "relative imports and a re-export", changed: "p/m.py", want: "p/__init__.py p/q/a.py use.py", files: []string{
			"p/__init__.py: from .m import *", "p/q/a.py: from .. import m", "p/q/no.py: from . import m", "use.py: from p import f",
		}},
		{why: "a package around the module", changed: "p/__init__.py", want: "a.py b.py", files: []string{"a.py: from p.m import f", "b.py: import p.m", "p/m.py:"}},
		{why: "a module named like a passed package", changed: "q/p.py", before: "x = 1", want: "b.py", files: []string{"a.py: from p.m import f", "b.py: from q import p", "q/p.py: x = 2"}},
		{why: "what a passed package imports", changed: "x.py", want: "p/__init__.py b.py",
			files: []string{"p/__init__.py: import x", "a.py: from p.m import f", "b.py: import p.m"}},
		{why: "a package of stubs", changed: "p-stubs/m.pyi", want: "a.py", files: []string{"a.py: import p.m", "b.py:"}},
		{why: "builtins", changed: "__builtins__.pyi", want: "a.py", files: []string{"a.py:"}},
		{why: "settings", changed: "pyrightconfig.json", want: "a.py", files: []string{"a.py:", "b.ts:"}},
	})
}

func TestTypeScript(t *testing.T) {
	const module = "export const x = 1"
	run(t, []testCase{
		{why: "forms of import", changed: "m.ts", before: module, want: "a.ts b.ts c.js d.js e.ts f.ts g.vue h.ts far.ts", files: []string{
			"a.ts: export * from './m.js'", "b.ts: export const m = import(/* lazy */ `./m`)", `c.js: const m = require("./m")`,
			"d.js: /** @type {import('./m').T} */\nexport let x", "e.ts: import './m'", "f.ts: import m = require('./m')",
			"g.vue: <script>import m from './m'</script>", "h.ts: /// <reference path=\"m.ts\" />\nexport {}",
			"far.ts: import {x} from './a'", "sub/no.ts: import {x} from './m'",
		}},
		{why: "a folder", changed: "p/index.tsx", before: module, want: "a.ts p/b.ts p/q/c.ts",
			files: []string{"a.ts: import './p'", "p/b.ts: import '.'", "p/q/c.ts: import '../'", "no.ts: import '.'"}},
		{why: "aliases", changed: "src/deep/m.ts", before: module, want: "a.ts b.ts c.ts d.ts", files: []string{
			`base.json: {"compilerOptions": {"paths": {"core": ["src/deep/m.ts"], "@/*": ["src/*"],}}} // why`,
			`package.json: {"imports": {"#own": {"default": "./dist/deep/m.js"}}}`,
			"a.ts: import 'core'", "b.ts: import '@/deep/m'", "c.ts: import '#own'", "d.ts: import 'deep/m'", "no.ts: import '@/other'",
		}},
		{why: "a package by name", changed: "libs/x/src/main.ts", before: module, want: "a.ts b.ts c.ts", files: []string{
			`libs/x/package.json: {"name": "@shop/core", "exports": {"./extra": {"types": "./dist/main.d.ts"}}}`,
			"a.ts: import '@shop/core'", "b.ts: import '@shop/core/extra'", "c.ts: import './libs/x'", "no.ts: import '@shop/cart'",
		}},
		{why: "rootDirs", changed: "made/m.ts", before: module, want: "src/a.ts",
			files: []string{`tsconfig.json: {"compilerOptions": {"rootDirs": ["src", "made"]}}`, "src/a.ts: import './m'"}},
		{why: "data", changed: "m.json", want: "a.ts", files: []string{"a.ts: import m from './m.json'", "no.ts: " + module}},
		{why: "a script that became a module", changed: "m.ts", before: "namespace N {\nexport let x: import('y')\n}\nimport z = N.x", want: "a.ts",
			files: []string{"m.ts: " + module, "a.ts: " + module}},
		{why: "through ambient declarations", changed: "m.ts", before: module, want: "z.d.ts a.ts",
			files: []string{"z.d.ts: import {x} from './m'\ndeclare global { var y: typeof x }", "a.ts: " + module}},
		{why: "CommonJS is no script", changed: "m.js", before: "exports.x = 1", files: []string{"a.ts: " + module}},
	})
}

func TestGo(t *testing.T) {
	files := []string{
		"go.mod: module x.test/m", "p/p.go: package p\nfunc F() { println() }", "p/beside.go: package p", "p/p_test.go: package p_test",
		"p/more_test.go: package p", "q/q.go: package q\nimport _ \"x.test/m/p\"", "q/beside.go: package q", "no/no.go: package no\nimport \"y.test/p\"",
		"tool/go.mod: module tool\nreplace (\n\tother v1.0.0 => ../\n)", "tool/main.go: package main\nimport \"other/q\"",
	}
	run(t, []testCase{
		{why: "a signature", changed: "p/p.go", before: "package p\nfunc F(int) {}", files: files,
			want: "p/beside.go p/more_test.go p/p_test.go q/q.go q/beside.go tool/main.go"},
		{why: "only a body", changed: "p/p.go", before: "package p\nfunc F() {}", files: files, want: "p/beside.go p/more_test.go p/p_test.go"},
		{why: "a test", changed: "p/p_test.go", files: files, want: "p/more_test.go"},
		{why: "a broken header", changed: "p/p.go", want: "a.go", files: []string{"go.mod: module m", "a.go: packag a\nimport \"m/p\""}},
		{why: "vendored", changed: "vendor/y.test/p/p.go", want: "a.go", files: []string{"go.mod: module m", "a.go: package a\nimport \"y.test/p\""}},
		{why: "go.mod is above the root", changed: "p/p.go", want: "a.go", files: []string{"a.go: package a\nimport \"m/sub/p\""}},
	})
}
