//go:build cgo

package modules

import (
	"path"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/golang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/python"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/typescript"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

var tree = map[string]string{
	"go.mod": "module ex.test/m\n", "p/p.go": "package p\n", "p/internal/q/q.go": "package q\n", "cmd/main.go": "package main\n",

	"src/app/__init__.py": "", "src/app/a.py": "", "src/app/json.py": "", "src/app/sub/__init__.py": "", "src/app/sub/b.py": "", "tests/test_a.py": "",

	"web/package.json":  `{"name": "web", "imports": {"#util": "./lib/util.ts"}}`,
	"web/tsconfig.json": `{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}`,
	"web/main.ts":       "", "web/lib/util.ts": "", "web/lib/ui/index.tsx": "", "web/lib/old.js": "", "web/lib/old.d.ts": "",
}

// projectOf returns a project that has some contents and nothing else.
func projectOf(language lang.Language, contents map[string][]byte) *Project {
	return newProject(language, nil, func(string) *workspace.Source { return nil }).With(contents)
}

// projectWith returns the tree with one more file, read in that file's language.
func projectWith(file, content string) *Project {
	languages := map[string]lang.Language{".go": golang.New(), ".py": python.New(), ".ts": typescript.New()}
	contents := map[string][]byte{file: []byte(content)}
	for name, text := range tree {
		if name != file {
			contents[name] = []byte(text)
		}
	}
	return projectOf(languages[path.Ext(file)], contents)
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ file, written, want string }{
		{"cmd/x.go", "ex.test/m/p", "p"},
		{"cmd/x.go", "ex.test/m/p/internal/q", ""},
		{"cmd/x.go", "fmt", ""},
		{"src/app/a.py", ".sub.b", "src/app/sub/b.py"},
		{"src/app/sub/b.py", "..", "src/app/__init__.py"},
		{"src/app/a.py", "json", ""},
		{"tests/test_a.py", "app.sub", "src/app/sub/__init__.py"},
		{"web/main.ts", "./lib/util.js", "web/lib/util.ts"},
		{"web/main.ts", "@/ui", "web/lib/ui/index.tsx"},
		{"web/main.ts", "#util", "web/lib/util.ts"},
		{"web/main.ts", "./lib/old", "web/lib/old.js"},
		{"web/main.ts", "react", ""},
	} {
		if got := projectWith(c.file, "").Resolve(c.file, c.written); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.written, c.file, got, c.want)
		}
	}
}

func TestSpell(t *testing.T) {
	for _, c := range []struct{ file, module, like, want string }{
		{"cmd/x.go", "p", "", "ex.test/m/p"},
		{"cmd/x.go", "p/internal/q", "", "which is internal"},
		{"p/x.go", "cmd", "", "which is a program"},
		{"src/app/sub/b.py", "src/app/a.py", ".", "..a"},
		{"src/app/a.py", "src/app/sub/b.py", "app.json", "app.sub.b"},
		{"web/main.ts", "web/lib/ui/index.tsx", "./lib/util", "./lib/ui"},
		{"web/main.ts", "web/lib/ui/index.tsx", "./lib/util.js", "./lib/ui/index.js"},
		{"web/main.ts", "web/lib/old.js", "@/util", "@/old"},
	} {
		p := projectWith(c.file, "package p")
		got, err := p.Spell(c.file, c.module, lang.Example{Written: c.like, Module: p.Resolve(c.file, c.like)})
		if err == nil && got.Text != c.want || err != nil && !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("%s in %s, like %s: got %q, %v; want %q", c.module, c.file, c.like, got.Text, err, c.want)
		}
	}
}

func TestFinish(t *testing.T) {
	add := func(module, name, local string) func(*Draft) {
		return func(d *Draft) { d.Add(source.ImportSpec{Module: module, Name: name, Local: local}, nil) }
	}
	long := strings.Repeat("b", 66)
	// cut takes the last use of a name out of the code.
	cut := func(name string) func(*Draft) {
		return func(d *Draft) {
			at := strings.LastIndex(string(d.File.Src), name)
			d.Edit(source.Edit{Span: source.Span{Start: at, End: at + len(name)}, Text: "none"})
		}
	}
	for _, c := range []struct {
		file, before string
		change       func(*Draft)
		want         string
	}{
		{"x.go", "package x\n", add("os", "", "os"), "package x\n\nimport \"os\"\n"},
		{"x.go", "package x\n\nimport \"os\"\n", add("ex.test/m/p", "", "p"), "package x\n\nimport (\n\t\"os\"\n\n\t\"ex.test/m/p\"\n)\n"},
		{"x.go", "package x\n\nimport \"os\"\n\nvar a = os.Args\n", cut("os.Args"), "package x\n\nvar a = none\n"},
		{"x.py", "\"\"\"Doc.\"\"\"\n\n\ndef f(): ...\n", add("os", "", "os"), "\"\"\"Doc.\"\"\"\n\nimport os\n\n\ndef f(): ...\n"},
		{"x.py", "from a import (\n    b,  # why\n    d,\n)\n", add("a", "c", "c"), "from a import (\n    b,  # why\n    c,\n    d,\n)\n"},
		{"x.py", "from a import " + long + "\n", add("a", "c", "c"), "from a import (\n    " + long + ",\n    c,\n)\n"},
		{"x.ts", "import { " + long + " } from 'a'\n", add("a", "c", "c"), "import {\n  " + long + ",\n  c,\n} from 'a'\n"},
		{"x.py", "import attrs\n", add("os", "", "os"), "import os\n\nimport attrs\n"},
		{"x.py", "from a import b, c\n\nprint(b, c)\n", cut("c"), "from a import b\n\nprint(b, none)\n"},
		{"x.py", "import a  # noqa\n\nprint(a)\n", cut("a"), "import a  # noqa\n\nprint(none)\n"},
		{"x.py", "import a\n\n\ndef f(a):\n    return a\n", cut("a"), "import a\n\n\ndef f(a):\n    return none\n"},
		{"x.ts", "import {a} from 'a'\n", add("./b", "b", "b"), "import {a} from 'a'\nimport {b} from './b'\n"},
		{"x.ts", "\"use client\";\n\nf();\n", add("f", "default", "f"), "\"use client\";\n\nimport f from \"f\";\n\nf();\n"},
		{"x.ts", "import a, { b } from \"a\";\n\na(b);\n", cut("b"), "import a from \"a\";\n\na(none);\n"},
		{"x.ts", "import { a } from \"a\";\n\na();\n", cut("a"), "none();\n\nexport {};\n"},
	} {
		for _, save := range []func(string) string{
			func(text string) string { return text },
			func(text string) string { return source.BOM + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			p := projectWith(c.file, save(c.before))
			d := &Draft{File: p.File(c.file), Path: c.file}
			c.change(d)
			if got, err := p.Finish(d); err != nil || string(got) != save(c.want) {
				t.Errorf("%q: got %q, %v; want %q", save(c.before), got, err, save(c.want))
			}
		}
	}
}

func TestChain(t *testing.T) {
	p := projectOf(python.New(), map[string][]byte{
		"a.py": []byte("import b\n"),
		"b.py": []byte("from c import x\n"),
		"c.py": []byte("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import a\ndef x():\n    import a\n"),
	})
	if got := strings.Join(p.Chain("a.py", "c.py"), " "); got != "a.py b.py c.py" {
		t.Errorf("got %q", got)
	}
	if got := p.Chain("c.py", "a.py"); got != nil {
		t.Errorf("imports that do not run at load time gave %q", got)
	}
}
