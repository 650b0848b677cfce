package impls

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file is for the types whose relations only a server knows.

// relativesByServer is for a language with no grammar, whose server has no type hierarchy.
func relativesByServer(a *attempt.Attempt, sym *symbol.Symbol, up bool) []site {
	if up {
		return implementedByExtensions(a, sym)
	}
	a.OpenAll(sym.Language(), sym.Name)
	var found []site
	for _, at := range a.Implementations(sym.Site) {
		// The server may point at a block that extends the type.
		if a.DeclAt(at).IsType() {
			found = append(found, at)
		} else {
			found = append(found, a.Meaning(at)...)
		}
	}
	return attempt.Unique(attempt.Keep(found, func(at site) bool { return !sym.IsAmong(at) }))
}

// implementedByExtensions finds the I of each block such as "impl I for T".
func implementedByExtensions(a *attempt.Attempt, sym *symbol.Symbol) []site {
	var interfaces []site
	extended := false
	for _, use := range a.CodeSites(sym.Language(), sym.Name) {
		for _, block := range a.Outline(use.Source) {
			if !block.Is(source.Extension) || block.At != use.Offset || !sym.IsAmong(a.Meaning(use)...) {
				continue
			}
			extended = true
			for _, offset := range block.Bases {
				interfaces = append(interfaces, a.Meaning(use.Moved(offset))...)
			}
		}
	}
	if !extended || sym.Is(source.Interface) {
		a.Gap("the " + sym.Language() + " server has no type hierarchy, so the bases of " + sym.Name + " cannot be listed")
	}
	return attempt.Keep(interfaces, func(at site) bool { return a.DeclAt(at).Is(source.Interface) })
}

// implicitRelatives sorts out what the server returns for both directions at once.
func implicitRelatives(a *attempt.Attempt, sym *symbol.Symbol, up bool) []site {
	isInterface := sym.Is(source.Interface)
	if isInterface && up {
		return hierarchy.Ancestors(a, sym.Site)
	}
	if !isInterface && !up {
		a.Note("%s is not an interface; direction up lists the interfaces that it satisfies", sym.Name)
		return nil
	}
	var candidates []symbol.Declared
	for _, s := range candidateFiles(a, sym) {
		for _, d := range a.Outline(s) {
			if d.IsType() && d.Rank == source.Named && d.Is(source.Interface) == up {
				candidates = append(candidates, symbol.Declared{Site: attempt.SiteAt(s, d.At), Decl: d})
			}
		}
	}
	return hierarchy.ImplementersInEveryView(a, sym, candidates)
}

// candidateFiles returns the files of other views that declare a type with a
// method named like one of the symbol's. No other view can matter.
func candidateFiles(a *attempt.Attempt, sym *symbol.Symbol) []*workspace.Source {
	home := a.View(sym.Site.Source)
	methods := attempt.Keep(a.Outline(sym.Site.Source), func(d *source.Decl) bool { return d.Is(source.Method) && d.Owner == sym.Name })
	if sym.Is(source.Interface) { // An implementer has every method, so one is enough.
		methods = methods[:min(len(methods), 1)]
	}
	var files []*workspace.Source
	for _, method := range methods {
		for _, d := range symbol.DeclaredIn(a, sym.Language(), method.Name) {
			if !d.Is(source.Method) || a.View(d.Source) == home {
				continue
			}
			for _, owner := range symbol.DeclaredIn(a, sym.Language(), d.Owner) {
				samePackage := symbol.Namespace(owner.Source) == symbol.Namespace(d.Source)
				if samePackage && a.View(owner.Source) != home && !slices.Contains(files, owner.Source) {
					files = append(files, owner.Source)
				}
			}
		}
	}
	return files
}
