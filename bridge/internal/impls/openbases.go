package impls

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// reportOpenBases makes a gap of each class or method that may descend from a symbol
// through "template <class Base> struct Mix : Base".
func reportOpenBases(a *attempt.Attempt, sym *symbol.Symbol, found []*symbol.Symbol) {
	if !sym.Traits().OpenBases {
		return
	}
	for _, at := range a.CodeSites(sym.Language(), sym.Name) {
		for _, other := range mayDescend(a, sym, at) {
			if !sym.IsAmong(other) && !symbol.AnyAmong(found, other) {
				a.Gap(a.DeclAt(other).Qualified()+" may be one, through a base that is not known", other.Path)
			}
		}
	}
}

// mayDescend returns the method that a site declares, or the template that takes it as an argument.
func mayDescend(a *attempt.Attempt, sym *symbol.Symbol, at site) []site {
	if !sym.IsType() {
		if a.Outline(at.Source).DeclAt(at.Offset) != nil && hierarchy.MayOverrideUnseen(a, at, sym.Site) {
			return []site{at}
		}
		return nil
	}
	template, isArgument := templateAround(at)
	if !isArgument {
		return nil
	}
	return attempt.Keep(hierarchy.TypesNamedBy(a, template), func(class site) bool {
		return len(hierarchy.UnresolvedBases(a, hierarchy.LookupOrder(a, class))) > 0
	})
}

// templateAround returns the T of "T<A, name>".
func templateAround(at site) (site, bool) {
	src, depth := at.Bytes(), 0
	for i := at.Syntax().PreviousCode(src, at.Offset); i >= 0; i = at.Syntax().PreviousCode(src, i) {
		switch src[i] {
		case ';', '{', '}', '(':
			return site{}, false
		case '>':
			depth++
		case '<':
			depth--
		}
		if name := at.Syntax().NameBefore(i); depth < 0 {
			return at.Moved(max(name, 0)), name >= 0
		}
	}
	return site{}, false
}
