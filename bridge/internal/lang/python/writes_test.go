//go:build cgo

package python

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestWriteRoles(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Sets), []langtest.Case{
		{Path: "a.py", Source: "a = b = c\nr.d += e\nf: int\ng: int = 1", Want: "a b d g"},
		{Path: "a.py", Source: "a, (r.b, *c), [d] = e\n(f := g)", Want: "a b c d f"},
		{Path: "a.py", Source: "del a, (r.b, c)\ndel d[e]", Want: "a b c"},
		{Path: "a.py", Source: "for a, r.b in c: pass\n[d for e in f]", Want: "a b e"},
		{Path: "a.py", Source: "with a as r.b, c as (d, *e): pass\ntry: pass\nexcept E as f: pass", Want: "b d e f"},
	})
	langtest.Run(t, New(), langtest.Having(source.SetsPart), []langtest.Case{
		{Path: "a.py", Source: "a.b[i].c = 1\ndel d[e]\nf[g] += 1\nh().j = 1", Want: "a b d f"},
	})
	langtest.Run(t, New(), langtest.Having(source.SetsField), []langtest.Case{
		{Path: "a.py", Source: "T(a=b)\nmatch c:\n    case T(d=1): pass", Want: "a"},
	})
}
