package golang

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestOutline(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Path: "a.go", Source: `package p

type (
	Reader interface {
		io.Closer
		Read()
	}
	List[T any] struct {
		*Base
		a, b T
	}
)

// banner is shown.
//
//go:embed b.txt
var banner string

const (
	A = iota
	B
	C = 7
)

func (l *List[T]) Push() {
	n := 1
	grow := func() {}
	_ = l.(interface{ Drain() })
}
`, Want: `
1-1 package p local
4-7 interface Reader <Closer listed
6-6 method Reader.Read abstract
8-11 struct List <Base listed
9-9 field List.Base incidental
10-10 field List.a shared
10-10 field List.b shared
16-17 variable banner
20-20 constant A listed positional
21-21 constant B listed
22-22 constant C listed
25-29 method List.Push
27-27 variable List.Push.grow callable local
28-28 method List.Push.Drain abstract local`},
		{Path: "a.go", Source: `package p

func First() {
	if x {
}

func Second() {}
`, Want: `1-1 package p local
3-5 function First
7-7 function Second`},
		{Path: "a.go", Source: ``, Want: ``},
		{Path: "a.go", Source: `package p

//go:generate stringer
//go:fix inline
func Old() {
	open, n, shut := func() {}, 1, func() {
	}
}
`, Want: `
1-1 package p local
4-8 function Old
6-7 variable Old.open callable local shared
6-7 variable Old.shut callable local shared`},
	})
}

func TestCalls(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Call), []langtest.Case{
		{Path: "a.go", Source: `package p
func f() { a[struct{}](); b.c[K, V](d); (e)(); _ = g[h]; go i() }`, Want: `a c e i`},
	})
}

func TestWrites(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Write), []langtest.Case{
		{Path: "a.go", Source: `package p
func f() { a.b = c; d++; e := g; for h := range i {} }`, Want: `b d e h`},
	})
}

func TestText(t *testing.T) {
	langtest.Run(t, New(), langtest.Code, []langtest.Case{
		{Path: "a.go", Source: "package p // no1\nvar yes1 = `no2\n\"` + yes2 /* no3\n */ + \"no4\" + yes3", Want: `yes1 yes2 yes3`},
	})
}

func TestDamage(t *testing.T) {
	langtest.Run(t, New(), langtest.Damage, []langtest.Case{
		{Path: "a.go", Source: `package p
func f() {}`, Want: `sound`},
		{Path: "a.go", Source: `func f() {}`, Want: `damaged`},
		{Path: "a.go", Source: `package p
func f() {
func g() {}`, Want: `damaged`},
		{Path: "a.go", Source: "package p\nvar s = `open\nfunc g() {}", Want: `damaged`},
		{Path: "a.go", Source: `package p
var a = 1
import "x"`, Want: `damaged`},
	})
}

func TestJoinedLines(t *testing.T) {
	langtest.Run(t, New(), langtest.Joined, []langtest.Case{
		{Path: "a.go", Source: "package p\nfunc F(\n\ta int, // why\n\tb string,\n) error {\n\treturn nil\n}", Want: "func F(a int, b string) error"},
		{Path: "a.go", Source: "package p\nvar x = f(1,\n\t2)", Want: "var x = f(1, 2)"},
		{Path: "a.go", Source: "package p\nvar x = run(func() error {\n\treturn nil\n})"},
	})
}
