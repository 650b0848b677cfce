//go:build cgo

package python

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func TestImplicitUse(t *testing.T) {
	const code = `@app.route("/")
def index(): ...
@functools.cache
def cached(): ...
def test_it(): ...
@pytest.fixture(autouse=True)
def always(): ...
@pytest.fixture
def asked(): ...
class A:
    def __post_init__(self): ...
    @property
    def size(self): ...
    class Meta:
        ordering = 1`
	for path, want := range map[string]string{
		"app.py":      "index always A.__post_init__ A.Meta A.Meta.ordering",
		"test_app.py": "index test_it always A.__post_init__ A.Meta A.Meta.ordering",
	} {
		langtest.Run(t, New(), langtest.ImplicitUsers(New(), path), []langtest.Case{{Path: path, Source: code, Want: want}})
	}
}

func TestDerive(t *testing.T) {
	file := New().Parse("a.py", []byte("class Book(Model):\n    pages = 1\n"))
	class, field := file.Outline[0], file.Outline[1]
	for _, c := range []struct {
		decl *source.Decl
		word string
		role source.Role
		want bool
	}{
		{field, "pages__gt", source.ArgumentLabel, true},
		{field, "book__pages", 0, true},
		{field, "pages__gt", source.Declares, false},
		{field, "clean_pages", source.Declares, true},
		{field, "count_pages", source.Declares, false},
		{class, "visit_Book", source.Declares, true},
		{class, "_Book__secret", source.Member, true},
		{class, "BookShelf", source.Declares, false},
	} {
		if _, got := New().Derive(lang.Symbol{Decl: c.decl, File: file}, c.word, lang.Use{Role: c.role}); got != c.want {
			t.Errorf("%s from %s: got %v", c.word, c.decl.Name, got)
		}
	}
}

func TestLabelRoles(t *testing.T) {
	langtest.Run(t, New(), langtest.Having(source.Unnamed), []langtest.Case{
		{Path: "a.py", Source: "def f(a, b: int = 1, /, c=2, *d, e, **g: int): ...", Want: "a b d g"},
	})
	langtest.Run(t, New(), langtest.Having(source.Spreads), []langtest.Case{
		{Path: "a.py", Source: "a(**k); b(x=1); c.d(1, **k); e(*k)", Want: "a d"},
	})
}
