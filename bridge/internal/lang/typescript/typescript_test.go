//go:build cgo

package typescript

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestOutline(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Path: "a.ts", Source: `@Component({ selector: "a" })
export abstract class A<T extends { id: 1 }> extends mix(m.B<C>) implements I {
  @Input() name = "";
  static #count = 0;
  constructor(private store: Store) {}
  @Get("/")
  // why
  show(): void {}
  abstract get size(): number;
  onClick = () => {};
}
export interface I extends J<K> { a?: () => void, m(): void }
enum E { Low, High, Top = 9 }
`, Want: `
1-11 class A <B <I @Component abstract
2-2 field A.id incidental
3-3 property A.name @Input
4-4 property A.count static
5-5 constructor A.constructor constructs
5-5 property A.store listed
6-8 method A.show @Get
9-9 property A.size abstract callable
10-10 property A.onClick callable
12-12 interface I <J
12-12 property I.a optional
12-12 method I.m abstract
13-13 enum E
13-13 enum member E.Low listed positional
13-13 enum member E.High listed
13-13 enum member E.Top listed`},
		{Path: "a.ts", Source: `export function factory() {
  const inner = () => {}
  const plain = 1
  return { run() {}, size: 1 }
}
export const api = {
  get: async () => 1,
  limit: 2,
} satisfies Api
const a = 1,
  { b, c: d } = e
export default function () {}
`, Want: `
1-5 function factory
2-2 variable factory.inner callable local
4-4 method factory.run listed local
6-9 variable api
7-7 method api.get listed
8-8 property api.limit incidental listed
10-10 variable a shared
11-11 variable b incidental shared
11-11 variable d shared
12-12 function default`},
		{Path: "a.js", Source: `exports.f = function () {}
module.exports.g = 1
View.prototype.render = function render() {}
res.send = () => {}
res.status = 200
const lib = require("lib")
class K { constructor() { this.x = 1; this.x = 2 } }
`, Want: `
1-1 function f
2-2 variable g
3-3 method View.render
4-4 method res.send
7-7 class K
7-7 constructor K.constructor constructs
7-7 property K.x
7-7 property K.x repeat`},
		{Path: "a.ts", Source: `describe("sums", () => {
  it.each([1])('adds up', () => {})
  log("not a test", () => {})
})
`, Want: `
1-4 test "sums" local
2-2 test 'adds up' local`},
		{Path: "a.ts", Source: `import { a } from "a"
const own = 1
export { a, own, own as b }
export * from "c"
export * as d from "d"
export type * from "e"
`, Want: `
2-2 variable own
3-3 re-export a
3-3 re-export b
4-4 re-export *
5-5 re-export d
6-6 re-export *`},
		{Path: "a.js", Source: `Object.defineProperties(Reply.prototype, {
  sent: {
    get () { return true }
  },
  code: { value: 1 }
})`, Want: `2-4 property Reply.sent listed
3-3 method Reply.sent.get listed
5-5 property Reply.code listed
5-5 property Reply.code.value incidental listed`},
		{Path: "a.js", Source: `function type(abstract, declare = 1) {
  interface.on("line", (namespace) => abstract < declare)
}
class A { static get module() { return <b>{a}</b> } }`, Want: `1-3 function type
4-4 class A
4-4 property A.module callable static`},
		{Path: "a.ts", Source: `export interface Box<in T, out U = 1> extends A<T> {
  get(): U
}`, Want: `1-3 interface Box <A
2-2 method Box.get abstract`},
		{Path: "a.ts", Source: `interface Attributes {
  id?: string
  /** About the next member. */
  inert?: boolean
  in?: string
}`, Want: `
1-6 interface Attributes
2-2 property Attributes.id optional
4-4 property Attributes.inert optional
5-5 property Attributes.in optional`},
		{Path: "a.ts", Source: `const formats = {
  "text/plain": () => {
  },
  [key]: function () {},
  "text/html": 1,
}`, Want: `
1-6 variable formats
2-3 method formats."text/plain" listed
4-4 method formats.[key] listed`},
	})
}

func TestCalls(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Call), []langtest.Case{
		{Path: "a.tsx", Source: "a<() => void>(); b<{ c: 1 }>(); await d<E>(); f?.g!(); new h.I; j`k`; l < m; (n)(); <O p={q} />", Want: `a b d g I j n O`},
		{Path: "a.js", Source: `1<<a; b(/c()/); class D extends E { constructor() { super() } }`, Want: `b super`},
	})
}

func TestImports(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Imported), []langtest.Case{
		{Path: "a.ts", Source: `import a, { b as c } from "m"; export { d }; const { e, f: g } = require("m"), h = i; export const j = k`, Want: `a b c d e f g`},
	})
}

func TestShorthands(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Shorthand), []langtest.Case{
		{Path: "a.tsx", Source: `import { a } from "m"; const { b, c = 1, d: e } = { f, g: h }; { i }; <J k={l} />`, Want: `b c f`},
	})
}

func TestDefaultExports(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.DefaultExport), []langtest.Case{
		{Path: "a.ts", Source: `export default class A {}; export default b; export { c as default, d }; module.exports = e; export = f`, Want: `A b c e f`},
	})
}

func TestAliases(t *testing.T) {
	langtest.Run(t, New(), langtest.Aliases, []langtest.Case{
		{Path: "a.ts", Source: `import a, { b as c } from "m"; const D = e.F; type G = H<I>; const j = k()`, Want: `>a b>c F>D H>G`},
	})
}

func TestText(t *testing.T) {
	langtest.Run(t, New(), langtest.Code, []langtest.Case{
		{Path: "a.tsx", Source: "yes1 /* no1 */ / yes2 / 2; /no2'/; `no3 ${yes3 + `no4`} no5`; <p a=\"no6\">don't no7 {yes4}</p> // no8", Want: `yes1 yes2 yes3 yes4`},
	})
}

func TestDamage(t *testing.T) {
	langtest.Run(t, New(), langtest.Damage, []langtest.Case{
		{Path: "a.ts", Source: `const a = <T>b; let c: A<B<C>>= d`, Want: `sound`},
		{Path: "a.js", Source: `function f(a: number): void {}`, Want: `sound`},
		{Path: "a.ts", Source: `function f() {`, Want: `damaged`},
		{Path: "a.ts", Source: `const o = { a() {} b() {} }`, Want: `damaged`},
		{Path: "a.ts", Source: "const s = `open", Want: `damaged`},
		{Path: "a.ts", Source: `type A = import("m").B[]`, Want: `sound`},
		{Path: "a.ts", Source: `interface A {
  <T>(a: T): B
  <T>(a: T, b: T): B
}`, Want: `sound`},
		{Path: "a.tsx", Source: `<a href="?a=1&b=2" />`, Want: `sound`},
	})
}

func TestCheckName(t *testing.T) {
	function, method := &source.Decl{Kind: source.Function}, &source.Decl{Kind: source.Method}
	for _, c := range []struct {
		name  string
		decl  *source.Decl
		roles source.Role
		valid bool
	}{
		{"$état_1", function, 0, true},
		{"1st", function, 0, false},
		{"a-b", function, 0, false},
		{"delete", function, 0, false},
		{"delete", method, 0, true},
		{"button", function, source.Element, false},
	} {
		if err := New().CheckName(c.name, c.decl, c.roles); (err == nil) != c.valid {
			t.Errorf("%s for a %s: %v", c.name, c.decl.Kind, err)
		}
	}
}

func TestJoinedLines(t *testing.T) {
	langtest.Run(t, New(), langtest.Joined, []langtest.Case{
		{Path: "a.ts", Source: "function f<T>(\n  a: T,\n): T {\n  return a\n}", Want: "function f<T>(a: T): T"},
		{Path: "a.ts", Source: "const x = f<T>({\n  a: 1 // why\n});", Want: "const x = f<T>({ a: 1 })"},
		{Path: "a.ts", Source: "it('works', () => {\n  done()\n})"},
	})
}
