//go:build cgo

package python

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestOutline(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Path: "a.py", Source: `class Listing(Base[int], mixins.Paged, metaclass=Meta):
    template_name = "rows.html"
    SIZE: int = 20

    def __init__(self):
        self.rows = []
        self.SIZE = 1

    @app.route(
        "/")
    @abc.abstractmethod
    async def show(self):
        def inner():
            pass
        key = lambda row: row
        count = 0
        # a last remark

# about what follows
`, Want: `
1-16 class Listing <Base <Paged
2-2 field Listing.template_name
3-3 constant Listing.SIZE
5-7 method Listing.__init__ constructs
6-6 field Listing.rows
7-7 constant Listing.SIZE repeat
9-16 method Listing.show @app.route @abc.abstractmethod abstract
13-14 function Listing.show.inner local
15-15 variable Listing.show.key callable local`},
		{Path: "a.py", Source: `if fast:
    def parse(): ...
else:
    parse = None
a = b = 0
c, *d = e
for f in [g for g in h]: pass
type Pair[T] = tuple[T, T]
type(a).attribute = 1
`, Want: `
2-2 function parse
4-4 variable parse repeat
5-5 variable a shared
5-5 variable b shared
6-6 variable c shared
6-6 variable d shared
7-7 variable f shared
8-8 type Pair`},
		{Path: "a.py", Source: "class A:\n  def f(self):\n    global g\n    g = self.x = 1\n    self.x = lambda: 2", Want: "1-5 class A\n2-5 method A.f\n4-4 variable g shared\n4-4 field A.x shared\n5-5 field A.x callable repeat"},
		{Path: "pkg/__init__.py", Source: `from .a import b as c
from os import path
from x import y as y, z
__all__ = ["z"]
`, Want: `
1-1 re-export c
3-3 re-export y
3-3 re-export z
4-4 variable __all__`},
		{Path: "a.py", Source: `def café():
    return """
at the margin"""
def g(): pass`, Want: `1-3 function café
4-4 function g`},
		{Path: "a.py", Source: `class Options:
    def __new__(cls):
        made = super().__new__(cls)
        made.fresh = True
    def attach(this: "Options", cls):
        this.model = cls
        cls.meta = this
        def own():
            this.used = True
        def foreign(this):
            this.other = 1
    @staticmethod
    def reset(self):
        self.count = 0
`, Want: `
1-14 class Options
2-4 method Options.__new__ constructs
4-4 field Options.fresh
5-11 method Options.attach
6-6 field Options.model
8-9 function Options.attach.own local
9-9 field Options.used
10-11 function Options.attach.foreign local
12-14 method Options.reset @staticmethod`},
	})
}

func TestSignatures(t *testing.T) {
	langtest.Run(t, New(), langtest.Signatures, []langtest.Case{
		{Path: "a.py", Source: `@cached
def f(
    a: dict[str, int] = {"k": 1},  # why
) -> None:
    pass
X = f(  # note
)
`, Want: `def f(a: dict[str, int] = {"k": 1}) -> None
X = f(`},
	})
}

func TestCalls(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Call), []langtest.Case{
		{Path: "a.py", Source: `a(b.c(d), e.f)[g]
H[int]()
x = [*i()]
@j.k
@m(n)
def o(p=q()): f"{r()}"`, Want: `a c H i k m q r`},
	})
}

func TestBindings(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Declares), []langtest.Case{
		{Path: "a.py", Source: `class K:
  def a(b, c=d, *e: f, **g):
    h, (i, j.k) = b.l = m(n=o)
    p += 1
    with q as r: (s := t)`, Want: `K a b c e g h i l r s`},
	})
}

func TestImports(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Imported), []langtest.Case{
		{Path: "a.py", Source: `if a: from b.c import (d as e,
  f); g = h
raise i from j`, Want: `b c d e f`},
	})
}

func TestArgumentLabels(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.ArgumentLabel), []langtest.Case{
		{Path: "a.py", Source: `f(a=b, c == d)
def g(e=1): pass
match h:
    case P(i=j): pass`, Want: `a i`},
	})
}

func TestAliases(t *testing.T) {
	langtest.Run(t, New(), langtest.Aliases, []langtest.Case{
		{Path: "a.py", Source: `import a.b as c
from d import e as f
G = m.H[int]
i = j()`, Want: `b>c e>f H>G`},
	})
}

func TestText(t *testing.T) {
	langtest.Run(t, New(), langtest.Code, []langtest.Case{
		{Path: "a.py", Source: `yes1 # no1
"no2 # " + yes2
f"no3 {yes3!r:>{yes4}} {{no4}}" r'no5'
"""
no6 " """; yes5`, Want: `yes1 yes2 yes3 yes4 yes5`},
		{Path: "a.py", Source: "# caf\xe9 no1\nyes1 = \"\xe9 no2\"", Want: `yes1`},
	})
}

func TestDamage(t *testing.T) {
	langtest.Run(t, New(), langtest.Damage, []langtest.Case{
		{Path: "a.py", Source: `def f():
    a; b
    if c: d

x = 1`, Want: `sound`},
		{Path: "a.py", Source: "# caf\xe9\nx = 1", Want: `sound`},
		{Path: "a.py", Source: `def f(:
    pass`, Want: `damaged`},
		{Path: "a.py", Source: `def f():
x = 1`, Want: `damaged`},
		{Path: "a.py", Source: `def f():
    a
      b
`, Want: `damaged`},
		{Path: "a.py", Source: `  x = 1
`, Want: `damaged`},
		{Path: "a.py", Source: `x = "open
`, Want: `damaged`},
		{Path: "a.py", Source: `<<<<<<< HEAD
x = 1
=======
x = 2
>>>>>>> b
`, Want: `damaged`},
	})
}

func TestCanSee(t *testing.T) {
	method := &source.Decl{Kind: source.Method}
	field := &source.Decl{Kind: source.Field}
	local := &source.Decl{Kind: source.Variable, Rank: source.Local}
	for _, c := range []struct {
		decl *source.Decl
		use  lang.Use
		want bool
	}{
		{method, lang.Use{Path: "b.py", Role: source.Member}, true},
		{method, lang.Use{Path: "b.py"}, false},
		{method, lang.Use{Path: "a.py"}, true},
		{method, lang.Use{Path: "a.py", Role: source.ArgumentLabel}, false},
		{field, lang.Use{Path: "b.py", Role: source.ArgumentLabel}, true},
		{local, lang.Use{Path: "b.py"}, false},
		{local, lang.Use{Path: "b.py", Role: source.ArgumentLabel}, true},
	} {
		if got := New().CanSee(c.use, lang.Symbol{Decl: c.decl, Path: "a.py"}); got != c.want {
			t.Errorf("%s from %+v: got %v", c.decl.Kind, c.use, got)
		}
	}
}

func TestJoinedLines(t *testing.T) {
	langtest.Run(t, New(), langtest.Joined, []langtest.Case{
		{Path: "a.py", Source: "def f(a):\n    g(a)\n    (h)"},
		{Path: "a.py", Source: "from m import (\n    a,\n    b,\n)", Want: "from m import (a, b)"},
		{Path: "a.py", Source: "def f(\n    a: str = '#',  # why (\n    é=1,\n) -> None:\n    pass", Want: "def f(a: str = '#', é=1) -> None"},
		{Path: "a.py", Source: "f(\n    'a  ( b, )',\n    '''c\n d''',\n)", Want: `f('a  ( b, )', '''c\n d''')`},
		{Path: "a.py", Source: "x = f(\n    ')',\n    2,\n).y", Want: "x = f(')', 2)"},
		{Path: "a.py", Source: "f(\n    'éééééééééééééééééééééééééééééééééééééééé',\n)", Want: "f('ééééééééééééééééééééééééééééé…"},
	})
}
