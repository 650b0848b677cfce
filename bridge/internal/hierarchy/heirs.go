package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// BesideInHeirs returns the members of a name that the heirs of a class get from their other bases.
func BesideInHeirs(a *attempt.Attempt, class attempt.Site, name string) []attempt.Site {
	own, below := LookupOrder(a, class), PossibleDescendants(a, class)
	var others []site
	for _, heir := range attempt.Keep(below, func(heir site) bool { return mayHaveSeveralBases(a, heir) }) {
		others = append(others, Ancestors(a, heir)...)
	}
	others = attempt.Keep(attempt.Unique(others), func(other site) bool { return !slices.Contains(own, other) && !slices.Contains(below, other) })
	return MembersOf(a, others, name)
}

// ImplementedForHeirs returns the methods of libraries that a method implements only in an
// heir of its class, as in "class Job extends Base implements Runnable {}".
func ImplementedForHeirs(a *attempt.Attempt, method *symbol.Symbol) []attempt.Site {
	if !method.Traits().MembersInScope || !method.Parent.IsType() || method.NotVirtual {
		return nil
	}
	return attempt.Keep(BesideInHeirs(a, method.Site.Moved(method.Parent.At), method.Name), func(other site) bool {
		return other.Ignored && mayMeet(a, method.Site, other)
	})
}
