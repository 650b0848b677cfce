//go:build cgo

package typescript

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestWriteRoles(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Sets), []langtest.Case{
		{Path: "a.tsx", Source: "a = b; r.c ??= d; --e; r.f!++; (r.g as any) = 1; delete r?.h; typeof i", Want: "a c e f g h"},
		{Path: "a.tsx", Source: "[a, ...r.b] = c; ({ d, e: r.f, g = h, ...i } = j);", Want: "a b d f g i"},
		{Path: "a.tsx", Source: "for (a of b); for (r.c in d); for (const e of f); let g, h = 1;", Want: "a c e h"},
		{Path: "a.tsx", Source: "class C { a = 1; b; #c = 2; m() { this.#c = 3 } }", Want: "a c c"},
	})
	langtest.Run(t, New(), langtest.Having(source.SetsPart), []langtest.Case{
		{Path: "a.tsx", Source: "a.b[i].c = 1; delete d[e]; f!.g++; h().j = 1", Want: "a b d f"},
	})
	langtest.Run(t, New(), langtest.Having(source.SetsField), []langtest.Case{
		{Path: "a.tsx", Source: "f({ a: b, c, d() {}, [e]: 1 }, <T g={h} />); const { i: j } = k", Want: "a c d g"},
	})
}
