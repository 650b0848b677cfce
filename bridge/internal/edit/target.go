package edit

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// One returns the only meaning of an edit's spec, or nil after declining.
func One(a *attempt.Attempt, answer *format.Answer, spec resolve.Spec, symbols []*symbol.Symbol, options Options) *symbol.Symbol {
	isOwn := func(sym *symbol.Symbol) bool { return !IsVendored(a, sym.Traits(), sym.Site) }
	if own := attempt.Keep(symbols, isOwn); len(own) > 0 {
		symbols = own
	}
	switch {
	case options.IsBlockedByGaps(a):
		Decline(answer, nil, IncompleteSearch)
	case len(symbols) == 0:
		answer.Suggestions = resolve.Suggest(a, spec)
		Decline(answer, nil, "there is no symbol %s", spec.Text)
	case !isOwn(symbols[0]):
		sym := symbols[0]
		Decline(answer, nil, "%s is a dependency's, vendored at %s; change its source, then run: %s", sym.Qualified(), sym.Site, sym.Traits().VendorCommand)
	case len(symbols) > 1:
		var candidates []format.Hit
		for _, sym := range symbols {
			h := a.PlacedHit(sym.Site, format.Declaration)
			h.Target = sym.Qualified()
			candidates = append(candidates, h)
		}
		Decline(answer, candidates, "%s is ambiguous; repeat with one of these %d, by qualified name or path:line", spec.Text, len(symbols))
	default:
		answer.Results = []format.Result{{Symbol: symbols[0].Describe()}}
		return symbols[0]
	}
	return nil
}

// IsEditable reports whether a symbol's own declaration can be changed, and declines if not.
func IsEditable(answer *format.Answer, sym *symbol.Symbol) bool {
	switch {
	case sym.Site.Ignored:
		Decline(answer, nil, "%s is declared outside the workspace, at %s", sym.Qualified(), sym.Site)
	case sym.Site.WholeFile || sym.Is(source.Package):
		Decline(answer, nil, "%s is a %s; give a symbol in it, or move it", sym.Name, sym.Kind)
	default:
		return true
	}
	return false
}
