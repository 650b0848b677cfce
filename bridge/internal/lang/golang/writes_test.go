package golang

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestWriteRoles(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Sets), []langtest.Case{
		{Path: "a.go", Source: "package p\nfunc f() {\na, r.b = c, d\ne += 1\n(g)--\nh := i\n}", Want: "a b e g h"},
		{Path: "a.go", Source: "package p\nfunc f() {\nfor a, r.b = range c {}\nselect { case d = <-e: }\n}", Want: "a b d"},
		{Path: "a.go", Source: "package p\nfunc f() {\nvar a, b = 1, 2\nvar c int\nd[e] = 1\n*g = 2\n}", Want: "a b"},
	})
	langtest.Run(t, New(), langtest.Having(source.LeadsToCall), []langtest.Case{
		{Path: "a.go", Source: "package p\nfunc f() { a.b[i].c.m(d.e); g().m() }", Want: "a b c"},
	})
	langtest.Run(t, New(), langtest.Having(source.SetsPart), []langtest.Case{
		{Path: "a.go", Source: "package p\nfunc f() {\na.b[i].c = 1\n*p = 2\ndelete(m, k)\ncopy(s[n:], from)\n}", Want: "a b p m s"},
	})
	langtest.Run(t, New(), langtest.Having(source.SetsField), []langtest.Case{
		{Path: "a.go", Source: "package p\nfunc f() {\n_ = T{a: b, c.d: 1}\n}", Want: "a"},
	})
	langtest.Run(t, New(), langtest.Having(source.AddressTaken), []langtest.Case{
		{Path: "a.go", Source: "package p\nfunc f() {\nuse(&a.b, &c[i], &T{}, d&e)\n}", Want: "a b c"},
	})
}
