package rename

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds the symbols that must be renamed together.

// oneForOverloads makes one choice of the overloads of a function, and of what overrides
// those. It also returns the others.
func oneForOverloads(a *attempt.Attempt, symbols []*symbol.Symbol) (choices, overloads []*symbol.Symbol) {
	if len(symbols) < 2 || len(symbols) > refs.MostSearched {
		return symbols, nil
	}
	for _, first := range symbols {
		set := attempt.Keep(symbols, func(sym *symbol.Symbol) bool { return sym == first || isOverloadOf(first, sym) })
		if len(set) == 1 {
			continue
		}
		var together []*symbol.Symbol
		for _, sym := range set {
			together = withNew(together, wholeFamily(a, sym))
		}
		if !slices.ContainsFunc(symbols, func(s *symbol.Symbol) bool { return !symbol.AnyAmong(together, s.Sites...) }) {
			return set[:1], set[1:]
		}
	}
	return symbols, nil
}

// isOverloadOf is true of two functions of one name that some file declares side by side.
func isOverloadOf(x, y *symbol.Symbol) bool {
	_, hasOverloads := x.Site.Language.(lang.Overloader)
	sharesFile := slices.ContainsFunc(x.Sites, func(at site) bool { return slices.Contains(attempt.SourcesOf(y.Sites), at.Source) })
	return hasOverloads && sharesFile && x.Callable && y.Callable && x.Qualified() == y.Qualified()
}

// oneForFamily makes one choice of a method and its overrides.
func oneForFamily(a *attempt.Attempt, symbols []*symbol.Symbol) []*symbol.Symbol {
	if own := attempt.Keep(symbols, func(sym *symbol.Symbol) bool { return !isVendored(a, sym.Site) }); len(own) > 0 {
		symbols = own
	}
	if len(symbols) < 2 || len(symbols) > refs.MostSearched {
		return symbols
	}
	together := wholeFamily(a, symbols[0])
	if slices.ContainsFunc(symbols, func(s *symbol.Symbol) bool { return !symbol.AnyAmong(together, s.Sites...) }) {
		return symbols
	}
	return symbols[:1]
}

// wholeFamily returns a symbol and every member that overrides or is overridden
// by one of those returned.
func wholeFamily(a *attempt.Attempt, sym *symbol.Symbol) []*symbol.Symbol {
	members := []*symbol.Symbol{sym}
	for i := 0; i < len(members); i++ {
		if !isForeign(a, members[i].Site) {
			members = withNew(members, symbol.Join(a, hierarchy.FamilyOf(a, members[i]).All()))
		}
	}
	return members
}

func withNew(members, more []*symbol.Symbol) []*symbol.Symbol {
	for _, sym := range more {
		if !symbol.AnyAmong(members, sym.Sites...) {
			members = append(members, sym)
		}
	}
	return members
}

// searchMembers finds the uses of a symbol's whole family. Its error is a reason to decline.
func (r *renaming) searchMembers(sym *symbol.Symbol) error {
	// Where interfaces are implicit, a method matches a dependency's by accident.
	// The server objects if that match is relied on.
	matchesByAccident := sym.Traits().ImplicitInterfaces
	r.members = wholeFamily(r.a, sym)
	for _, overload := range r.overloads {
		r.members = withNew(r.members, wholeFamily(r.a, overload))
	}
	if len(r.overloads) > 0 {
		r.a.Note("all %d overloads are renamed; for one of them, give its path:line", len(r.overloads)+1)
	}
	for i := 0; i < len(r.members); i++ {
		member := r.members[i]
		if isForeign(r.a, member.Site) && !matchesByAccident {
			return fmt.Errorf("it overrides, or shares a use with, %s, which is declared outside the workspace, at %s", member.Qualified(), member.Site)
		}
		if !isForeign(r.a, member.Site) && !r.covers(member) {
			search := refs.Find(r.a, member)
			search.ExpandMacros()
			r.merge(search)
			r.addSharers(search)
		}
	}
	for _, member := range r.ownMembers() {
		if required := hierarchy.ImplementedForHeirs(r.a, member); len(required) > 0 {
			return fmt.Errorf("in an heir of %s it implements %s, which is declared outside the workspace", member.Owner, r.a.DeclAt(required[0]).Qualified())
		}
	}
	for _, at := range r.Sites(format.Related) {
		target := r.Verdicts[at].Target
		if isForeign(r.a, target) && !matchesByAccident {
			return fmt.Errorf("it is tied to a member that is declared outside the workspace, at %s", target)
		}
		if isForeign(r.a, target) {
			r.Verdicts[at] = refs.Classification{Verdict: format.Other, Target: target}
		}
	}
	return nil
}

// covers spares the search for an override whose uses were each resolved along with its base's.
func (r *renaming) covers(member *symbol.Symbol) bool {
	return r.Search != nil && member.IsMember() && !member.Provides && r.Verdicts[member.Site].Verdict == format.Related &&
		member.Traits().Relatives == lang.RelativesExcluded && len(hierarchy.FamilyOf(r.a, member).Down) == 0
}

// merge keeps the stronger of two verdicts on a site.
func (r *renaming) merge(search *refs.Search) {
	if r.Search == nil {
		r.Search = search
		return
	}
	strength := []format.Verdict{format.Other, format.Mention, format.Possible, format.Related, format.Reference, format.Declaration}
	for at, c := range search.Verdicts {
		if slices.Index(strength, c.Verdict) > slices.Index(strength, r.Verdicts[at].Verdict) {
			r.Verdicts[at] = c
		}
	}
	maps.Copy(r.Listed, search.Listed)
	r.InIgnoredFiles = append(r.InIgnoredFiles, search.InIgnoredFiles...)
}

// addSharers adds the symbols that share a use with one, as in "x.save()" where x
// is one of two types, or in an import with a fallback. Renaming only one would
// break that use.
func (r *renaming) addSharers(search *refs.Search) {
	sym := search.Symbol
	if !sym.Site.Language.MayShareUses(sym.Decl) {
		return
	}
	uses := attempt.Keep(search.Sites(format.Reference, format.Related), func(at site) bool {
		return at.Word() == r.old && (!sym.IsMember() || at.Has(source.Member))
	})
	for i, targets := range attempt.Map(uses, r.a.Targets) {
		for _, target := range targets {
			isNew := len(targets) > 1 && target.Word() == r.old && !symbol.AnyAmong(r.members, target)
			if d := r.a.DeclAt(target); isNew && d.IsMember() == sym.IsMember() && !d.Namesake {
				r.a.Note("%s (%s) is renamed too, since %s may mean either", r.a.DeclAt(target).Qualified(), target, uses[i])
				r.members = withNew(r.members, wholeFamily(r.a, symbol.At(r.a, target)))
			}
		}
	}
}

// importersOfOwner returns some files that import the structural type whose member is renamed.
// They may depend on its name without spelling it, so no time limit keeps them from being checked.
func (r *renaming) importersOfOwner() []*workspace.Source {
	const most = 10
	owner := r.Symbol.Parent
	if owner == nil || !owner.Structural {
		return nil
	}
	imports := attempt.Keep(r.a.CodeSites(r.Symbol.Language(), owner.Name), func(at site) bool { return at.Has(source.Imported) })
	files := attempt.SourcesOf(imports)
	return files[:min(len(files), most)]
}
