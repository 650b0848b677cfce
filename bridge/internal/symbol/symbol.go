// Package symbol joins declarations into symbols. One symbol can have several:
// overloads, a stub, variants for other platforms, later assignments.
package symbol

import (
	"fmt"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Symbol is one meaning of a name.
type Symbol struct {
	*source.Decl
	// Site is the declaration that stands for the symbol.
	Site attempt.Site
	// Sites are all that bind it, in order.
	Sites []attempt.Site
	// Matched are the sites that [Join] found it from. One that is not among Sites
	// assigns to the symbol, as "a.b = …" does to a member of a's type.
	Matched []attempt.Site
	// Use is a place in the workspace that was resolved to it, if there is one.
	Use attempt.Site
	// Asked is the name in the question, which may be an alias.
	Asked string
}

// Language returns the name of the symbol's language.
func (s *Symbol) Language() string { return s.Site.LanguageName() }

// Traits returns those of the symbol's language.
func (s *Symbol) Traits() *lang.Traits { return s.Site.Traits() }

// ForRules describes the symbol to its language's rules.
func (s *Symbol) ForRules() lang.Symbol {
	return lang.Symbol{Decl: s.Decl, Path: s.Site.Path, File: s.Site.Syntax(), Outside: s.Site.Outside}
}

// IsVisibleAt is false where the language's rules put the symbol out of reach.
func (s *Symbol) IsVisibleAt(at attempt.Site) bool {
	return at.Language.CanSee(at.Use(), s.ForRules())
}

// IsAmong reports whether the symbol is declared at one of some sites.
func (s *Symbol) IsAmong(sites ...attempt.Site) bool {
	return slices.ContainsFunc(sites, func(at attempt.Site) bool { return slices.Contains(s.Sites, at) })
}

// AnyAmong reports whether one of some symbols is declared at one of some sites.
func AnyAmong(symbols []*Symbol, sites ...attempt.Site) bool {
	return slices.ContainsFunc(symbols, func(s *Symbol) bool { return s.IsAmong(sites...) })
}

// Declarations are the symbol's sites, less a variable's later assignments.
func (s *Symbol) Declarations() []attempt.Site {
	var declarations []attempt.Site
	for _, at := range s.Sites {
		d := at.Syntax().Outline.DeclAt(at.Offset)
		isFirstInFile := len(declarations) == 0 || declarations[len(declarations)-1].Source != at.Source
		isRepeat := d != nil && d.Repeat && at != s.Site || d == nil && at.Has(source.Write) && !isFirstInFile
		if !isRepeat && (!at.WholeFile || at == s.Site) {
			declarations = append(declarations, at)
		}
	}
	return declarations
}

// Describe returns the symbol as answers give it.
func (s *Symbol) Describe() format.Symbol {
	return format.Symbol{
		Name: s.Qualified(), Kind: string(s.Kind), Path: s.Site.Path,
		Line: s.Site.LineNumber(), Column: s.Site.OffsetColumn(s.Site.Offset),
	}
}

// Namespace is equal for the files in which equal qualified names are one symbol.
func Namespace(s *workspace.Source) string {
	if s.Language == nil {
		return s.Path
	}
	return s.Language.Namespace(s.Path, s.Syntax())
}

// identity is equal for the declarations of one symbol.
func identity(a *attempt.Attempt, s *workspace.Source, d *source.Decl) string {
	switch {
	case d.Distinct || d.Rank != source.Named:
		return fmt.Sprint(s.Path, "\x00", d.At)
	case s.Syntax().Program && a.View(s).Loose: // Each such file is a program of its own.
		return s.Path + "\x00" + d.Qualified()
	}
	// Objects with no name of their own can each have a member of one name.
	object := -1
	if d.List != nil && d.List.Keyword == "" && !s.Traits().Nominal {
		object = d.List.Start
	}
	return fmt.Sprintln(Namespace(s), d.Qualified(), d.Static, d.Private, d.Overload, object)
}

// At gathers every declaration of the symbol that is declared at a site.
func At(a *attempt.Attempt, at attempt.Site) *Symbol {
	if original, ok := assignedTo(a, at); ok {
		at = original
	}
	if provider, ok := injectedInto(a, at); ok {
		at = provider
	}
	sym := &Symbol{Decl: a.DeclAt(at), Site: at, Sites: []attempt.Site{at}}
	sym.Asked = sym.Name
	if at.WholeFile || at.Language == nil {
		return sym
	}
	id := identity(a, at.Source, sym.Decl)
	for _, s := range namespaceFiles(a, sym) {
		for _, d := range a.Outline(s) {
			if d.Name == sym.Name && d.IsSymbol() && identity(a, s, d) == id {
				sym.Sites = append(sym.Sites, attempt.SiteAt(s, d.At))
			}
		}
	}
	sym.Sites = attempt.Unique(slices.Concat(sym.Sites, redeclarations(a, sym, id), inOverloads(a, at), linkedWith(a, sym)))

	// Whichever declaration was reached first, the same one stands for the symbol.
	sym.Site = mainSite(a, sym.Sites)
	sym.Decl = a.DeclAt(sym.Site)
	return sym
}

// assignedTo finds the member that "a.b = …" sets, if that is declared elsewhere.
func assignedTo(a *attempt.Attempt, at attempt.Site) (attempt.Site, bool) {
	if !a.DeclAt(at).Assigned {
		return attempt.Site{}, false
	}
	targets := a.Targets(at)
	if len(targets) == 0 || slices.Contains(targets, at) || targets[0].Word() != at.Word() {
		return attempt.Site{}, false
	}
	return targets[0], true
}

// namespaceFiles returns the symbol's file, and those beside it that may declare it again.
func namespaceFiles(a *attempt.Attempt, sym *Symbol) []*workspace.Source {
	home := sym.Site.Source
	files := []*workspace.Source{home}
	if sym.Rank != source.Named || home.Outside {
		return files
	}
	for _, m := range a.Matches(sym.Name) {
		isBeside := m.Source != home && path.Dir(m.Path) == path.Dir(home.Path) && m.LanguageName() == sym.Language()
		if isBeside && MayDeclare(m) && Namespace(m.Source) == Namespace(home) {
			files = append(files, m.Source)
		}
	}
	return files
}

// redeclarations asks the server for the declarations that outlines do not join up.
func redeclarations(a *attempt.Attempt, sym *Symbol, id string) []attempt.Site {
	if !sym.Site.Syntax().Parsed {
		// For a virtual method clangd also gives its overrides.
		return attempt.Keep(slices.Concat(a.Targets(sym.Site), a.Declaration(sym.Site)), func(s attempt.Site) bool {
			return a.DeclAt(s).Qualified() == sym.Qualified() && s.Outside == sym.Site.Outside
		})
	}
	if sym.Is(source.Module) && sym.Site.Traits().Nominal {
		return moduleFiles(a, sym)
	}
	if !sym.Site.Language.MayRedeclare(sym.ForRules()) || isOnlyDeclaration(a, sym) {
		return nil
	}
	found := a.Targets(sym.Site)
	// For a member, a server may add the one that it implements.
	allAreOne := slices.Contains(found, sym.Site) && (!sym.IsMember() || sym.Site.Outside)
	return attempt.Keep(found, func(s attempt.Site) bool {
		if s.Word() != sym.Name || s.Outside && !sym.Site.Outside {
			return false
		}
		return allAreOne || identity(a, s.Source, a.DeclAt(s)) == id
	})
}

// moduleFiles returns the file that holds the code of "mod name;", to which its uses resolve.
func moduleFiles(a *attempt.Attempt, sym *Symbol) []attempt.Site {
	if a.Unavailable(sym.Language()) != nil {
		return nil
	}
	return attempt.Keep(a.Targets(sym.Site), func(at attempt.Site) bool { return at.WholeFile })
}

// isOnlyDeclaration spares a request where the workspace has no other candidate.
func isOnlyDeclaration(a *attempt.Attempt, sym *Symbol) bool {
	if sym.Rank != source.Named || sym.Site.Outside {
		return false
	}
	return !slices.ContainsFunc(DeclaredIn(a, sym.Language(), sym.Name), func(d Declared) bool { return !sym.IsAmong(d.Site) })
}

// Join turns declarations into distinct symbols.
func Join(a *attempt.Attempt, sites []attempt.Site) []*Symbol {
	var found []*Symbol
	symbolOf := map[attempt.Site]*Symbol{}
	for _, at := range sites {
		if symbolOf[at] != nil {
			symbolOf[at].Matched = append(symbolOf[at].Matched, at)
			continue
		}
		sym := At(a, at)
		if i := slices.IndexFunc(sym.Sites, func(s attempt.Site) bool { return symbolOf[s] != nil }); i >= 0 {
			known := symbolOf[sym.Sites[i]]
			known.Sites = attempt.Unique(append(known.Sites, sym.Sites...))
			sym = known
		} else {
			found = append(found, sym)
		}
		sym.Matched = append(sym.Matched, at)
		for _, s := range sym.Sites {
			symbolOf[s] = sym
		}
	}
	return found
}
