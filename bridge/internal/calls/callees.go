package calls

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// callees lists the calls in a symbol's declarations, their decorators included.
func callees(a *attempt.Attempt, sym *symbol.Symbol) []call {
	var sites []site
	for _, at := range sym.Sites {
		d := a.DeclAt(at)
		sites = append(sites, callSites(a, at, d)...)
		if at.Syntax().ErrorIn(d.Span) {
			a.GapIfBroken(at.Source)
		}
	}
	sites = attempt.Unique(sites)
	var calls []call
	for i, targets := range attempt.Map(sites, a.Meaning) {
		if c, ok := callee(a, sites[i], targets); ok {
			calls = append(calls, c)
		}
	}
	return calls
}

// callSites returns the names that are called in a declaration. Where there is no
// tree to tell, it returns them all, and their definitions decide.
func callSites(a *attempt.Attempt, at site, d *source.Decl) []site {
	syntax := at.Syntax()
	var sites []site
	for _, name := range syntax.NamesIn(d.Span) {
		offset := int(name.Offset)
		if name.Role.Has(source.Call) && syntax.Parsed || !syntax.Parsed && a.Outline(at.Source).DeclAt(offset) == nil {
			sites = append(sites, at.Moved(offset))
		}
	}
	return sites
}

func callee(a *attempt.Attempt, at site, targets []site) (call, bool) {
	if len(targets) == 0 {
		hit := a.PlacedHit(at, format.Possible)
		hit.Target = at.Word()
		return call{at: at, hit: hit}, at.Has(source.Call)
	}
	target := targets[0]
	// Built-in functions and conversions would drown the rest.
	if target.Outside && target.Language != nil && target.Language.IsBuiltin(target.Path) {
		return call{}, false
	}
	d := a.DeclAt(target)
	c := call{at: at, hit: a.PlacedHit(at, format.Reference)}
	c.hit.Target = d.Qualified()
	if target.Ignored {
		c.hit.Note = "external"
	} else {
		c.hit.TargetPath, c.hit.TargetLine = target.Path, target.LineNumber()
	}
	if d.Callable && !target.Ignored {
		c.next = target
	}
	return c, at.Has(source.Call) || d.Callable
}
