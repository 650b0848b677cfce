package query

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// symbol is one meaning of a name.
type symbol struct {
	*decl
	// site is the declaration that stands for it.
	site site
	// sites are all its declarations, in order: overloads, stubs, variants for
	// other platforms, and in Python every assignment.
	sites []site
	// use is a place in the workspace that was resolved to it, if any.
	use site
	// asked is the name in the question, which may be an alias.
	asked string
}

func (s *symbol) language() string { return language(s.site.Source) }

func (s *symbol) isAmong(sites []site) bool {
	return slices.ContainsFunc(sites, func(at site) bool { return slices.Contains(s.sites, at) })
}

// anyAmong reports whether one of the symbols is declared at one of the sites.
func anyAmong(symbols []*symbol, sites ...site) bool {
	return slices.ContainsFunc(symbols, func(s *symbol) bool { return s.isAmong(sites) })
}

func (s *symbol) describe() format.Symbol {
	return format.Symbol{
		Name: s.qualified(), Kind: s.kind, Path: s.site.Path,
		Line: s.site.OffsetLine(s.site.at), Column: s.site.OffsetColumn(s.site.at),
	}
}

// declares tells a declaration from a Python variable's later assignments.
func (s *symbol) declares(at site) bool {
	i := slices.Index(s.sites, at)
	return i >= 0 && (s.language() != python || i == 0 || at.before() == "def" || at.before() == "class" || s.sites[i-1].Source != at.Source)
}

// namespace names the files across which equal qualified names are one symbol.
func namespace(s *workspace.Source) string {
	switch language(s) {
	case golang:
		return path.Dir(s.Path) + "\x00" + goPackage(s)
	case python:
		return strings.TrimSuffix(s.Path, "i") // a stub and its module
	}
	return s.Path
}

func (q *Query) identity(s *workspace.Source, d *decl) string {
	id := namespace(s) + "\x00" + d.qualified()
	if language(s) == golang && (d.name == "init" || d.name == "_" || q.view(s).Loose && goPackage(s) == "main") {
		id += "\x00" + s.Path
	}
	if language(s) == typescript && d.isMember() && lex.Words(s.Lex().Mask[min(d.start, d.at):d.at], "static") != nil {
		id += "\x00static"
	}
	if d.rank != rankNamed || language(s) == rust {
		id += fmt.Sprint("\x00", s.Path, d.at)
	}
	return id
}

// symbolAt gathers every declaration of the symbol that is declared at a site.
func (q *Query) symbolAt(at site) *symbol {
	sym := &symbol{decl: q.declAt(at), site: at, sites: []site{at}}
	sym.asked = sym.name
	if sym.kind == "module" && at.word() != sym.name {
		return sym
	}
	id := q.identity(at.Source, sym.decl)
	files := []*workspace.Source{at.Source}
	if sym.rank == rankNamed && !at.Outside {
		for _, m := range q.matches(sym.name) {
			if m.Source != at.Source && path.Dir(m.Path) == path.Dir(at.Path) && language(m.Source) == sym.language() &&
				namespace(m.Source) == namespace(at.Source) && mayDeclare(m) {
				files = append(files, m.Source)
			}
		}
	}
	for _, s := range files {
		for _, d := range q.outline(s) {
			if d.name == sym.name && d.kind != "impl" && q.identity(s, d) == id {
				sym.sites = append(sym.sites, site{s, d.at})
			}
		}
	}
	sym.sites = append(sym.sites, q.furtherDeclarations(sym, id)...)
	slices.SortFunc(sym.sites, compareSites)
	sym.sites = slices.Compact(sym.sites)

	// Whichever declaration was reached first, the same one stands for the symbol.
	i := slices.IndexFunc(sym.sites, func(s site) bool { return q.view(s.Source).Variant.String() == "" && !q.view(s.Source).Unbuildable })
	if first := sym.sites[max(i, 0)]; first != at {
		sym.site, sym.decl = first, q.declAt(first)
	}
	return sym
}

// furtherDeclarations asks the server for those that outlines do not join up.
func (q *Query) furtherDeclarations(sym *symbol, id string) []site {
	if sym.language() == golang || q.isSoleDeclaration(sym) {
		return nil
	}
	found := q.definition(sym.site)
	if sym.language() == clang {
		declared, _ := q.ask(q.ctx, "declaration", declarationRequest, sym.site)
		// For a virtual method clangd also gives its overrides.
		return slices.DeleteFunc(append(found, declared...), func(s site) bool { return q.declAt(s).qualified() != sym.qualified() })
	}
	includesSelf := slices.Contains(found, sym.site)
	return slices.DeleteFunc(found, func(s site) bool {
		if s.word() != sym.name || s.Outside != sym.site.Outside && !sym.site.Outside {
			return true
		}
		return s != sym.site && (!includesSelf || sym.isMember() && !sym.site.Outside) && q.identity(s.Source, q.declAt(s)) != id
	})
}

// isSoleDeclaration spares the request where its answer is known.
func (q *Query) isSoleDeclaration(sym *symbol) bool {
	if sym.rank != rankNamed || sym.site.Outside {
		return false
	}
	if sym.language() == typescript {
		// Only these merge with declarations in other files.
		if sym.kind == "interface" || sym.kind == "namespace" {
			return !slices.ContainsFunc(q.declarationsIn(typescript, sym.name), func(d declared) bool { return d.Source != sym.site.Source })
		}
		return sym.kind != "field" && !strings.HasSuffix(sym.site.Path, "js")
	}
	return sym.language() == python && !slices.ContainsFunc(lex.Words(sym.site.Lex().Mask, sym.name), func(at int) bool {
		return at != sym.site.at && site{sym.site.Source, at}.mayDeclare()
	})
}

func mayDeclare(m workspace.Match) bool {
	return slices.ContainsFunc(m.Offsets, func(at int) bool {
		s := site{m.Source, at}
		return s.isCode() && s.mayDeclare()
	})
}

// declared is a declaration and the file that holds it.
type declared struct {
	site
	*decl
}

// declarations lists what the outlines of some files declare under a name.
func (q *Query) declarations(matches []workspace.Match, name string) []declared {
	found := make([][]declared, len(matches))
	each(matches, func(i int, m workspace.Match) {
		if m.Syntax == nil || isMinified(m.Source) || !mayDeclare(m) {
			return
		}
		for _, d := range q.outline(m.Source) {
			if d.name == name && d.kind != "impl" {
				found[i] = append(found[i], declared{site{m.Source, d.at}, d})
			}
		}
	})
	return slices.Concat(found...)
}

// declarationsIn is declarations for the whole of one language.
func (q *Query) declarationsIn(lang, name string) []declared {
	return q.declarations(slices.DeleteFunc(slices.Clone(q.matches(name)), func(m workspace.Match) bool { return language(m.Source) != lang }), name)
}

// symbols joins declarations into distinct symbols.
func (q *Query) symbols(sites []site) []*symbol {
	var found []*symbol
	seen := map[site]bool{}
	for _, at := range sites {
		if seen[at] {
			continue
		}
		sym := q.symbolAt(at)
		if i := slices.IndexFunc(found, func(other *symbol) bool { return other.isAmong(sym.sites) }); i >= 0 {
			found[i].sites = slices.Compact(slices.SortedFunc(slices.Values(append(found[i].sites, sym.sites...)), compareSites))
		} else {
			found = append(found, sym)
		}
		for _, s := range sym.sites {
			seen[s] = true
		}
	}
	return found
}
