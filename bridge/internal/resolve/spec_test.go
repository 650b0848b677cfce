package resolve

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

func TestParseSpec(t *testing.T) {
	for text, want := range map[string]Spec{
		"Close":                    {Name: "Close"},
		"Server::Close()":          {Name: "Close", Qualifiers: []string{"Server"}},
		"func (s *List[T]) Push(v": {Name: "Push", Qualifiers: []string{"List"}},
		"View.prototype.render":    {Name: "render", Qualifiers: []string{"View"}},
		"example.com/m/store.Open": {Name: "Open", Qualifiers: []string{"store"}},
		"src/a.py:Store.size":      {Name: "size", Qualifiers: []string{"Store"}, Place: Place{Path: "src/a.py"}},
		"src/a.py:42:7":            {Place: Place{Path: "src/a.py", Line: 42, Column: 7}},
	} {
		got, err := ParseSpec(text)
		if err != nil || got.Name != want.Name || got.Place != want.Place || strings.Join(got.Qualifiers, ".") != strings.Join(want.Qualifiers, ".") {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"()", "two words", strings.Repeat("a", maxSymbolLength+1)} {
		if _, err := ParseSpec(text); err == nil {
			t.Errorf("%.20s was accepted", text)
		}
	}
}

func TestSplitSpecs(t *testing.T) {
	for text, want := range map[string][]string{
		"a, b c":      {"a", "b", "c"},
		"def f(a, b)": {"def f(a, b)"},
		"a.py:3, b":   {"a.py:3", "b"},
	} {
		if got := SplitSpecs(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		path, owner, qualifiers string
		want                    fit
	}{
		{"app/store.py", "Store", "app.store.Store", exactFit},
		{"app/store.py", "Store", "app.Store", looseFit},
		{"app/store.py", "Store", "store", noFit},
		{"app/store.py", "", "app", looseFit},
		{"app/__init__.py", "", "app", exactFit},
		{"lib/index.d.ts", "", "lib", exactFit},
		{"net/http/v2/a.go", "", "p", exactFit},
		{"net/http/v2/a.go", "", "net", noFit},
	} {
		s := workspace.Draft(c.path, registry.For(c.path), []byte("package p"))
		d := symbol.Declared{Site: attempt.SiteAt(s, 0), Decl: &source.Decl{Owner: c.owner}}
		if got := fitOf(strings.Split(c.qualifiers, "."), d); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
