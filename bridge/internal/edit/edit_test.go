//go:build cgo

package edit

import (
	"errors"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

func draft(path, content string) *workspace.Source {
	return workspace.Draft(path, registry.For(path), []byte(content))
}

func noServer([]byte) ([]lspclient.Diagnostic, bool) { return nil, false }

var (
	errUndeclared = errors.New("not declared")
	errUnsure     = errors.New("no sure end")
	errShared     = errors.New("shares its lines")
)

// apply plans and verifies an edit of every declaration of a qualified name.
func apply(s *workspace.Source, name string, action Action, newText string) (string, error) {
	var blocks []block
	for _, d := range s.Syntax().Outline {
		if d.Qualified() == name && !d.Repeat {
			blocks = append(blocks, newBlock(attempt.SiteAt(s, d.At), d, s.Syntax().Damaged()))
		}
	}
	if len(blocks) == 0 {
		return "", errUndeclared
	}
	change := &Change{}
	for _, b := range joinAdjacent(blocks) {
		if b.unsure {
			return "", errUnsure
		}
		if b.shared {
			return "", errShared
		}
		b.addTo(change, action, newText)
	}
	data, err := verify(s, change, noServer)
	return string(data), err
}

var planCases = []struct {
	why, path, before, name string
	action                  Action
	text                    string
	// want is the file afterwards, or "!" and a part of the reason to decline.
	want string
}{
	{"the line above is no decorator", "a.py", "class A:\n    template_name = 1\n    size = 2\n", "A.size", Delete, "", "class A:\n    template_name = 1\n"},
	{"a block stays valid", "a.py", "class A:\n    @overload\n    def f(a): ...\n    def f(b): ...\nx = 1\n", "A.f", Delete, "", "class A:\n    pass\nx = 1\n"},
	{"comments go with it, the file's do not", "a.py", "#!/bin/python\n# doc\ndef f():\n    pass\n    # end\n# next\nx = 1\n", "f", Delete, "", "#!/bin/python\n# next\nx = 1\n"},
	{"a string keeps its margin", "a.py", "class A:\n    def f(self): pass\n", "A.f", Replace, "def f(self):\n    '''Doc\n    more'''\n    return '''a\nb'''", "class A:\n    def f(self):\n        '''Doc\n        more'''\n        return '''a\nb'''\n"},
	{"decorators are kept", "a.py", "class A:\n    # old\n    @a(\n        1)\n    def f(self): pass\n", "A.f", Replace, "# new\ndef f(self): ...", "class A:\n    # new\n    @a(\n        1)\n    def f(self): ...\n"},
	{"also on the same line", "a.ts", "class A {\n  @Input() n = 1;\n}\n", "A.n", Replace, "n = 2;", "class A {\n  @Input() n = 2;\n}\n"},
	{"or replaced", "a.ts", "class A {\n  @a\n  f() {}\n}\n", "A.f", Replace, "@b\nf() {}", "class A {\n  @b\n  f() {}\n}\n"},
	{"the last member gets a comma", "a.ts", "const o = {\n  a() {} // why\n}\n", "o.a", InsertAfter, "b() {}", "const o = {\n  a() {}, // why\n\n  b() {}\n}\n"},
	{"so does a new first one", "a.ts", "enum E {\n  A\n}\n", "E.A", InsertBefore, "Z // last", "enum E {\n  Z, // last\n  A\n}\n"},
	{"a type joins a group", "a.go", "package p\n\ntype (\n\tA int\n)\n", "A", InsertAfter, "type B int", "package p\n\ntype (\n\tA int\n\n\tB int\n)\n"},
	{"a function does not", "a.go", "package p\n\ntype (\n\tA int\n\tB int\n)\n", "A", InsertAfter, "func f() {\n    return\n}", "package p\n\ntype (\n\tA int\n\tB int\n)\n\nfunc f() {\n\treturn\n}\n"},
	{"a directive stays with its variable", "a.go", "package p\n\n// Doc.\n//go:embed a\nvar s string\n", "s", InsertBefore, "var t int", "package p\n\nvar t int\n// Doc.\n//go:embed a\nvar s string\n"},
	{"no final line break", "a.py", "x = 1\ny = 2", "y", Delete, "", "x = 1\n"},

	{"a repair touches it alone", "a.py", "def f(a):\n    return (a\n\n\ndef g():\n    pass\n", "f", Replace, "def f(a):\n    return a", "def f(a):\n    return a\n\n\ndef g():\n    pass\n"},
	{"in Go too", "a.go", "package p\n\nfunc f() {\n\tif x {\n}\n\nfunc g() {}\n", "f", Delete, "", "package p\n\nfunc g() {}\n"},
	{"a sound neighbour of a broken one", "a.go", "package p\n\nfunc f() {\n\tif x {\n}\n\nfunc g() {}\n", "g", Replace, "func g() int { return 1 }", "package p\n\nfunc f() {\n\tif x {\n}\n\nfunc g() int { return 1 }\n"},
	{"conflict markers hide the end", "a.go", "package p\n\nfunc f() {\n\ta()\n<<<<<<< ours\n\tb()\n=======\n\tc()\n>>>>>>> theirs\n}\n", "f", Delete, "", "!syntax error"},

	{"a comment at the margin is no end", "a.py", "def f():\n    pass\ndef g():\n    x = int(1\n# y()\n    z()\ndef h(): pass\n", "g", Delete, "", "def f():\n    pass\ndef h(): pass\n"},
	{"a neighbour that is out of line", "a.py", "LIMIT = 1\n OTHER = 2\n", "LIMIT", Replace, "LIMIT = 3", "!no sure end"},
	{"or indented with spaces for tabs", "a.ts", "class A {\n\tone() { return f(1; }\n    two() {}\n}\n", "A.one", Replace, "one() {}", "!no sure end"},
	{"or by one space", "a.py", "class A:\n    def one(self):\n        f()\n     def two(self): pass\n", "A.one", Replace, "def one(self): pass", "!no sure end"},

	{"a docstring is no decorator", "a.py", "@guard\ndef f(): pass\n", "f", Replace, "def f():\n    'See @guard'", "@guard\ndef f():\n    'See @guard'\n"},
	{"directives outlive the comment", "a.go", "package p\n\n//go:generate x\n//go:embed a\n// Old.\nvar s string\n", "s", Replace, "// New.\nvar s []byte", "package p\n\n//go:generate x\n// New.\n//go:embed a\nvar s []byte\n"},
	{"unless the text has its own", "a.go", "package p\n\n//go:embed a\nvar s string\n", "s", Replace, "//go:embed b\nvar s string", "package p\n\n//go:embed b\nvar s string\n"},
	{"the comment above closes another body", "a.py", "def f():\n    pass\n    # end\ndef g(): pass\n", "g", Delete, "", "def f():\n    pass\n    # end\n"},
	{"a remark stays with a value", "a.py", "a = 1  # noqa\n'Doc.'\nb = 2\n", "a", Replace, "a = 3", "a = 3  # noqa\n'Doc.'\nb = 2\n"},
	{"unless the text has one", "a.ts", "enum E {\n  A = 1, // old\n}\n", "E.A", Replace, "A = 2 // new", "enum E {\n  A = 2, // new\n}\n"},
	{"an attribute's docstring is part of it", "a.py", "a = 1\n'Doc.'\nb = 2\n", "a", InsertAfter, "c = 3", "a = 1\n'Doc.'\nc = 3\nb = 2\n"},
	{"a parameter that is a property", "a.ts", "class A {\n  constructor(\n    private a: B,\n  ) {}\n}\n", "A.a", Replace, "public a: C", "class A {\n  constructor(\n    public a: C,\n  ) {}\n}\n"},
	{"two spaces become a tab", "a.py", "class A:\n\tdef f(s): pass\n", "A.f", Replace, "def f(s):\n  if s:\n    pass", "class A:\n\tdef f(s):\n\t\tif s:\n\t\t\tpass\n"},
	{"two encodings in one file", "a.py", "# caf\xe9\n\nx = 1\n", "x", Replace, "x = 'é'", "!UTF-8"},
	{"the body of an if", "a.js", "if (a)\n  exports.f = () => {};\ng();\n", "f", Delete, "", "!shares"},
	{"two statements that would join", "a.js", "f()\nfunction g() {}\n[1].map(f)\n", "g", Delete, "", "!how a.js:3 is read"},
	{"a new statement that would join its anchor", "a.js", "const a = 1\n", "a", InsertAfter, "[1].map(f)", "!statement above"},
	{"a new statement that would join another", "a.js", "f()\nfunction g() {}\n", "g", InsertBefore, "// Run.\n(() => {})()", "!statement above"},
	{"a replacement that would join another", "a.js", "f()\nfunction g() {}\n", "g", Replace, "[1].map(f)", "!statement above"},
	{"text that would continue its anchor", "a.js", "const a = b\n", "a", InsertAfter, ".trim()", "!also change a"},
	{"a new statement after a semicolon", "a.js", "const a = 1;\n", "a", InsertAfter, "[1].map(f)", "const a = 1;\n[1].map(f)\n"},
	{"a new statement with its own semicolon", "a.js", "const a = 1\n", "a", InsertAfter, ";[1].map(f)", "const a = 1\n;[1].map(f)\n"},
	{"a new computed field", "a.js", "class A {\n  a = 1;\n}\n", "A.a", InsertAfter, "[key] = 2;", "class A {\n  a = 1;\n  [key] = 2;\n}\n"},
	{"a new unclosed bracket", "a.ts", "function f() {}\nfunction g() {}\n", "f", Replace, "function f() {", "!syntax error"},
	{"a new unclosed string", "a.py", "def f(): pass\ndef g():\n    '''Doc.'''\n", "f", Replace, "def f(): '''", "!syntax error"},
	{"a body that is missing", "a.py", "def f(): pass\nx = 1\n", "f", Replace, "def f():", "!syntax error"},
	{"a comment that swallows code", "a.ts", "let a = 1\nlet b = 2\n/* c */\n", "a", Replace, "let a = 1 /*", "!also change b"},
	{"a margin that ends the class", "a.py", "class A:\n    def f(self): pass\n    def g(self): pass\n", "A.f", InsertAfter, "x = '''\n'''\nif x: pass", "class A:\n    def f(self): pass\n\n    x = '''\n'''\n    if x: pass\n    def g(self): pass\n"},
	{"a decorator that falls on the next", "a.py", "x = 1\ndef g(): pass\n", "x", Replace, "@wrap", "!part of g"},
	{"a brace that ends the class", "a.ts", "class A {\n  f() {}\n  g() {}\n}\n", "A.f", Replace, "f() {} }\nclass B {", "!part of B"},
	{"a statement that runs on", "a.ts", "let a = 1;\n(b)();\n", "a", Replace, "let a = c", "!part of a"},
	{"two on a line", "a.ts", "let a = 1; let b = 2\n", "a", Delete, "", "!shares"},
	{"two in a statement", "a.go", "package p\n\nvar a, b = 1, 2\n", "a", Delete, "", "!shares"},
	{"a comment that runs on", "a.ts", "let a = 1 /* x\n y */\n", "a", Delete, "", "!shares"},
}

func TestPlans(t *testing.T) {
	windows := func(s string) string { return source.BOM + strings.ReplaceAll(s, "\n", "\r\n") }
	for _, c := range planCases {
		for _, saved := range []func(string) string{strings.Clone, windows} {
			got, err := apply(draft(c.path, saved(c.before)), c.name, c.action, c.text)
			reason, declines := strings.CutPrefix(c.want, "!")
			if declines && (err == nil || !strings.Contains(err.Error(), reason)) {
				t.Errorf("%s: got %q, %v; want to decline with %q", c.why, got, err, reason)
			} else if !declines && (err != nil || got != saved(c.want)) {
				t.Errorf("%s: %v\n got: %q\nwant: %q", c.why, err, got, saved(c.want))
			}
		}
	}
}

// TestVerifyTrustsNoPlanner hands in changes that no planner should make.
func TestVerifyTrustsNoPlanner(t *testing.T) {
	const content = "DEBUG = 1\ndef f():\n    pass\ndef g():\n    pass\n"
	f := source.Span{Start: strings.Index(content, "def f"), End: strings.Index(content, "\ndef g")}
	for reason, change := range map[string]*Change{
		"also change g":          {Targets: []source.Span{f}, Edits: []text.Edit{{Start: f.Start, End: len(content)}}},
		"also change DEBUG":      {Targets: []source.Span{f}, Edits: []text.Edit{{Start: 0, End: f.End}}},
		"not the name asked for": {OldName: "config", Edits: []text.Edit{{End: len("DEBUG"), Text: "settings"}}},
		"syntax error":           {OldName: "DEBUG", Edits: []text.Edit{{End: len("DEBUG"), Text: "a b"}}},
	} {
		if _, err := verify(draft("a.py", content), change, noServer); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}

func TestFileWithNoGrammarKeepsItsBrackets(t *testing.T) {
	const content = "int f() { return 1; }\nint g() { return 2; }\n"
	replace := func(with string) error {
		f := source.Span{End: strings.Index(content, "\n")}
		_, err := verify(draft("a.c", content), &Change{Targets: []source.Span{f}, Edits: []text.Edit{{End: f.End, Text: with}}}, noServer)
		return err
	}
	if err := replace("int f() { return '{'; }"); err != nil {
		t.Error(err)
	}
	if err := replace("int f() {"); err == nil {
		t.Error("an unclosed brace was accepted")
	}
}
