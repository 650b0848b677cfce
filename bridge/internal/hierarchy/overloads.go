package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Where functions can share a name, only one with the same parameters overrides another.

// overrides reports whether a member takes the place of one of its name in a base of its class.
func overrides(a *attempt.Attempt, heir, base site) bool {
	if _, hasOverloads := heir.Language.(lang.Overloader); !hasOverloads || !heir.Syntax().Parsed {
		return true
	}
	if d := a.DeclAt(heir); d.Static || d.Namesake || !hasSameParameters(a, heir, base) {
		return false
	}
	if !a.DeclAt(base).NotVirtual {
		return true
	}
	class := a.DeclAt(base).Parent
	if !class.IsType() {
		return false
	}
	inherited := MembersOf(a, Ancestors(a, base.Moved(class.At)), base.Word())
	return slices.ContainsFunc(inherited, func(above site) bool { return !a.DeclAt(above).NotVirtual && hasSameParameters(a, base, above) })
}

// hasSameParameters errs towards true, unless one of the two classes has a better match.
func hasSameParameters(a *attempt.Attempt, heir, base site) bool {
	ours, theirs := a.DeclAt(heir), a.DeclAt(base)
	compare := func(d, other *source.Decl) lang.Likeness { return lang.CompareOverloads(heir.Language, d, other) }
	if ours.Overload == "" || compare(ours, theirs) != lang.MaybeAlike {
		return ours.Overload != "" && compare(ours, theirs) == lang.Alike
	}
	if isOverride, isKnown := askWhichOverrides(a, heir, base); isKnown {
		return isOverride
	}
	hasOwnBase := func(d *source.Decl) bool {
		return slices.ContainsFunc(overloadsOf(a, base), func(other *source.Decl) bool { return compare(d, other) == lang.Alike })
	}
	isBetterHeir := func(d *source.Decl) bool {
		likeness := compare(d, theirs)
		return likeness == lang.Alike || likeness == lang.MaybeAlike && d.MarkedOverride && !ours.MarkedOverride && !hasOwnBase(d)
	}
	isBetterBase := func(d *source.Decl) bool { return compare(ours, d) == lang.Alike }
	return !slices.ContainsFunc(overloadsOf(a, heir), isBetterHeir) && !slices.ContainsFunc(overloadsOf(a, base), isBetterBase)
}

// askWhichOverrides lets a server with an index choose among the overloads of an heir.
func askWhichOverrides(a *attempt.Attempt, heir, base site) (isOverride, isKnown bool) {
	others := overloadsOf(a, heir)
	if len(others) == 0 || base.Outside || heir.Outside || !a.ListsAllReferences(base.Source) {
		return false, false
	}
	found := a.Implementations(base)
	isOverride = slices.Contains(found, heir)
	return isOverride, isOverride || slices.ContainsFunc(others, func(d *source.Decl) bool { return slices.Contains(found, heir.Moved(d.At)) })
}

// overloadsOf returns the other methods of a member's name in its class.
func overloadsOf(a *attempt.Attempt, member site) []*source.Decl {
	own := a.DeclAt(member)
	return attempt.Keep(a.Outline(member.Source).Members(own.Parent), func(d *source.Decl) bool {
		return d.Name == own.Name && d != own && d.Callable
	})
}

// mayMeet reports whether a class that inherits two unrelated members of one name ties them together.
func mayMeet(a *attempt.Attempt, x, y site) bool {
	if _, hasOverloads := x.Language.(lang.Overloader); !hasOverloads || !x.Syntax().Parsed {
		return true
	}
	implements := func(member, required site) bool {
		// The type variable may be on either side.
		fits := func() bool { return overrides(a, member, required) || overrides(a, required, member) }
		return a.DeclAt(required).Parent.Is(source.Interface) && fits()
	}
	return implements(x, y) || implements(y, x)
}
