//go:build cgo

package changes

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

func TestCompareSymbols(t *testing.T) {
	for _, test := range []struct{ name, path, old, now, want string }{
		{"comments and spacing", "a.go", "package a\nfunc F() { g() }", "package a\n\n// F is.\nfunc F() {  g() /* x */ }", ""},
		{"a space in a string", "a.py", "def f():\n    return 'a b'", "def f():\n    return 'a  b'", "changed f"},
		{"a blank line in a string", "a.py", "A = '''a\nb'''", "A = '''a\n\nb'''", "changed A"},
		{"indentation", "a.py", "def f():\n    if a:\n        b()\n    c()", "def f():\n    if a:\n        b()\n        c()", "changed f"},
		{"a default value", "a.py", "def f(é=1): pass", "def f(é=2): pass", "changed f signature"},
		{"a signature that is wrapped", "a.py", "def f(a, b): pass", "def f(\n    a,\n    b,\n): pass", "changed f"},
		{"a decorator", "a.py", "def f(): pass", "@cache\ndef f(): pass", "changed f"},
		{"a method and not its class", "a.py", "class A:\n    def f(s): pass", "class A:\n    def f(s): g()\n    def h(s): pass", "changed A.f; added A.h"},
		{"bases", "a.py", "class A:\n    x = 1", "class A(B):\n    x = 1", "changed A signature"},
		{"a field that a method sets", "a.py", "class A:\n    def f(self):\n        self.x = 1", "class A:\n    def f(self):\n        self.x = 2", "changed A.f"},
		{"members go with their class", "a.ts", "class A { f() {} }", "class B { f() {} }", "added B; removed A"},
		{"an overload", "a.ts", "function f(a: 1): void\nfunction f(a) {}", "function f(a: 2): void\nfunction f(a) {}", "changed f signature"},
		{"an arrow function", "a.ts", "const f = (a) => a", "const f = (a, b) => a", "changed f signature"},
		{"a value", "a.ts", "const n: number = 1", "const n: number = 2", "changed n"},
		{"a field's type", "a.go", "package a\ntype T struct {\n\tA int\n}", "package a\ntype T struct {\n\tA    string\n\tLong int\n}", "changed T.A signature; added T.Long"},
		{"swapped fields", "a.go", "package a\ntype T struct {\n\tA int\n\tB int\n}", "package a\ntype T struct {\n\tB int\n\tA int\n}", "changed T signature"},
		{"swapped fields of a class", "a.py", "class A:\n    x: int\n    y: int", "class A:\n    y: int\n    x: int", "changed A signature"},
		{"swapped members of an enum", "a.ts", "enum E { A, B }", "enum E { B, A }", "changed E signature; changed E.B; changed E.A"},
		{"swapped methods", "a.ts", "class A { f() {} g() {} }", "class A { g() {} f() {} }", ""},
		{"a function inside", "a.go", "package a\nfunc F() { g := func() {}; g() }", "package a\nfunc F() { g := func() { h() }; g() }", "changed F"},
		{"the output of an example", "a_test.go", "package a\nfunc Example() {\n// Output: 1\n}", "package a\nfunc Example() {\n// Output: 2\n}", "changed Example"},
		{"a titled test", "a.test.ts", "describe('a', () => { it('b', () => f()) })", "describe('a', () => { it('b', () => g()) })", "changed 'a' > 'b'"},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, now := range []string{test.now, "\uFEFF" + strings.ReplaceAll(test.now, "\n", "\r\n")} {
				var got []string
				for _, c := range compareSymbols([]*changedFile{{test.path, draft(test.path, test.old), draft(test.path, now)}}) {
					if c.hasNewSignature() {
						got = append(got, fmt.Sprint(c.kind(), " ", c.now.name, " signature"))
					} else if !c.isImplied {
						got = append(got, fmt.Sprint(c.kind(), " ", c.either().name))
					}
				}
				if strings.Join(got, "; ") != test.want {
					t.Errorf("%q: got %q, want %q", now, got, test.want)
				}
			}
		})
	}
}

func draft(path, content string) *workspace.Source {
	return workspace.Draft(path, registry.For(path), []byte(content))
}

func TestStatementsOf(t *testing.T) {
	for _, test := range []struct{ path, content, atLoad, asProgram string }{
		{"a.go", "package a\nimport (\n\t\"os\"\n)\nvar (\n\tA = 1\n)\nfunc F() {}", "package a\n", ""},
		{"a.py", "import os\nA = 1\nsetup(A)\nif __name__ == '__main__':\n    run()\nB = 2", "setup(A)\n", "if __name__ == '__main__':\n    run()\n"},
		{"a.ts", "import a from 'a';\nexport const b = 1;\na.use(b)", "a.use(b)\n", ""},
	} {
		if atLoad, asProgram := statementsOf(draft(test.path, test.content)); atLoad != test.atLoad || asProgram != test.asProgram {
			t.Errorf("%s: got %q and %q", test.path, atLoad, asProgram)
		}
	}
}

func TestQuotedSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no POSIX shell")
	}
	for _, text := range []string{"a/b.py::c", "it's", "a b", "$HOME `pwd` $(pwd)", "*", "~", "^(A|B)$", "é\n;", `\`, ""} {
		out, err := exec.Command("sh", "-c", "printf '<%s>' "+quoted(text)).Output()
		if err != nil || string(out) != "<"+text+">" {
			t.Errorf("%q became %q: %v", text, out, err)
		}
	}
}
