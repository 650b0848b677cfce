package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// familyByDirection is for a language of which only the server's implementations are
// known. Some servers list a method's overrides and others its bases too, so each other
// method of the name is asked in turn. Listed are the symbol's own implementations.
func familyByDirection(a *attempt.Attempt, sym *symbol.Symbol, listed []site, others []symbol.Declared) Family {
	var f Family
	if sym.Parent.Is(source.Extension) { // Such a method implements an interface's, and nothing overrides it.
		f.Up = attempt.Keep(a.Declaration(sym.Site), func(at site) bool { return !sym.IsAmong(at) })
		listed = nil
	}
	others = attempt.Keep(others, func(d symbol.Declared) bool { return !d.Parent.Is(source.Extension) && !slices.Contains(f.Up, d.Site) })
	listsSymbol := attempt.Map(others, func(d symbol.Declared) bool { return sym.IsAmong(a.Implementations(d.Site)...) })
	self := symbol.Declared{Site: sym.Site, Decl: sym.Decl}
	var undecided []string
	for i, d := range others {
		isListed := slices.Contains(listed, d.Site)
		inInterface, otherInInterface := sym.Parent.Is(source.Interface), d.Parent.Is(source.Interface)
		switch {
		case listsSymbol[i] && (!isListed || otherInInterface && !inInterface):
			f.Up = append(f.Up, d.Site)
		case listsSymbol[i] && inInterface == otherInInterface:
			f.ViaSharedSubtype = append(f.ViaSharedSubtype, d.Site)
			undecided = append(undecided, d.Path)
		case !listsSymbol[i] && !isListed && (mayRedeclare(a, self, d) || mayRedeclare(a, d, self)):
			undecided = append(undecided, d.Path)
		}
	}
	if len(undecided) > 0 {
		a.Gap("the "+sym.Language()+" server does not tell which methods named "+sym.Name+" override which", undecided...)
	}
	placed := f.All()
	f.Down = attempt.Keep(listed, func(at site) bool { return !slices.Contains(placed, at) })
	return f
}

// mayRedeclare reports whether one method with no body may override another. Neither is
// an implementation, so no request shows it.
func mayRedeclare(a *attempt.Attempt, heir, base symbol.Declared) bool {
	if !heir.Abstract || !base.Abstract || !heir.Parent.IsType() || !base.Parent.IsType() {
		return false
	}
	named := reachable([]site{heir.ParentSite()}, func(class site) []site { return typesInHeader(a, class) })
	return slices.Contains(named, base.ParentSite())
}

// typesInHeader returns a type's bases, mixed with any other types that its header names.
func typesInHeader(a *attempt.Attempt, class site) []site {
	d := a.DeclAt(class)
	var types []site
	for _, name := range class.Syntax().NamesIn(source.Span{Start: d.At, End: max(d.At, d.HeaderEnd)}) {
		types = append(types, TypesNamedBy(a, class.Moved(int(name.Offset)))...)
	}
	return attempt.Keep(types, func(at site) bool { return !at.Outside })
}
