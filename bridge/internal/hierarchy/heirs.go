package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// Inherited returns the members of a name that a class has, itself or from its ancestors.
func Inherited(a *attempt.Attempt, class attempt.Site, name string) []attempt.Site {
	return attempt.Keep(MembersOf(a, LookupOrder(a, class), name), func(member site) bool {
		d := a.DeclAt(member)
		isOwn := member.Moved(d.Parent.At) == class
		return isOwn || !d.FileOnly && (!d.PackageOnly || member.Syntax().Package == class.Syntax().Package)
	})
}

// BesideInHeirs returns the members of a name that the heirs of a class get from their other bases.
func BesideInHeirs(a *attempt.Attempt, class attempt.Site, name string) []attempt.Site {
	var found []site
	for _, heir := range PossibleDescendants(a, class) {
		found = append(found, besideIn(a, heir, class, name)...)
	}
	return attempt.Unique(found)
}

func besideIn(a *attempt.Attempt, heir, class site, name string) []site {
	if !mayHaveSeveralBases(a, heir) {
		return nil
	}
	return attempt.Keep(Inherited(a, heir, name), func(member site) bool {
		owner := member.Moved(a.DeclAt(member).Parent.At)
		return !slices.Contains(LookupOrder(a, class), owner) && !slices.Contains(PossibleDescendants(a, class), owner)
	})
}

// ImplementedForHeirs returns the methods of libraries that a method implements only in an
// heir of its class, as in "class Job extends Base implements Runnable {}".
func ImplementedForHeirs(a *attempt.Attempt, method *symbol.Symbol) []attempt.Site {
	if !method.Traits().MembersInScope || !method.Parent.IsType() || method.NotVirtual {
		return nil
	}
	class := method.Site.Moved(method.Parent.At)
	var found []site
	for _, heir := range PossibleDescendants(a, class) {
		found = append(found, attempt.Keep(besideIn(a, heir, class, method.Name), func(required site) bool {
			implements := func(own site) bool { return overrides(a, own, required) }
			return required.Ignored && mayMeet(a, method.Site, required) && !slices.ContainsFunc(MembersOf(a, []site{heir}, method.Name), implements)
		})...)
	}
	return found
}
