package rename

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// Where a class sees its members unqualified, a name is in scope in files that never
// spell it. This file finds the clashes with such names.

// classesAround returns the types that hold a site in their bodies, innermost first.
func classesAround(a *attempt.Attempt, at site) []site {
	var classes []site
	for d := a.Outline(at.Source).Around(at.Offset, (*source.Decl).IsType); d != nil; d = d.Parent {
		if d.IsType() && at.Offset > d.HeaderEnd {
			classes = append(classes, at.Moved(d.At))
		}
	}
	return classes
}

func isBareUse(at site) bool { return isInScopeLookup(at) && !at.Has(source.Declares|source.Imported) }

func holds(a *attempt.Attempt, class, at site) bool {
	return at.Source == class.Source && a.DeclAt(class).Contains(at.Offset)
}

// hiddenByInherited finds the members that would take a use of the symbol, since
// they belong to a class that lies between that use and the declaration.
func (r *renaming) hiddenByInherited() []site {
	var classes []site
	for _, at := range attempt.Keep(r.certain(), isBareUse) {
		classes = append(classes, attempt.Keep(classesAround(r.a, at), func(class site) bool { return !holds(r.a, class, r.Symbol.Site) })...)
	}
	return slices.Concat(attempt.Map(attempt.Unique(classes), func(class site) []site { return hierarchy.Inherited(r.a, class, r.new) })...)
}

// hidesInHeirs finds what a member would hide or override in the heirs of its class.
func (r *renaming) hidesInHeirs() []site {
	var found []site
	for _, member := range r.ownMembers() {
		if !member.Parent.IsType() || member.FileOnly {
			continue
		}
		class := member.Site.Moved(member.Parent.At)
		heirs := append([]site{class}, hierarchy.PossibleDescendants(r.a, class)...)
		found = append(found, hierarchy.BesideInHeirs(r.a, class, r.new)...)
		for _, use := range attempt.Keep(r.a.CodeSites(member.Language(), r.new), isBareUse) {
			reachesPast := func(around site) bool {
				isNearer := func(meaning site) bool { return holds(r.a, around, meaning) }
				return slices.Contains(heirs, around) && !slices.ContainsFunc(r.a.Meaning(use), isNearer)
			}
			if slices.ContainsFunc(classesAround(r.a, use), reachesPast) {
				found = append(found, use)
			}
		}
	}
	return found
}

func isInPackageOf(at site, sym *symbol.Symbol) bool {
	own := sym.Site.Syntax().Package
	return at.Syntax().Package == own && (own != "" || symbol.Namespace(at.Source) == symbol.Namespace(sym.Site.Source))
}

// hidesInPackage finds the uses of a type from elsewhere, such as one of "import java.util.*",
// that would go to the symbol because it is in their own package.
func (r *renaming) hidesInPackage() []site {
	if !r.Symbol.IsType() || r.Symbol.Parent != nil {
		return nil
	}
	uses := r.a.CodeSites(r.Symbol.Language(), r.new)
	importers := attempt.SourcesOf(attempt.Keep(uses, func(use site) bool { return use.Has(source.Imported) }))
	return attempt.Keep(uses, func(use site) bool {
		isForeignType := func(meaning site) bool { return meaning.Source != use.Source && r.a.DeclAt(meaning).IsType() }
		isOpen := isBareUse(use) && isInPackageOf(use, r.Symbol) && !slices.Contains(importers, use.Source)
		return isOpen && slices.ContainsFunc(r.a.Meaning(use), isForeignType)
	})
}
