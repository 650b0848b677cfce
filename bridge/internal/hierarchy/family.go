package hierarchy

import (
	"slices"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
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

// FamilyOf returns the family of a symbol, which is empty unless that is a member.
func FamilyOf(a *attempt.Attempt, sym *symbol.Symbol) Family {
	if !sym.IsMember() || sym.Is(source.Constructor) {
		return Family{}
	}
	if MethodFor(a, sym.Site.Source) == FromImplementations {
		return familyByServer(a, sym)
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
			f.Up = append(f.Up, MembersOf(a, Ancestors(a, at.Moved(parent.At)), sym.Name)...)
		}
	}
	if len(classes) == 0 {
		return f
	}
	candidates := attempt.Keep(symbol.DeclaredIn(a, sym.Language(), sym.Name), func(d symbol.Declared) bool {
		return d.Parent.IsType() && !sym.IsAmong(d.Site) && !slices.Contains(f.Up, d.Site)
	})
	overrides := attempt.Map(candidates, func(d symbol.Declared) bool {
		return slices.ContainsFunc(Ancestors(a, d.ParentSite()), func(base site) bool { return slices.Contains(classes, base) })
	})
	var unrelatedMembers []site
	for i, d := range candidates {
		if overrides[i] {
			f.Down = append(f.Down, d.Site)
		} else {
			unrelatedMembers = append(unrelatedMembers, d.Site)
		}
	}
	if !sym.Implicit {
		f.ViaSharedSubtype = mixedIn(a, classes, unrelatedMembers, sym.Name)
	}
	return f
}

// mixedIn finds the members, among some that are neither above nor below ours,
// that meet it in a subclass: "class C(Mixin, Base)", "class C extends Base implements I".
func mixedIn(a *attempt.Attempt, classes, unrelatedMembers []site, name string) []site {
	if len(unrelatedMembers) == 0 {
		return nil
	}
	var found []site
	for _, heir := range Descendants(a, classes...) {
		// A subclass with the member of its own is an override, and leads to them itself.
		if mayHaveSeveralBases(a, heir) && len(MembersOf(a, []site{heir}, name)) == 0 {
			found = append(found, MembersOf(a, Ancestors(a, heir), name)...)
		}
	}
	return attempt.Keep(found, func(at site) bool { return slices.Contains(unrelatedMembers, at) })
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
	notSelf := func(at site) bool { return !sym.IsAmong(at) }
	related := attempt.Keep(ImplementersInEveryView(a, sym, others), notSelf)
	var f Family
	switch {
	case sym.Parent.Is(source.Interface):
		return Family{Down: related}
	case sym.Traits().ImplicitInterfaces: // Asked about a concrete method, the server answers upwards.
		f.Up = related
	default:
		f.Up = attempt.Keep(a.Declaration(sym.Site), notSelf)
		f.Down = attempt.Keep(related, func(at site) bool { return !slices.Contains(f.Up, at) && !sym.Parent.Is(source.Extension) })
	}
	for _, d := range others {
		isCandidate := d.Parent.Is(source.Interface) && !slices.Contains(f.All(), d.Site) && sym.IsVisibleAt(d.Site)
		if isCandidate && sym.IsAmong(a.Implementations(d.Site)...) {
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
		if isCandidate && sym.IsAmong(a.Implementations(d.Site)...) {
			related = append(related, d.Site)
		}
	}
	return attempt.Unique(related)
}

// StructuralMatch returns a test for the members of an interface or a protocol
// that a method's class could satisfy without naming it.
func StructuralMatch(a *attempt.Attempt, sym *symbol.Symbol) func(member attempt.Site) bool {
	if !sym.Callable || !sym.Parent.Is(source.Class) || sym.Site.Outside {
		return func(site) bool { return false }
	}
	class := sym.Site.Moved(sym.Parent.At)
	lineage := sync.OnceValue(func() []site { return append(Ancestors(a, class), class) })
	return func(member site) bool {
		if member.Ignored {
			return false
		}
		protocol := a.DeclAt(member).Parent
		if protocol == nil || !protocol.Structural {
			return false
		}
		return !slices.ContainsFunc(a.Outline(member.Source).Members(protocol), func(required *source.Decl) bool {
			return required.Callable && !required.Optional && len(MembersOf(a, lineage(), required.Name)) == 0
		})
	}
}
