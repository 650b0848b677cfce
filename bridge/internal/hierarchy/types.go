// Package hierarchy finds bases, subtypes and overrides.
//
// Bases are read from the syntax tree and resolved by definition. That needs no
// type hierarchy request, which some servers lack. For a file with no tree the
// server's own hierarchy is used, if it has one.
package hierarchy

import (
	"bytes"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

type site = attempt.Site

// maxAliasHops bounds a chain of "Alias = Base".
const maxAliasHops = 4

// Method is a way to learn how the types of a file are related.
type Method int

// The methods.
const (
	// FromBases reads each type's list of bases.
	FromBases Method = iota
	// FromTypeHierarchy asks the server for supertypes and subtypes.
	FromTypeHierarchy
	// FromImplementations asks the server what implements what.
	FromImplementations
)

// MethodFor returns the best method for a file.
func MethodFor(a *attempt.Attempt, s *workspace.Source) Method {
	switch {
	case s.Traits().ImplicitInterfaces:
		return FromImplementations
	case s.Syntax().Parsed:
		return FromBases
	case a.Offers(s, attempt.TypeHierarchy):
		return FromTypeHierarchy
	case s.Traits().BasesInHeader:
		return FromBases
	}
	return FromImplementations
}

// BaseNames returns the names in the list of bases of the type declared at a site.
func BaseNames(a *attempt.Attempt, class attempt.Site) []attempt.Site {
	var names []site
	for _, offset := range a.DeclAt(class).Bases {
		names = append(names, class.Moved(offset))
	}
	return names
}

// TypesNamedBy resolves the name of a base, through imports and "Alias = Base".
func TypesNamedBy(a *attempt.Attempt, name attempt.Site) []attempt.Site {
	return typesNamedBy(a, name, maxAliasHops)
}

func typesNamedBy(a *attempt.Attempt, name site, hops int) []site {
	targets := a.Meaning(name)
	// A library's stub has bases that its source builds at run time, as typing's does.
	if name.Traits().Stubs && slices.ContainsFunc(targets, func(t site) bool { return t.Outside }) {
		targets = append(targets, a.Declaration(name)...)
	}
	var types []site
	for _, target := range targets {
		alias, isAlias := target.Syntax().AliasAt(target.Offset)
		switch {
		case target.WholeFile:
		case isAlias && alias.Original >= 0 && hops > 0:
			types = append(types, typesNamedBy(a, target.Moved(alias.Original), hops-1)...)
		case a.DeclAt(target).IsType() && a.DeclAt(target).IsSymbol():
			types = append(types, target)
		}
	}
	return types
}

func directBases(a *attempt.Attempt, class site) []site {
	if MethodFor(a, class.Source) == FromTypeHierarchy {
		return a.Supertypes(class)
	}
	var bases []site
	for _, part := range append([]site{class}, ExtensionsOf(a, class)...) {
		for _, name := range BaseNames(a, part) {
			bases = append(bases, TypesNamedBy(a, name)...)
		}
	}
	return bases
}

// Ancestors returns the bases of a class and theirs in turn, nearest first. The
// caller must not change the result.
func Ancestors(a *attempt.Attempt, class attempt.Site) []attempt.Site {
	return slices.Clip(attempt.Remember(a, ancestorsKey{class}, func() []site {
		return reachable([]site{class}, func(from site) []site { return directBases(a, from) })
	}))
}

type ancestorsKey struct{ class site }

// Descendants returns the classes that have one of some classes among their
// ancestors, nearest first.
func Descendants(a *attempt.Attempt, classes ...attempt.Site) []attempt.Site {
	return reachable(classes, func(from site) []site {
		found := heirsOf(a, from)
		for _, use := range found.unresolved {
			a.Gap("a base class named "+use.Word()+" could not be resolved", use.Path)
		}
		return found.certain
	})
}

// PossibleDescendants takes a base that cannot be resolved for the class of its name, and so leaves no gap.
func PossibleDescendants(a *attempt.Attempt, class attempt.Site) []attempt.Site {
	return reachable([]site{class}, func(from site) []site {
		found := heirsOf(a, from)
		all := slices.Clone(found.certain)
		for _, use := range found.unresolved {
			all = append(all, use.Moved(inheritor(a, use).At))
		}
		return all
	})
}

// heirs are the classes directly below one, and the places where its name is a base that leads nowhere.
type heirs struct{ certain, unresolved []site }

type heirsKey struct{ class site }

func heirsOf(a *attempt.Attempt, class site) heirs {
	return attempt.Remember(a, heirsKey{class}, func() heirs { return directHeirs(a, class) })
}

// reachable walks a graph breadth first, and leaves out where it started.
func reachable(starts []site, next func(site) []site) []site {
	found := slices.Clone(starts)
	seen := map[site]bool{}
	for _, start := range starts {
		seen[start] = true
	}
	for done := 0; done < len(found); {
		level := found[done:]
		done = len(found)
		for _, further := range slices.Concat(attempt.Map(level, next)...) {
			if !seen[further] {
				seen[further] = true
				found = append(found, further)
			}
		}
	}
	return found[len(starts):]
}

func directHeirs(a *attempt.Attempt, class site) heirs {
	if class.Word() == "" || hasExtensions(class) && !a.DeclAt(class).Is(source.Interface) {
		return heirs{}
	}
	if MethodFor(a, class.Source) == FromTypeHierarchy {
		// The server knows the subtypes only of the files that it has compiled.
		a.OutlineAll(a.CodeSites(class.LanguageName(), class.Word()))
		a.OpenAll(class.LanguageName(), class.Word())
		return heirs{certain: a.Subtypes(class)}
	}
	sites := attempt.Keep(mayName(a, class), func(use site) bool { return !use.IsBundle() })
	a.OutlineAll(sites)
	uses := attempt.Keep(sites, func(use site) bool { return inheritor(a, use) != nil })
	found := heirs{certain: generatedHeirs(a, class)}
	for i, bases := range attempt.Map(uses, func(use site) []site { return TypesNamedBy(a, use) }) {
		use := uses[i]
		if slices.Contains(bases, class) {
			found.certain = append(found.certain, extended(a, use.Moved(inheritor(a, use).At)))
		} else if len(bases) == 0 && len(a.Meaning(use)) == 0 {
			found.unresolved = append(found.unresolved, use)
		}
	}
	return found
}

// inheritor returns the type in whose list of bases a site stands, or nil.
func inheritor(a *attempt.Attempt, use site) *source.Decl {
	return a.Outline(use.Source).Around(use.Offset, func(d *source.Decl) bool { return slices.Contains(d.Bases, use.Offset) })
}

// mayName returns the sites that may stand for a class, under any name. It may list too many.
func mayName(a *attempt.Attempt, class site) []site {
	const most = 100
	names := []string{class.Word()}
	uses := slices.Clone(a.CodeSites(class.LanguageName(), class.Word()))
	isLocalAlias := map[site]bool{}
	for i := 0; i < len(uses); i++ {
		use := uses[i]
		fresh := attempt.Keep(otherNames(a, use), func(name string) bool { return !slices.Contains(names, name) })
		if len(fresh) == 0 || isLocalAlias[use] {
			continue
		}
		if local, ok := usesOfLocalAlias(a, use); ok {
			isLocalAlias[use] = true
			uses = append(uses, local...)
			continue
		}
		// Another class of the same name may be the one that gets the alias.
		if types := TypesNamedBy(a, use); len(types) > 0 && !slices.Contains(types, class) {
			continue
		}
		for _, name := range fresh {
			names = append(names, name)
			uses = append(uses, a.CodeSites(class.LanguageName(), name)...)
		}
		if len(names) > most {
			a.Gap("the class " + class.Word() + " has too many aliases to follow them all")
			break
		}
	}
	return attempt.Unique(uses)
}

// usesOfLocalAlias returns the occurrences of the b of "b = a" in the function that declares it.
func usesOfLocalAlias(a *attempt.Attempt, use site) ([]site, bool) {
	alias, isAlias := use.Syntax().AliasOf(use.Offset)
	function := a.Outline(use.Source).FunctionAround(use.Offset)
	if !isAlias || function == nil {
		return nil, false
	}
	var uses []site
	for _, offset := range source.Words(use.Bytes()[function.Start:function.End], use.Moved(alias.Name).Word()) {
		if at := use.Moved(function.Start + offset); at.IsCode() {
			uses = append(uses, at)
		}
	}
	// A name that is only assigned here, or that came up before, may belong to an outer scope.
	isOwn := len(uses) > 0 && uses[0].Offset == alias.Name && uses[0].Has(source.Declares|source.Imported)
	return uses, isOwn
}

// otherNames returns the names that a use gives to what it means.
func otherNames(a *attempt.Attempt, use site) []string {
	var names []string
	if alias, ok := use.Syntax().AliasOf(use.Offset); ok && !use.IsBundle() {
		names = append(names, use.Moved(alias.Name).Word())
	}
	isUnnamedClass := use.Word() == use.Traits().DefaultName && a.Outline(use.Source).DeclAt(use.Offset).IsType()
	if !use.Has(source.DefaultExport) && !isUnnamedClass {
		return names
	}
	for _, importer := range Importers(a, use.Source) {
		for _, imported := range importer.Syntax().Imports {
			if imported.Default != "" && MayImport(imported.Module, use.Source) {
				names = append(names, imported.Default)
			}
		}
	}
	return names
}

// MembersOf returns where each of some classes declares a member.
func MembersOf(a *attempt.Attempt, classes []attempt.Site, name string) []attempt.Site {
	var found []site
	for _, class := range classes {
		parts := append([]site{class}, ExtensionsOf(a, class)...)
		found = append(found, membersWhere(a, parts, name, func(d *source.Decl) bool { return d.Name == name })...)
		found = append(found, methodsApart(a, class, name)...)
	}
	return found
}

// methodsApart returns the methods of a name that are declared outside their type,
// where that is how a language has them.
func methodsApart(a *attempt.Attempt, class site, name string) []site {
	if !class.Traits().ImplicitInterfaces {
		return nil
	}
	files := append(slices.Clone(a.Matches(name)), workspace.Match{Source: class.Source, Offsets: source.Words(class.Bytes(), name)})
	beside := attempt.Keep(files, func(m workspace.Match) bool { return path.Dir(m.Path) == path.Dir(class.Path) })
	return symbol.SitesOf(attempt.Keep(symbol.DeclaredAmong(a, beside, name), func(d symbol.Declared) bool {
		return d.Parent == nil && d.Owner == class.Word() && symbol.Namespace(d.Source) == symbol.Namespace(class.Source)
	}))
}

// UnresolvedBases returns the names in the lists of bases of some classes that lead nowhere.
func UnresolvedBases(a *attempt.Attempt, classes []attempt.Site) []attempt.Site {
	var names []site
	for _, class := range attempt.Keep(classes, func(class site) bool { return !class.Outside }) {
		names = append(names, attempt.Keep(BaseNames(a, class), func(name site) bool {
			inLibrary := slices.ContainsFunc(a.Meaning(name), func(at site) bool { return at.Outside })
			return !inLibrary && len(TypesNamedBy(a, name)) == 0
		})...)
	}
	return names
}

// ConstructorsOf returns the members that run when a class is called, inherited ones aside.
func ConstructorsOf(a *attempt.Attempt, class attempt.Site) []attempt.Site {
	return membersWhere(a, []site{class}, "", func(d *source.Decl) bool { return d.Constructs })
}

// membersWhere spares the outline of a file that lacks some text.
func membersWhere(a *attempt.Attempt, classes []site, text string, test func(*source.Decl) bool) []site {
	var found []site
	for _, class := range classes {
		if !bytes.Contains(class.Bytes(), []byte(text)) {
			continue
		}
		for _, d := range a.Outline(class.Source) {
			if d.Parent != nil && d.Parent.At == class.Offset && !d.Repeat && test(d) {
				found = append(found, class.Moved(d.At))
			}
		}
	}
	return found
}
