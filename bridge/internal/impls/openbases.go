package impls

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// reportOpenBases makes a gap of each class or method that may descend from a symbol
// through "template <class Base> struct Mix : Base".
func reportOpenBases(a *attempt.Attempt, sym *symbol.Symbol, found []*symbol.Symbol) {
	if !sym.Traits().OpenBases {
		return
	}
	for _, at := range a.CodeSites(sym.Language(), sym.Name) {
		d := mayDescend(a, sym, at)
		if d != nil && !sym.IsAmong(at) && !symbol.AnyAmong(found, at.Moved(d.At)) {
			a.Gap(d.Qualified()+" may be one, through a base that is not known", at.Path)
		}
	}
}

// mayDescend returns the method that a site declares, or the class among whose bases it is an argument, or nil.
func mayDescend(a *attempt.Attempt, sym *symbol.Symbol, at site) *source.Decl {
	if !sym.IsType() {
		if d := a.Outline(at.Source).DeclAt(at.Offset); d != nil && hierarchy.MayOverrideUnseen(a, at, sym.Site) {
			return d
		}
		return nil
	}
	d := a.Outline(at.Source).Around(at.Offset, (*source.Decl).IsType)
	if d == nil || len(d.Bases) == 0 || at.Offset <= d.Bases[0] || at.Offset >= d.HeaderEnd {
		return nil
	}
	if len(hierarchy.UnresolvedBases(a, hierarchy.Ancestors(a, at.Moved(d.At)))) == 0 {
		return nil
	}
	return d
}
