package rename

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// clashes returns the uses of the new name that the rename would collide with,
// capture or be captured by.
func (r *renaming) clashes() []site {
	var found []site
	for _, member := range r.members {
		if !isForeign(r.a, member.Site) {
			found = append(found, r.rivalDeclarations(member)...)
		}
	}
	isInScope := !r.Symbol.IsMember() || r.Symbol.Traits().MembersInScope
	if r.aliases != nil || isInScope && r.Symbol.Rank != source.Incidental {
		found = append(found, r.captures(r.certain())...)
	} else if r.Symbol.IsMember() || r.Symbol.Is(source.Property) {
		found = append(found, r.captures(attempt.Keep(r.certain(), isBareInTemplate))...)
	}
	found = append(found, r.rivalsOnInstance()...)
	if r.Symbol.Traits().TextualMacros {
		found = append(found, r.capturesInMacros()...)
	}
	if r.Symbol.Traits().MembersInScope {
		found = slices.Concat(found, r.hiddenByInherited(), r.hidesInHeirs(), r.hidesInPackage())
	}
	return attempt.Unique(slices.DeleteFunc(found, r.isInOtherNamespace))
}

// isInOtherNamespace is true of a method's name for a field, and the reverse, where the two never meet.
func (r *renaming) isInOtherNamespace(at site) bool {
	if !at.Traits().FieldsApart {
		return false
	}
	d := r.a.DeclAt(append(r.a.Meaning(at), at)[0])
	isValue := func(d *source.Decl) bool { return d.Is(source.Field, source.Variable) && !d.HasAccessor }
	return d.Is(source.Method) && isValue(r.Symbol.Decl) || isValue(d) && r.Symbol.Is(source.Method)
}

// rivalDeclarations returns those of the new name beside a symbol, above it or below it.
func (r *renaming) rivalDeclarations(sym *symbol.Symbol) []site {
	var found []site
	class, isMember := hierarchy.OwnerOf(r.a, sym.Site)
	if isMember {
		found = hierarchy.MembersOf(r.a, hierarchy.Ancestors(r.a, class), r.new)
		found = append(found, hierarchy.InOtherExtensions(r.a, class, r.new)...)
	}
	for _, d := range symbol.DeclaredIn(r.a, sym.Language(), r.new) {
		sameScope := d.Owner == sym.Owner && d.Rank == sym.Rank && (d.Rank == source.Named || d.Parent == sym.Parent)
		isBeside := sameScope && (symbol.Namespace(d.Source) == symbol.Namespace(sym.Site.Source) || d.Global && sym.Global)
		if sameScope && sym.Traits().MembersInScope && isInPackageOf(d.Site, sym) {
			isBeside = true
		}
		if d.Is(source.Macro) && d.Global { // It would replace the name wherever it is seen.
			isBeside = true
		}
		if isBeside || isMember && r.isInHeirOf(class, d.Site) || sym.Provides && d.Provides {
			found = append(found, d.Site)
		}
	}
	return found
}

func (r *renaming) isInHeirOf(class, member site) bool {
	owner, ok := hierarchy.OwnerOf(r.a, member)
	return ok && slices.Contains(hierarchy.Ancestors(r.a, owner), class)
}

// isInScopeLookup is true of a name that is looked up in the scopes around it,
// and not in an object, a module or a list of parameters.
func isInScopeLookup(at site) bool {
	_, aliased := at.ImportAlias()
	return !aliased && !at.Has(source.Member|source.ArgumentLabel|source.Key)
}

// isBareInTemplate is true of a name that a component looks up among its variables and its members alike.
func isBareInTemplate(at site) bool {
	return lang.HasTemplate(at.Language, at.Path) && isBareUse(at) && !at.Has(source.Shorthand)
}

// rivalsOnInstance finds a key of another option of a component, which would become the same member.
func (r *renaming) rivalsOnInstance() []site {
	isInstanceMember := func(at site) bool { return slices.Contains(at.Syntax().InstanceMembers, at.Offset) }
	files := attempt.SourcesOf(attempt.Keep(r.Symbol.Sites, isInstanceMember))
	if len(files) == 0 {
		return nil
	}
	return attempt.Keep(r.a.CodeSites(r.Symbol.Language(), r.new), func(at site) bool {
		return slices.Contains(files, at.Source) && isInstanceMember(at)
	})
}

// capturesInMacros finds a local that one of the two names would meet where a macro is used.
func (r *renaming) capturesInMacros() []site {
	inMacros := attempt.Keep(r.certain(), func(at site) bool { return at.Syntax().IsIn(source.MacroBody, at.Offset) })
	return attempt.Keep(r.a.CodeSites(r.Symbol.Language(), r.new), func(use site) bool {
		hidesOurs := func(at site) bool { return symbol.LandsNear(r.a, at, symbol.At(r.a, use)) }
		return symbol.LandsNear(r.a, use, r.Symbol) || use.Has(source.Declares) && slices.ContainsFunc(inMacros, hidesOurs)
	})
}

// captures looks at the files in which the new name and one of some sites stand unqualified.
func (r *renaming) captures(sites []site) []site {
	ours := map[*workspace.Source][]site{}
	for _, at := range attempt.Keep(sites, isInScopeLookup) {
		ours[at.Source] = append(ours[at.Source], at)
	}
	theirs := attempt.Keep(r.a.CodeSites(r.Symbol.Language(), r.new), func(use site) bool {
		return len(ours[use.Source]) > 0 && isInScopeLookup(use)
	})
	return attempt.Keep(theirs, func(use site) bool { return r.meets(use, ours[use.Source], theirs) })
}

// meets reports whether a use of the new name shares a scope with one of ours. It
// does unless one of the two is local to a function where the other does not appear.
func (r *renaming) meets(use site, ours, theirs []site) bool {
	outline := r.a.Outline(use.Source)
	anyWithin := func(scope *source.Decl, sites ...site) bool {
		return slices.ContainsFunc(sites, func(at site) bool { return at.Source == use.Source && (scope == nil || scope.Contains(at.Offset)) })
	}
	isOurLocal := r.aliases == nil && r.Symbol.Rank == source.Local
	if scope, ok := r.Symbol.Site.Syntax().ScopeOf(r.Symbol.Site.Offset); ok && isOurLocal && !scope.Contains(use.Offset) {
		return false
	}
	// A parameter is a local of each override that has it.
	if isOurLocal && !slices.ContainsFunc(ours, func(at site) bool {
		return at.Has(source.Declares) && anyWithin(outline.FunctionAround(at.Offset), use)
	}) {
		return false
	}
	// An import inside a function binds the name there alone.
	imports := attempt.Keep(theirs, func(at site) bool { return at.Has(source.Imported) })
	if scope := outline.FunctionAround(use.Offset); scope != nil && anyWithin(scope, imports...) && !anyWithin(scope, ours...) {
		return false
	}

	meaning := append(r.a.Meaning(use), use)[0]
	d := r.a.DeclAt(meaning)
	scope, hasScope := meaning.Syntax().ScopeOf(meaning.Offset)
	switch {
	case r.Symbol.IsAmong(meaning), r.isPairedWithOurs(meaning):
		return false
	case hasScope && meaning.Source == use.Source:
		return slices.ContainsFunc(ours, func(at site) bool { return scope.Contains(at.Offset) })
	case d.IsMember() && isBareInTemplate(use):
		return true
	case d.IsMember() && use.Traits().MembersInScope:
		class := outline.Around(use.Offset, (*source.Decl).IsType)
		return anyWithin(class, ours...)
	case d.IsMember():
		return use.Traits().MembersInClassScope && meaning.Source == use.Source && slices.ContainsFunc(ours, func(at site) bool {
			return outline.Around(at.Offset, func(d *source.Decl) bool { return d.Callable || d.IsType() }) == d.Parent
		})
	case d.Rank == source.Local && meaning.Source == use.Source:
		return anyWithin(outline.FunctionAround(meaning.Offset), ours...)
	}
	return true
}

// isPairedWithOurs recognises the second name of "const {old: new} = lib", which
// the rename turns back into a shorthand.
func (r *renaming) isPairedWithOurs(at site) bool {
	key, ok := partner(at)
	return ok && at.Has(source.KeyedValue) && r.Verdicts[key].Verdict == format.Reference
}
