//go:build cgo

package refs

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// marked parses a file, and returns the site after each "‸".
func marked(path, content string) []site {
	s := workspace.Draft(path, registry.For(path), []byte(strings.ReplaceAll(content, "‸", "")))
	var sites []site
	offset := 0
	for _, part := range strings.Split(content, "‸") {
		offset += len(part)
		sites = append(sites, attempt.SiteAt(s, offset))
	}
	return sites[:len(sites)-1]
}

// syntaxFacts answers from the tree alone, and takes views from a map.
type syntaxFacts map[string]servers.View

func (syntaxFacts) DeclAt(at site) *source.Decl {
	if d := at.Syntax().Outline.DeclAt(at.Offset); d != nil {
		return d
	}
	return &source.Decl{Name: at.Word(), Kind: source.Variable, Rank: source.Local}
}
func (f syntaxFacts) View(s *workspace.Source) servers.View { return f[s.Path] }
func (syntaxFacts) GapIfBroken(s *workspace.Source) bool    { return s.Syntax().Damaged() }

func symbolAt(at site) *symbol.Symbol {
	return &symbol.Symbol{Decl: syntaxFacts{}.DeclAt(at), Site: at, Sites: []site{at}}
}

func TestCannotMean(t *testing.T) {
	for _, c := range []struct {
		declPath, decl, usePath, use string
		want                         bool
	}{
		{"a.py", "def ‸run(): ...", "b.py", "‸run()", false},
		{"a.py", "def ‸run(): ...", "b.ts", "‸run()", true},
		{"a.py", "def ‸run(): ...", "b.py", "f(‸run=1)", true},
		{"a.py", "class A:\n  def ‸run(self): ...", "b.py", "‸run()", true},
		{"a.py", "class A:\n  def ‸run(self): ...", "b.py", "x.‸run()", false},
		{"a.ts", "function ‸run() {}", "b.ts", "$‸run()", true},
		{"p/a.go", "package p\nfunc ‸run() {}", "q/b.go", "package q\nvar _ = ‸run", true},
		{"p/a.go", "package p\nfunc ‸run() {}", "p/b.go", "package p\nvar _ = ‸run", false},
		{"p/a.go", "package p\nfunc f() { ‸run := 1 }", "p/b.go", "package p\nvar _ = ‸run", true},
	} {
		sym, use := symbolAt(marked(c.declPath, c.decl)[0]), marked(c.usePath, c.use)[0]
		if got := cannotMean(sym, use, "run"); got != c.want {
			t.Errorf("%q from %q: got %v", c.decl, c.use, got)
		}
	}
}

func TestResolved(t *testing.T) {
	sites := marked("a.py", "def ‸db(): ...\nclass A:\n  def ‸db(): ...\nclass P:\n  def ‸db(): ...\nx.‸db; ‸db\ndef f():\n  ‸db = 1")
	own, relative, protocol, dotted, bare, local := sites[0], sites[1], sites[2], sites[3], sites[4], sites[5]
	r := rules{facts: syntaxFacts{}, symbol: symbolAt(own), relatedDecls: map[site]bool{relative: true}, reconsider: doubts(protocol)}
	for name, c := range map[string]struct {
		at      site
		targets []site
		want    format.Verdict
	}{
		"the symbol":              {bare, []site{own}, format.Reference},
		"the symbol among others": {dotted, []site{relative, own}, format.Reference},
		"an override":             {dotted, []site{local, relative}, format.Related},
		"no proof":                {dotted, []site{protocol}, format.Possible},
		"no proof for one of two": {dotted, []site{local, protocol}, format.Possible},
		"another local":           {bare, []site{local}, format.Other},
	} {
		if got := r.resolved(c.at, c.targets); got.Verdict != c.want {
			t.Errorf("%s: got %s, want %s", name, got.Verdict, c.want)
		}
	}
}

// doubts takes every target for proof, except one.
func doubts(doubted site) func(at, target site) (Classification, bool) {
	return func(_, target site) (Classification, bool) {
		return Classification{Verdict: format.Possible}, target == doubted
	}
}

func TestUnresolved(t *testing.T) {
	r := rules{symbol: symbolAt(marked("lib.py", "def ‸run(): ...")[0]), facts: syntaxFacts{"win.go": {Variant: servers.Variant{GOOS: "windows"}}}}
	r.reconsider, r.moduleIsValue = doubts(site{}), func() bool { return false }
	for _, c := range []struct {
		path, content string
		want          format.Verdict
		reason        string
	}{
		{"a.py", "import lib\nx.‸run()", format.Possible, whyUnresolved},
		{"a.py", "import os\nx.‸run()", format.Other, ""},
		{"a.py", "x.‸run(", format.Possible, whyBroken},
		{"a.ts", "f({ ‸run: 1 })", format.Other, ""},
		{"a.ts", "const { ‸run } = x", format.Possible, whyUnresolved},
		{"a.ts", "‸delete x.y", format.Other, ""},
		{"a.ts", "import './lib'\nx.‸delete()", format.Possible, whyUnresolved},
		{"a.go", "package p\ntype T struct{ ‸Run }", format.Possible, whyUnresolved},
		{"win.go", "package p\nvar _ = ‸Run", format.Possible, "not resolved, outside the default build GOOS=windows"},
	} {
		if got := r.unresolved(marked(c.path, c.content)[0]); got.Verdict != c.want || got.Reason != c.reason {
			t.Errorf("%q: got %s, %q", c.content, got.Verdict, got.Reason)
		}
	}
}
