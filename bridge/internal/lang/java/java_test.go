package java

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestOutline(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Source: "@Deprecated\npublic class A<T> extends b.B<T> implements C, D {\n  static int x, y;\n  A() {}\n  abstract void f();\n}", Want: `
1-6 class A <B <C <D @Deprecated
3-3 field A.x shared static
3-3 field A.y shared static
4-4 constructor A.A constructs
5-5 method A.f abstract`},
		{Source: "record R(int a) implements I {\n  R {}\n}\nenum E {\n  X { void f() {} }\n}", Want: `
1-3 class R <I
1-1 field R.a shared
2-2 constructor R.R constructs
4-6 enum E
5-5 enum member E.X listed positional
5-5 class E.X.new E <E local shared
5-5 method E.X.new E.f local`},
	})
	langtest.Run(t, New(), langtest.Signatures, []langtest.Case{
		{Source: "class A {\n  @Override // why\n  @B(1)\n  public int f(int x) { return 1; }\n}", Want: "class A\npublic int f(int x)"},
	})
}

func TestRoles(t *testing.T) {
	const src = "import a.B;\nclass C { void d(E f) { G h = new I<>(); j.k(l::m, n -> o); p.q = 1; if (r instanceof S t) u(); } }"
	for role, want := range map[source.Role]string{
		source.Declares: "C d f h n t", source.Call: "I k u", source.Member: "B k m q", source.Imported: "a B", source.Sets: "q",
	} {
		langtest.Run(t, New(), langtest.Having(role), []langtest.Case{{Source: src, Want: want}})
	}
	langtest.Run(t, New(), langtest.Code, []langtest.Case{
		{Source: "class yes1 { char yes2 = '\"'; String s = \"\"\"\n no1 \" no2\"\"\"; /** no3 */ } // no4", Want: "yes1 yes2"},
	})
}

func TestOverloads(t *testing.T) {
	for _, c := range []struct {
		heir, base string
		want       lang.Likeness
	}{
		{"java.util.List<String> a, final int[] b", "List<?> x, int... y", lang.Alike},
		{"int a[]", "int[] a", lang.Alike},
		{"String a", "T a", lang.MaybeAlike},
		{"String[] a", "T a", lang.MaybeAlike},
		{"int a", "T a", lang.Unlike},
		{"String a", "T[] a", lang.Unlike},
		{"String a", "Object a", lang.Unlike},
		{"", "T a", lang.Unlike},
	} {
		outline := New().Parse("A.java", []byte("class A<T> { void f("+c.heir+") {} void f("+c.base+") {} }")).Outline
		if got := lang.CompareOverloads(New(), outline[1], outline[2]); got != c.want {
			t.Errorf("(%s) against (%s): got %d, want %d", c.heir, c.base, got, c.want)
		}
	}
}

func TestOnlyTheClassOfItsNameRenamesAFile(t *testing.T) {
	file := New().Parse("p/A.java", []byte("class A { class A2 {} A() {} }\nclass B {}"))
	var paths []string
	for _, d := range file.Outline {
		paths = append(paths, New().FileFor(lang.Symbol{Decl: d, Path: "p/A.java", File: file}, "N"))
	}
	if got := strings.Join(paths, " "); got != "p/N.java p/A.java p/A.java p/A.java" {
		t.Error(got)
	}
}

func TestImplicitUsers(t *testing.T) {
	langtest.Run(t, New(), langtest.ImplicitUsers(New(), "A.java"), []langtest.Case{{
		Source: "class A { @Override void quiet() {} @org.junit.Test void checks() {} @GetMapping void route() {} native void linked();\n" +
			"public boolean equals(Object o) {} boolean equals(A a) {} }\n@Getter class B { int key; }",
		Want: "A.checks A.route A.linked A.equals B B.key",
	}})
}

func TestAnyTextCanBeRead(t *testing.T) {
	pieces := strings.Fields(`class enum record interface new extends import package void int @ a A ' " { } ( ) < > [ ] ... . :: ; , = -> /* */ é`)
	langtest.ReadsAnything(t, New(), []string{"A.java"}, pieces)
}
