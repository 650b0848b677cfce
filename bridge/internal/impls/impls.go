// Package impls answers which types or members implement a symbol, or are implemented by it.
package impls

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

type site = attempt.Site

// mostMeanings is higher than for references, since most are overrides of one another.
const mostMeanings = 3 * refs.MostSearched

// Answer returns the subtypes or overrides of a symbol, transitively; with up,
// its bases or the members that it overrides.
func Answer(a *attempt.Attempt, spec resolve.Spec, up bool) (*format.Answer, error) {
	answer := &format.Answer{Op: format.Implementations, Subject: spec.Text, Direction: "down"}
	if up {
		answer.Direction = "up"
	}
	symbols, err := resolve.ForSearch(a, spec)
	if err != nil {
		return nil, err
	}
	if len(symbols) == 0 {
		answer.Suggestions = resolve.Suggest(a, spec)
	}
	if len(symbols) > mostMeanings {
		refs.OfferCandidates(a, answer, symbols)
		return answer, nil
	}
	relatives := make([][]*symbol.Symbol, len(symbols))
	for i, sym := range symbols {
		// A dependency's type can implement one of ours only by accident.
		found := attempt.Keep(relativesOf(a, sym, up), func(at site) bool { return up || !at.Ignored || sym.Site.Ignored })
		relatives[i] = symbol.Join(a, withoutStubs(a, found))
		if !up {
			reportOpenBases(a, sym, relatives[i])
		}
	}
	for i, sym := range symbols {
		if up || !isListedUnderAnother(i, symbols, relatives) {
			answer.Results = append(answer.Results, describe(a, sym, relatives[i]))
		}
	}
	return answer, nil
}

func describe(a *attempt.Attempt, sym *symbol.Symbol, relatives []*symbol.Symbol) format.Result {
	result := format.Result{Symbol: sym.Describe()}
	if sym.Abstract && !sym.Parent.Is(source.Interface) {
		result.Symbol.Kind = "abstract " + result.Symbol.Kind
	}
	for _, relative := range relatives {
		for _, at := range relative.Sites {
			// An overload is not listed again, but a variant for another platform is.
			if at != relative.Site && a.View(at.Source) == a.View(relative.Site.Source) {
				continue
			}
			d, h := a.DeclAt(at), a.PlacedHit(at, format.Declaration)
			h.Target, h.Kind, h.Abstract = d.Qualified(), string(d.Kind), d.Abstract
			result.Hits = append(result.Hits, h)
		}
	}
	return result
}

// isListedUnderAnother is true of a meaning of a bare name that overrides another
// of them. Of two interfaces that implement each other, the first is kept.
func isListedUnderAnother(i int, symbols []*symbol.Symbol, relatives [][]*symbol.Symbol) bool {
	lists := func(base, heir int) bool { return symbol.AnyAmong(relatives[base], symbols[heir].Site) }
	for other := range symbols {
		if other != i && lists(other, i) && (other < i || !lists(i, other)) {
			return true
		}
	}
	return false
}

// withoutStubs drops a library's stub where its source is listed too.
func withoutStubs(a *attempt.Attempt, sites []site) []site {
	seen := map[string]bool{}
	return attempt.Keep(sites, func(at site) bool {
		key := attempt.ModuleName(at.Source) + "." + a.DeclAt(at).Qualified()
		isStub := seen[key] && at.Outside && at.Traits().Stubs
		seen[key] = true
		return !isStub
	})
}

func relativesOf(a *attempt.Attempt, sym *symbol.Symbol, up bool) []site {
	switch {
	case sym.IsMember() && !sym.IsType():
		return memberRelatives(a, sym, up)
	case !sym.IsType():
		a.Note("%s is a %s, which has no implementations or bases; ask for its definition or references", sym.Qualified(), sym.Kind)
		return nil
	case sym.Traits().ImplicitInterfaces:
		return implicitRelatives(a, sym, up)
	case hierarchy.MethodFor(a, sym.Site.Source) == hierarchy.FromImplementations:
		return relativesByServer(a, sym, up)
	case up:
		ancestors := hierarchy.Ancestors(a, sym.Site)
		reportUnresolvedBases(a, append([]site{sym.Site}, ancestors...))
		return slices.Clone(ancestors)
	}
	return attempt.Unique(append(hierarchy.Descendants(a, sym.Sites...), literals(a, sym)...))
}

func memberRelatives(a *attempt.Attempt, sym *symbol.Symbol, up bool) []site {
	family := hierarchy.FamilyOf(a, sym)
	if up && sym.Traits().ImplicitInterfaces {
		return append(family.Up, family.ViaSharedSubtype...)
	}
	if up {
		return family.Up
	}
	for _, at := range family.ViaSharedSubtype {
		a.Note("%s (%s) is no subtype's, but meets %s in a type that has both", a.DeclAt(at).Qualified(), at, sym.Qualified())
	}
	return attempt.Unique(append(family.Down, literals(a, sym)...))
}

// literals asks the server for what no list of bases names, such as an object's method.
func literals(a *attempt.Attempt, sym *symbol.Symbol) []site {
	if !sym.Traits().LiteralsImplement {
		return nil
	}
	if sym.Traits().Nominal {
		noteLambdas(a, sym)
		return nil
	}
	a.OpenAll(sym.Language(), sym.Name)
	return attempt.Keep(a.Implementations(sym.Site), func(at site) bool {
		return !at.Ignored && !sym.IsAmong(at) && (at.Word() == sym.Name || a.DeclAt(at).Is(source.Class, source.Interface))
	})
}

// noteLambdas tells of the implementations that declare nothing, and so cannot be listed.
func noteLambdas(a *attempt.Attempt, sym *symbol.Symbol) {
	if !sym.Is(source.Interface) && !sym.Parent.Is(source.Interface) || sym.Site.Outside {
		return
	}
	lambdas := attempt.Keep(a.Implementations(sym.Site), func(at site) bool {
		return !at.Ignored && at.Word() != sym.Name && a.Outline(at.Source).DeclAt(at.Offset) == nil
	})
	if len(lambdas) > 0 {
		a.Note("lambdas implement %s too (%d), the first at %s", sym.Name, len(lambdas), lambdas[0])
	}
}

func reportUnresolvedBases(a *attempt.Attempt, classes []site) {
	for _, name := range hierarchy.UnresolvedBases(a, classes) {
		class := a.Outline(name.Source).Around(name.Offset, (*source.Decl).IsType)
		a.Gap("the base " + name.Word() + " of " + class.Name + " could not be resolved; is its package installed?")
	}
}
