package rename

import (
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// A rename changes the name that was asked for. Given the g of "import f as g",
// it changes g and leaves f.

func isAlias(sym *symbol.Symbol) bool { return sym.Asked != sym.Name || declaresAlias(sym.Site) }

func declaresAlias(at site) bool {
	alias, ok := at.Syntax().AliasAt(at.Offset)
	return ok && alias.Imported && !at.WholeFile
}

// searchAlias finds the aliases of a symbol that have the old name, in a place if
// one is given, and their uses. Its error is a reason to decline.
func (r *renaming) searchAlias(sym *symbol.Symbol, place resolve.Place) error {
	r.Search = refs.Find(r.a, sym)
	uses := r.certain()
	all := attempt.Keep(uses, declaresAlias)
	if len(all) == 0 {
		return fmt.Errorf("%s is another name for %s (%s), and no import that gives it that name was found", r.old, sym.Qualified(), sym.Site)
	}
	r.aliases = attempt.Keep(all, func(at site) bool { return place.Holds(at.Path) })
	if len(r.aliases) == len(all) || len(all) == 1 {
		r.aliases = all
		return nil
	}

	// Only some of several are meant. A use in a file with such an alias belongs to that.
	inFileOf := func(aliases []site, use site) bool {
		return slices.ContainsFunc(aliases, func(alias site) bool { return alias.Source == use.Source })
	}
	for _, use := range uses {
		if !inFileOf(all, use) || use.Has(source.Member) {
			return fmt.Errorf("%d imports give the name %s, and %s may use any of them; repeat with no path to rename them all", len(all), r.old, use)
		}
		if !inFileOf(r.aliases, use) {
			r.Verdicts[use] = refs.Classification{Verdict: format.Other}
		}
	}
	return nil
}
