package cfamily

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestOutline(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Path: "a.c", Source: "typedef struct s {\n  int (*new)(void);\n} t;\ntypedef enum { A, B } e;\nstatic int *f(int a), x[2];\n#define M(a) \\\n  a", Want: `
1-3 type t
1-3 struct s
2-2 field s.new
4-4 enum e
4-4 enum member e.A listed positional
4-4 enum member e.B listed positional
5-5 function f shared
5-5 variable x shared
6-7 macro M callable`},
		{Path: "a.cc", Source: "namespace a::b {\ntemplate <class T>\nclass C : public d::E<T> {\n  C();\n  ~C();\n  virtual int f() = 0;\n  friend void g();\n};\n}\nint a::b::C::f() { return 1; }", Want: `
1-9 namespace a shared
1-9 namespace a.b shared
2-8 class a.b.C <E @template
4-4 constructor a.b.C.C constructs
5-5 destructor a.b.C.C callable
6-6 method a.b.C.f abstract
7-7 function a.b.g
10-10 method a.b.C.f`},
		{Path: "a.cc", Source: "TEST(Suite, Name) {\n  int local = 1;\n}\nREGISTER(thing);", Want: "1-3 test TEST(Suite, Name)"},
	})
}

func TestMacrosAroundDeclarations(t *testing.T) {
	cases := []langtest.Case{
		{Source: "API int CALL f(void) NOTHROW;", Want: "API int CALL f(void) NOTHROW;"},
		{Source: "PUBLIC(char *) f(const int a);", Want: "PUBLIC(char *) f(const int a);"},
		{Source: "static hot int f(void) { return 0; }", Want: "static hot int f(void)"},
		{Source: "BOOL\nf(void)\n{\n}", Want: "BOOL f(void)"},
		{Source: "BEGIN_NAMESPACE\nclass API A final {\n  Q_OBJECT\n public:\n  INLINE A() : n(1) {}\n  int n GUARDED_BY(m);\n};\nEND_NAMESPACE",
			Want: "class API A final\nINLINE A()\nint n GUARDED_BY(m);"},
		{Source: "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f();\n#ifdef __cplusplus\n}\n#endif", Want: "int f();"},
		{Source: "#if A\nint f(int a) {\n#else\nint f(long a) {\n#endif\n  return a;\n}\n#if 0\nit's prose\n#endif", Want: "int f(int a)"},
	}
	for i := range cases {
		cases[i].Path = "a.h"
		langtest.Run(t, New(), langtest.Damage, []langtest.Case{{Path: "a.h", Source: cases[i].Source, Want: "sound"}})
	}
	langtest.Run(t, New(), langtest.Signatures, cases)
	langtest.Run(t, New(), langtest.Damage, []langtest.Case{
		{Path: "a.c", Source: "int f(void) { return 1;", Want: "damaged"},
		{Path: "a.c", Source: "#if A\nint x;", Want: "damaged"},
	})
}

func TestADeclarationThatABranchCutsCannotBeEdited(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Path: "a.c", Source: "#if A\nint f(int a) {\n#else\nint f(long a) {\n#endif\n}\nint g() {\n#if A\n#endif\n}", Want: "2-6 function f shared\n7-10 function g"},
	})
}

func TestText(t *testing.T) {
	langtest.Run(t, New(), langtest.Code, []langtest.Case{
		{Path: "a.cc", Source: "#include <no1/no2.h>\n#error don't no3\n#define yes1 yes2 /* no4 */ \\\n yes3\nauto yes4 = 1'000 + u8'\"' + yes5 + R\"x(no5 )\" no6)x\"; // no7 \\\nno8", Want: "yes1 yes2 yes3 yes4 yes5"},
	})
}

func TestRolesAndRegions(t *testing.T) {
	const src = "#define A(b) b + c(1)\nvoid d(int e) { F g{1}; h.i = j->k(&l); m::n<int>(); }"
	for role, want := range map[source.Role]string{
		source.Declares: "A b b d e g", source.Call: "c F k n", source.Member: "i k n", source.Sets: "i", source.AddressTaken: "l",
	} {
		langtest.Run(t, New(), langtest.Having(role), []langtest.Case{{Path: "a.cc", Source: src, Want: want}})
	}
	const header = "#ifndef no1\n#define no1\nint no2;\n#if yes1\nint yes2;\n#endif\n#endif"
	langtest.Run(t, New(), langtest.Inside(source.Conditional), []langtest.Case{{Path: "a.h", Source: header, Want: "yes1 yes2"}})
}

func TestOverloads(t *testing.T) {
	for _, c := range []struct {
		one, other string
		want       lang.Likeness
	}{
		{"(const std::string &a, int b = 1)", "(string const&, const int other)", lang.Alike},
		{"(void)", "()", lang.Alike},
		{"(char a[], int *const b)", "(char *a, int *b)", lang.Alike},
		{"(Factor a)", "(int a)", lang.MaybeAlike},
		{"(int a)", "(double a)", lang.Unlike},
		{"(A &a)", "(const A &a)", lang.Unlike},
		{"()", "() const", lang.Unlike},
		{"(A a)", "(A a, A b)", lang.Unlike},
	} {
		outline := New().Parse("a.cc", []byte("struct S { void f"+c.one+"; void f"+c.other+"; };")).Outline
		if got := lang.CompareOverloads(New(), outline[1], outline[2]); got != c.want {
			t.Errorf("%s against %s: got %d, want %d", c.one, c.other, got, c.want)
		}
	}
}

func TestAnyTextCanBeRead(t *testing.T) {
	pieces := strings.Fields(`# #if #else #endif #define #include API X_Y f a:: ( ) { } ; , < > = * ~ ' " R" /* */ // \ typedef struct class enum
		namespace operator template friend using int é 0 :`)
	langtest.ReadsAnything(t, New(), []string{"a.c", "a.h"}, pieces)
}
