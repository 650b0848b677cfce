package hierarchy

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// Family is the members that a member overrides, and that override it.
type Family struct {
	Up, Down []site
	// ViaSharedSubtype are tied to it only by a third type that has both: through
	// a mixin, or by embedding. No server's references include their uses.
	ViaSharedSubtype []site
}

// All returns every member of the family.
func (f Family) All() []attempt.Site { return slices.Concat(f.Up, f.Down, f.ViaSharedSubtype) }

// FamilyOf returns the family of a symbol, which is empty for most that are no members.
func FamilyOf(a *attempt.Attempt, sym *symbol.Symbol) Family {
	if function, ok := symbol.FunctionOf(a, sym.Site); ok {
		return familyOfParameter(a, function, sym)
	}
	if sym.Provides && sym.Site.Syntax().Parsed {
		return familyOfProvider(a, sym)
	}
	if !sym.IsMember() || sym.Is(source.Constructor) || sym.Namesake {
		return Family{}
	}
	if MethodFor(a, sym.Site.Source) == FromImplementations {
		return familyByServer(a, sym)
	}
	if hasExtensions(sym.Site) {
		return familyByExtensions(a, sym)
	}
	return familyByBases(a, sym)
}

func familyByBases(a *attempt.Attempt, sym *symbol.Symbol) Family {
	var f Family
	var classes []site
	for _, at := range sym.Sites {
		parent := a.DeclAt(at).Parent
		if parent.IsType() && !slices.Contains(classes, at.Moved(parent.At)) {
			classes = append(classes, at.Moved(parent.At))
			inherited := MembersOf(a, Ancestors(a, at.Moved(parent.At)), sym.Name)
			f.Up = append(f.Up, attempt.Keep(inherited, func(base site) bool { return overrides(a, at, base) })...)
		}
	}
	if len(classes) == 0 {
		return f
	}
	candidates := attempt.Keep(symbol.DeclaredIn(a, sym.Language(), sym.Name), func(d symbol.Declared) bool {
		return d.Parent.IsType() && !sym.IsAmong(d.Site) && !slices.Contains(f.Up, d.Site)
	})
	isBelow := attempt.Map(candidates, func(d symbol.Declared) bool {
		return slices.ContainsFunc(Ancestors(a, d.ParentSite()), func(base site) bool { return slices.Contains(classes, base) })
	})
	var unrelatedMembers []site
	for i, d := range candidates {
		if isBelow[i] && overrides(a, d.Site, sym.Site) {
			f.Down = append(f.Down, d.Site)
		} else if !isBelow[i] && mayMeet(a, d.Site, sym.Site) {
			unrelatedMembers = append(unrelatedMembers, d.Site)
		}
	}
	if !sym.Implicit {
		f.ViaSharedSubtype = attempt.Unique(append(mixedIn(a, classes, unrelatedMembers, sym.Name), sharingMixin(a, classes[0], unrelatedMembers, sym.Name)...))
	}
	return f
}

// mixedIn finds the members, among some that are neither above nor below ours,
// that meet it in a subclass: "class C(Mixin, Base)", "class C extends Base implements I".
func mixedIn(a *attempt.Attempt, classes, unrelatedMembers []site, name string) []site {
	if len(unrelatedMembers) == 0 {
		return nil
	}
	var owners, found []site
	for _, member := range unrelatedMembers {
		owners = append(owners, member.Moved(a.DeclAt(member).Parent.At))
	}
	for _, heir := range commonHeirs(a, classes, owners) {
		// A subclass with the member of its own is an override, and leads to them itself.
		overridesOne := func(own site) bool {
			return slices.ContainsFunc(unrelatedMembers, func(member site) bool { return overrides(a, own, member) })
		}
		if !slices.ContainsFunc(MembersOf(a, []site{heir}, name), overridesOne) {
			found = append(found, MembersOf(a, Ancestors(a, heir), name)...)
		}
	}
	return attempt.Keep(found, func(at site) bool { return slices.Contains(unrelatedMembers, at) })
}

// manyMentions is where a class may have more heirs than are quick to list.
const manyMentions = 200

// commonHeirs returns the heirs of some classes that have several bases. It may leave out
// those that descend from none of the others, where these are quicker to start from.
func commonHeirs(a *attempt.Attempt, classes, others []site) []site {
	hasSeveralBases := func(heir site) bool { return mayHaveSeveralBases(a, heir) }
	if ours := mentions(a, classes); ours <= manyMentions || ours <= mentions(a, others) {
		return attempt.Keep(Descendants(a, classes...), hasSeveralBases)
	}
	return attempt.Keep(Descendants(a, others...), func(heir site) bool {
		isOurs := func(base site) bool { return slices.Contains(classes, base) }
		return hasSeveralBases(heir) && slices.ContainsFunc(Ancestors(a, heir), isOurs)
	})
}

func mentions(a *attempt.Attempt, classes []site) int {
	counted, n := map[string]bool{}, 0
	for _, class := range classes {
		if !counted[class.Word()] {
			counted[class.Word()] = true
			for _, m := range a.Matches(class.Word()) {
				n += len(m.Offsets)
			}
		}
	}
	return n
}

func mayHaveSeveralBases(a *attempt.Attempt, class site) bool {
	return MethodFor(a, class.Source) != FromBases || len(a.DeclAt(class).Bases) > 1
}

// familyByServer is for a method that implements an interface without its type
// naming that in a list of bases.
func familyByServer(a *attempt.Attempt, sym *symbol.Symbol) Family {
	if !sym.Is(source.Method) {
		return Family{}
	}
	others := attempt.Keep(symbol.DeclaredIn(a, sym.Language(), sym.Name), func(d symbol.Declared) bool {
		return d.Is(source.Method) && !sym.IsAmong(d.Site)
	})
	if !a.Offers(sym.Site.Source, attempt.Implementations) {
		if len(others) > 0 {
			a.Gap("the " + sym.Language() + " server cannot tell which methods named " + sym.Name + " override one another")
		}
		return Family{}
	}
	a.OpenAll(sym.Language(), sym.Name)
	related := attempt.Keep(ImplementersInEveryView(a, sym, others), func(at site) bool { return !sym.IsAmong(at) })
	if !sym.Traits().ImplicitInterfaces {
		return familyByDirection(a, sym, related, others)
	}
	if sym.Parent.Is(source.Interface) {
		return Family{Down: related}
	}
	// Asked about a concrete method, the server answers upwards.
	f := Family{Up: related}
	for _, d := range others {
		isCandidate := d.Parent.Is(source.Interface) && !slices.Contains(f.All(), d.Site) && sym.IsVisibleAt(d.Site)
		if isCandidate && isImplementation(a, sym, d) {
			f.ViaSharedSubtype = append(f.ViaSharedSubtype, d.Site)
		}
	}
	return f
}

// ImplementersInEveryView asks in the symbol's own view, and then from each
// candidate that this view does not cover.
func ImplementersInEveryView(a *attempt.Attempt, sym *symbol.Symbol, candidates []symbol.Declared) []attempt.Site {
	home := a.View(sym.Site.Source)
	related := attempt.Keep(a.Implementations(sym.Site), func(at site) bool {
		return at.Outside || sym.Site.Outside || a.View(at.Source) == home
	})
	for _, d := range candidates {
		isCandidate := a.View(d.Source) != home && !sym.IsAmong(d.Site) && sym.IsVisibleAt(d.Site)
		if isCandidate && isImplementation(a, sym, d) {
			related = append(related, d.Site)
		}
	}
	return attempt.Unique(related)
}

// familyOfParameter returns the parameters of one name in a method's overrides and
// bases, since a caller that names it may reach any of them.
func familyOfParameter(a *attempt.Attempt, function symbol.Declared, parameter *symbol.Symbol) Family {
	if function.Implicit || symbol.IsReceiver(a, function, parameter.Site) {
		return Family{}
	}
	f := FamilyOf(a, symbol.At(a, function.Site))
	named := func(functions []site) []site { return symbol.ParametersNamed(a, functions, parameter.Name) }
	return Family{named(f.Up), named(f.Down), named(f.ViaSharedSubtype)}
}

// familyOfProvider returns the providers of one name that hide it in some files, or that it hides.
func familyOfProvider(a *attempt.Attempt, sym *symbol.Symbol) Family {
	var f Family
	injector, ok := sym.Site.Language.(lang.Injector)
	for _, other := range symbol.Providers(a, sym.Language(), sym.Name) {
		switch {
		case !ok || sym.IsAmong(other.Site):
		case other.Parent == nil && injector.Nearness(other.Path, sym.Site.Path) > 0:
			f.Up = append(f.Up, other.Site)
		case sym.Parent == nil && injector.Nearness(sym.Site.Path, other.Path) > 0:
			f.Down = append(f.Down, other.Site)
		}
	}
	return f
}

// Mixes reports whether some object has the members of both a mixin and a class:
// the mixin is a base of the class, or of one of its heirs.
func Mixes(a *attempt.Attempt, mixin, class attempt.Site) bool {
	if !class.Traits().DuckTyped || class.Outside {
		return false
	}
	return attempt.Remember(a, mixesKey{mixin, class}, func() bool {
		inherits := func(heir site) bool { return slices.Contains(Ancestors(a, heir), mixin) }
		return inherits(class) || slices.ContainsFunc(commonHeirs(a, []site{class}, []site{mixin}), inherits)
	})
}

type mixesKey struct{ mixin, class site }

// sharingMixin finds the members, among some unrelated ones, that a mixin reaches
// through self just as it reaches ours, without declaring the name itself.
func sharingMixin(a *attempt.Attempt, class site, unrelatedMembers []site, name string) []site {
	if len(unrelatedMembers) == 0 || !class.Traits().DuckTyped {
		return nil
	}
	var found []site
	for _, base := range Ancestors(a, class) {
		d := a.DeclAt(base)
		usesName := slices.ContainsFunc(source.Words(base.Bytes()[d.Start:d.End], name), func(offset int) bool {
			return base.Moved(d.Start + offset).Has(source.OnSelf)
		})
		if base.Ignored || !usesName || len(MembersOf(a, LookupOrder(a, base), name)) > 0 {
			continue
		}
		found = append(found, attempt.Keep(unrelatedMembers, func(member site) bool {
			return slices.Contains(Ancestors(a, member.Moved(a.DeclAt(member).Parent.At)), base)
		})...)
	}
	return found
}
