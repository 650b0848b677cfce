package rust

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestOutline(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Source: "/// Docs.\n#[derive(Clone)]\npub struct P<T> {\n  pub x: T,\n}\nenum E { A { y: u8 } }", Want: `
2-5 struct P @derive
4-4 field P.x listed
6-6 enum E
6-6 enum member E.A listed
6-6 field E.A.y listed`},
		{Source: "trait S: Clone + a::B<u8> {\n  type T;\n  fn f(&self);\n  fn g() {}\n}\nimpl<T> a::S for &b::P<T> {\n  fn f(&self) { fn inner() {} }\n}", Want: `
1-5 interface S <Clone <B
2-2 type S.T abstract
3-3 method S.f abstract
4-4 method S.g
6-8 impl P <S
7-7 method P.f
7-7 function P.f.inner local`},
		{Source: "mod a;\nmod b { pub fn r#type() {} }\nmacro_rules! m { () => { fn hidden() {} } }", Want: `
1-1 module a
2-2 namespace b
2-2 function b.type
3-3 macro m callable`},
		{Source: "cfg_if! {\n  if #[cfg(unix)] { fn a() {} } else { fn b() {} }\n}\nwrap! { struct C; }\ntable! { odd => fn }", Want: `
2-2 function a
2-2 function b
4-4 struct C`},
		{Source: "unsafe extern \"C\" {\n  pub safe fn sqrt(n: f64) -> f64;\n}", Want: "2-2 function sqrt"},
	})
}

func TestText(t *testing.T) {
	langtest.Run(t, New(), langtest.Code, []langtest.Case{
		{Source: "fn f<'a>(yes1: &'a T) { ('\"', yes2, r#\"no1 \" no2\"#, \"no3\nno4\", m!(yes3, \"{no5}\")) } /* /* no6 */ no7 */", Want: "yes1 yes2 yes3"},
	})
}

func TestRoles(t *testing.T) {
	const body = "fn f(p: P) { let Q { a, b: c, ref d } = P { e, g: h }; p.i(j::k(), &mut l); m.n = 1; o!(R { s, t: u }, v.w(), x(y)); }"
	for role, want := range map[source.Role]string{
		source.Declares: "f p a c d", source.Shorthand: "a d e s", source.Key: "b g t", source.KeyedValue: "c h",
		source.Call: "P i k o w x", source.Member: "i k n w", source.Sets: "n", source.SetsPart: "m", source.AddressTaken: "l",
	} {
		langtest.Run(t, New(), langtest.Having(role), []langtest.Case{{Source: body, Want: want}})
	}
	langtest.Run(t, New(), langtest.Having(source.Call), []langtest.Case{{Source: "fn f() { m!(a::<B<C>>(), D::<E>::g(), h::<I>); }", Want: "m a g"}})
	langtest.Run(t, New(), langtest.Aliases, []langtest.Case{{Source: "use a::{b::c as d, e as _};\ntype F = g::H<u8>;", Want: "c>d H>F"}})
}

func TestHoles(t *testing.T) {
	holes := func(file *source.File, src []byte) string {
		var names []string
		for _, quoted := range file.QuotedNames {
			names = append(names, quoted.In(src))
		}
		return strings.Join(names, " ")
	}
	langtest.Run(t, New(), holes, []langtest.Case{
		{Source: `fn f() { g("{no}"); m!("{a} {{no}} {b:?} {:>c$.d$} {no no}"); }`, Want: "a b c d"},
	})
}

func TestRegions(t *testing.T) {
	const src = "/// no1\n/// ```\n/// yes1();\n/// ```\n/// ```text\n/// no2\n/// ```\n#[cfg(unix)]\n#[inline]\nfn yes2() {}\nfn no3() {}\nmacro_rules! no4 { () => { yes3 } }"
	for kind, want := range map[source.RegionKind]string{source.Example: "yes1", source.Conditional: "yes2", source.MacroBody: "yes3"} {
		langtest.Run(t, New(), langtest.Inside(kind), []langtest.Case{{Source: src, Want: want}})
	}
}

func TestExamplesInBlockComments(t *testing.T) {
	langtest.Run(t, New(), langtest.Inside(source.Example), []langtest.Case{
		{Source: "/**\r\n * no1\r\n * ```\r\n * yes1();\r\n * ```\r\n */\r\nfn no2() {}", Want: "yes1"},
		{Source: "/*!\n```no_run\nyes1();\n```\n*/\n/*\n```\nno1\n```\n*/", Want: "yes1"},
	})
}

func TestImplicitUsers(t *testing.T) {
	langtest.Run(t, New(), langtest.ImplicitUsers(New(), "a.rs"), []langtest.Case{{
		Source: "fn main() {}\n#[inline] fn quiet() {}\n#[get(\"/\")] fn route() {}\n#[unsafe(no_mangle)] fn linked() {}\n" +
			"#[derive(serde::Serialize)] struct A { key: u8 }\n#[derive(Clone)] struct B { plain: u8 }",
		Want: "main route linked A.key",
	}})
}

func TestAnyTextCanBeRead(t *testing.T) {
	pieces := strings.Fields(`fn impl for struct enum trait mod use as type m! macro_rules! #[ #![ cfg ] a A r# ' " { } ( ) < > :: : ; , => $ /// /* */ é`)
	langtest.ReadsAnything(t, New(), []string{"a.rs"}, pieces)
}
