package hierarchy

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// This file finds the types that match one another by their members alone.

// OwnerOf returns the type that a member belongs to. A method may be declared apart from it.
func OwnerOf(a *attempt.Attempt, member attempt.Site) (attempt.Site, bool) {
	d := a.DeclAt(member)
	if d.Parent.IsType() {
		return member.Moved(d.Parent.At), true
	}
	if d.Is(source.Method) && d.Owner != "" && !member.Outside {
		for _, owner := range symbol.DeclaredIn(a, member.LanguageName(), d.Owner) {
			if owner.IsType() && symbol.Namespace(owner.Source) == symbol.Namespace(member.Source) {
				return owner.Site, true
			}
		}
	}
	return site{}, false
}

// MayMatch reports whether one of two members belongs to an interface or a
// protocol, and the other to a class that has all of its methods.
func MayMatch(a *attempt.Attempt, x, y attempt.Site) bool {
	return x.Traits().DuckTyped && (satisfies(a, x, y) || satisfies(a, y, x))
}

func satisfies(a *attempt.Attempt, member, required site) bool {
	class, protocol := a.DeclAt(member).Parent, a.DeclAt(required).Parent
	if member.Outside || !class.Is(source.Class) || protocol == nil {
		return false
	}
	// A library's abstract class is often a protocol in all but name.
	if !protocol.Structural && (!required.Outside || !a.DeclAt(required).Abstract) {
		return false
	}
	lineage := append(Ancestors(a, member.Moved(class.At)), member.Moved(class.At))
	return !slices.ContainsFunc(a.Outline(required.Source).Members(protocol), func(d *source.Decl) bool {
		isNeeded := !d.Optional && (protocol.Structural || d.Abstract) && d.Name[0] != '['
		return isNeeded && len(MembersOf(a, lineage, d.Name)) == 0
	})
}

// MayBeDouble reports whether a member's class is named like a test's stand-in for
// the class of another.
func MayBeDouble(a *attempt.Attempt, double, original attempt.Site) bool {
	fake, class := a.DeclAt(double).Parent, a.DeclAt(original).Parent
	if !double.Traits().DuckTyped || double.Ignored || !fake.Is(source.Class) || !class.IsType() {
		return false
	}
	name := strings.ToLower(strings.Trim(fake.Name, "_"))
	return slices.ContainsFunc([]string{"fake", "mock", "stub", "dummy", "spy"}, func(mark string) bool {
		rest := strings.TrimSuffix(strings.TrimPrefix(name, mark), mark)
		return rest != name && strings.Contains(strings.ToLower(class.Name), rest)
	})
}

// MayFlowInto reports whether a key's object literal could be a value of the type
// that has a member: it has no other keys than the type, or all that the type requires.
func MayFlowInto(a *attempt.Attempt, key, member attempt.Site) bool {
	shape := a.DeclAt(member).Parent
	offsets := key.Syntax().KeysBeside(key.Offset)
	if shape == nil || !shape.Structural || offsets == nil {
		return false
	}
	keys := map[string]bool{}
	for _, offset := range offsets {
		keys[key.Moved(offset).Word()] = true
	}
	hasRequired, required := true, 0
	for _, class := range append(Ancestors(a, member.Moved(shape.At)), member.Moved(shape.At)) {
		for _, d := range a.Outline(class.Source).Members(a.DeclAt(class)) {
			if !d.Optional {
				hasRequired = hasRequired && slices.ContainsFunc(offsets, func(offset int) bool { return key.Moved(offset).Word() == d.Name })
				required++
			}
			delete(keys, d.Name)
		}
	}
	return len(keys) == 0 || hasRequired && required > 0
}

// CanStandIn reports whether a member's class has every public method of another's,
// so that its objects work wherever those of the other do.
func CanStandIn(a *attempt.Attempt, member, other attempt.Site) bool {
	class, replaced := a.DeclAt(member).Parent, a.DeclAt(other).Parent
	if !member.Traits().DuckTyped || other.Ignored || !class.Is(source.Class) || !replaced.Is(source.Class) {
		return false
	}
	lineage := append(Ancestors(a, member.Moved(class.At)), member.Moved(class.At))
	return !slices.ContainsFunc(a.Outline(other.Source).Members(replaced), func(d *source.Decl) bool {
		isPublic := d.Is(source.Method) && !d.Implicit && !d.Private && !strings.HasPrefix(d.Name, "_")
		return isPublic && len(MembersOf(a, lineage, d.Name)) == 0
	})
}

// MayOverrideUnseen reports whether a method may override another through a link that
// no server follows: a base that is a variable or a parameter, or objects that are joined at run time.
func MayOverrideUnseen(a *attempt.Attempt, method, base attempt.Site) bool {
	d, overridden := a.DeclAt(method), a.DeclAt(base)
	if method.Ignored || !d.Is(source.Method) || !overridden.Is(source.Method) || overridden.Owner == "" {
		return false
	}
	mayHaveOpenBase := method.Traits().OpenBases && d.Parent.IsType() && overrides(a, method, base)
	if !method.Traits().DuckTyped && !mayHaveOpenBase {
		return false
	}
	if d.Parent.IsType() {
		class := method.Moved(d.Parent.At)
		return slices.ContainsFunc(UnresolvedBases(a, append(Ancestors(a, class), class)), func(name site) bool {
			return mayHaveOpenBase || len(a.Meaning(name)) > 0 // Otherwise it is from a library that is not installed.
		})
	}
	return d.Owner != overridden.Owner && source.Words(method.Bytes(), overridden.Owner) != nil
}

// ShapesClassOf reports whether a member's class is named in the header of another
// member's class without being a base, as a metaclass is.
func ShapesClassOf(a *attempt.Attempt, shaper, member attempt.Site) bool {
	meta, class := a.DeclAt(shaper).Parent, a.DeclAt(member).Parent
	if shaper.Ignored || member.Ignored || !meta.Is(source.Class) || !class.Is(source.Class) {
		return false
	}
	return slices.ContainsFunc(append(Ancestors(a, member.Moved(class.At)), member.Moved(class.At)), func(base site) bool {
		d := a.DeclAt(base)
		names := base.Syntax().NamesIn(source.Span{Start: d.At, End: d.HeaderEnd})
		for i := 1; i < len(names); i++ {
			if names[i-1].Role.Has(source.ArgumentLabel) && base.Moved(int(names[i].Offset)).Word() == meta.Name {
				return true
			}
		}
		return false
	})
}
