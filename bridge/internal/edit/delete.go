package edit

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/implicit"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// isUnused reports whether a symbol can be deleted, and declines if not. It fills
// in the review list, which only Force can pass.
func isUnused(a *attempt.Attempt, answer *format.Answer, sym *symbol.Symbol, blocks []block, options Options) bool {
	search := refs.Find(a, sym)
	survives := func(at attempt.Site) bool {
		return !slices.ContainsFunc(blocks, func(b block) bool { return b.holds(at) })
	}
	uses := attempt.Keep(search.Sites(format.Reference, format.Related), func(at attempt.Site) bool {
		c := search.Verdicts[at]
		if c.Verdict == format.Reference {
			return survives(at)
		}
		// A call through an abstract method has nothing else to run.
		return !search.RelatedDecls[at] && !slices.Contains(search.Family.Down, c.Target) && a.DeclAt(c.Target).Abstract
	})
	if len(uses) > 0 {
		Decline(answer, search.Hits(uses), "%s is still used (%d)", sym.Qualified(), len(uses))
		return false
	}

	items := attempt.Keep(review.Occurrences(a, search, sym.Name), func(item review.Item) bool { return survives(item.Site) })
	for _, derived := range review.DerivedNames(a, sym) {
		if survives(derived.Site) {
			items = append(items, review.Item{Site: derived.Site, Verdict: format.Possible, Reason: derived.Reason})
		}
	}
	items = slices.Concat(items, review.Users(implicit.Users(a, sym, search.Family)), overridden(a, search), sideEffects(a, sym))
	answer.Edit.Review = review.Hits(a, items)
	switch {
	case len(items) > 0 && !options.Force:
		Decline(answer, nil, "%s may still be used", sym.Qualified())
		return false
	case options.IsBlockedByGaps(a):
		Decline(answer, nil, IncompleteSearch)
		return false
	}
	if n := len(search.Sites(format.Related)); n > 0 {
		a.Note("%d overrides, overridden members or uses of them remain", n)
	}
	return true
}

// sideEffects lists the calls of the workspace's own functions in a variable's value,
// as in "registered = register(plugin)". They would no longer run.
func sideEffects(a *attempt.Attempt, sym *symbol.Symbol) []review.Item {
	if !sym.Is(source.Variable, source.Constant) || sym.Callable {
		return nil
	}
	var items []review.Item
	for _, name := range sym.Site.Syntax().NamesIn(sym.Span) {
		at := sym.Site.Moved(int(name.Offset))
		isOwnFunction := func(target attempt.Site) bool {
			return !target.Outside && a.DeclAt(target).Is(source.Function, source.Method)
		}
		if at.Has(source.Call) && !at.Has(source.InFunction) && slices.ContainsFunc(a.Meaning(at), isOwnFunction) {
			items = append(items, review.Item{Site: at, Verdict: format.Possible, Reason: "a call in its value, which may be there for its effect"})
		}
	}
	return items
}

// overridden lists the uses of a base's member, which would get that in place of the override.
func overridden(a *attempt.Attempt, search *refs.Search) []review.Item {
	bases := symbol.Join(a, slices.Concat(search.Family.Up, search.Family.ViaSharedSubtype))
	var items []review.Item
	for _, at := range search.Sites(format.Related) {
		if !search.RelatedDecls[at] && !at.Has(source.OnSuper) && symbol.AnyAmong(bases, search.Verdicts[at].Target) {
			items = append(items, review.Item{Site: at, Verdict: format.Related, Reason: "a use of the member that it overrides, which may reach it"})
		}
	}
	return items
}
