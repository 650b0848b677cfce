package changes

import (
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/implicit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file finds the symbols whose last use the change took away, and new ones that have none.

// filesForUnused bounds the searches that syntax leaves open, as filesForBodies does.
const filesForUnused = 60

func symbolForRules(v *version) lang.Symbol {
	return lang.Symbol{Decl: v.decl(), Path: v.file.Path, File: v.file.Syntax()}
}

func (r *reviewer) unused() (hits []format.Hit) {
	searches := &budget{filesForUnused}
	seen := map[site]bool{}
	consider := func(at site, note string) {
		if seen[at] {
			return
		}
		seen[at] = true
		if proviso, isUnused := r.disuse(at, searches); isUnused {
			d, h := r.a.DeclAt(at), r.a.PlacedHit(at, format.Declaration)
			h.Target, h.Kind, h.Reason = d.Qualified(), string(d.Kind), note+proviso
			hits = append(hits, h)
		}
	}
	// gained is below 0 for a name that lost uses which did not just move to another file of source.
	gained := map[string]int{}
	uses := attempt.Map(r.files, func(f *changedFile) [2]map[string][]site { return [2]map[string][]site{usesIn(f.old), usesIn(f.now)} })
	for i, f := range r.files {
		for name, sites := range uses[i][0] {
			gained[name] -= len(sites)
		}
		for name, sites := range uses[i][1] {
			if r.a.IsTest(f.path) {
				sites = sites[:min(len(sites), len(uses[i][0][name]))]
			}
			gained[name] += len(sites)
		}
	}
	for i, f := range r.files {
		before, after := uses[i][0], uses[i][1]
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if len(after[name]) >= len(before[name]) {
				continue
			}
			if at, ok := idleImport(f.now, name); ok && len(after[name]) == 0 {
				h := r.a.Hit(at, format.Declaration)
				h.Target, h.Kind, h.Reason = name, "import", "no longer used"
				hits = append(hits, h)
			}
			if gained[name] >= 0 {
				continue
			}
			for _, at := range r.formerTargets(before[name]) {
				consider(at, "no longer used")
			}
		}
	}
	for _, c := range r.symbols {
		if c.old == nil && !c.isImplied && !c.now.decl().Is(source.Test) {
			consider(c.now.site(), "new, and not used")
		}
	}
	if len(r.undecided) > 0 {
		r.a.Note("%d more symbols may be unused; outline --unused goes further", len(r.undecided))
	}
	return hits
}

func isUse(at site) bool {
	return !at.Has(source.Imported) && (!at.Has(source.Declares) || at.Has(source.Shorthand))
}

// usesIn returns the uses of each name in a file, which may be nil.
func usesIn(s *workspace.Source) map[string][]site {
	uses := map[string][]site{}
	if s == nil || s.Language == nil {
		return uses
	}
	for _, name := range s.Syntax().Names {
		if at := attempt.SiteAt(s, int(name.Offset)); isUse(at) && !isReceiver(at) {
			uses[at.Word()] = append(uses[at.Word()], at)
		}
	}
	return uses
}

// idleImport returns the import that binds a name, unless the file passes that on or quotes it.
func idleImport(s *workspace.Source, name string) (bound site, ok bool) {
	if s == nil || slices.ContainsFunc(s.Syntax().Outline, func(d *source.Decl) bool { return d.Name == name && d.Is(source.ReExport) }) {
		return site{}, false
	}
	for _, offset := range source.Words(s.Bytes(), name) {
		at := attempt.SiteAt(s, offset)
		if _, isQuoted := s.Syntax().QuotedNameAt(offset); isQuoted {
			return site{}, false
		}
		if statement, ok := s.Syntax().ImportAt(offset); ok && statement.Module == "" { // export { name as other }
			return site{}, false
		}
		if _, hasAlias := at.ImportAlias(); at.Has(source.Imported) && !hasAlias && !isSourceOfImport(at) {
			bound = at
		}
	}
	return bound, bound.Exists()
}

// isSourceOfImport is true of the "a" of "from a import b", which binds nothing.
func isSourceOfImport(at site) bool {
	imported, _ := at.Syntax().ImportAt(at.Offset)
	text := string(at.Bytes()[imported.Start:imported.End])
	module := strings.Index(text, imported.Module)
	end := imported.Start + module + len(imported.Module)
	return module > 0 && imported.Start+module <= at.Offset && at.Offset < end && end < imported.End
}

// formerTargets returns the declarations that some uses in an old version of a file may have meant.
// No server knows that version, so a name with several declarations needs further evidence.
func (r *reviewer) formerTargets(uses []site) (targets []site) {
	const commonName = 100
	old, name := uses[0].Source, uses[0].Word()
	matches := r.a.Matches(name)
	if len(matches) > commonName {
		return nil
	}
	candidates := attempt.Keep(symbol.DeclaredIn(r.a, old.LanguageName(), name), func(d symbol.Declared) bool { return d.Rank == source.Named })
	for _, d := range candidates {
		isNear := symbol.Namespace(d.Source) == symbol.Namespace(old)
		mayMean := func(use site) bool {
			if d.IsMember() {
				return use.Has(source.Member) && (isNear || len(candidates) == 1 || source.Words(old.Bytes(), d.Owner) != nil)
			}
			isImported := slices.ContainsFunc(source.Words(old.Bytes(), name), func(offset int) bool { return use.Moved(offset).Has(source.Imported) })
			namesModule := source.Words(old.Bytes(), attempt.ModuleName(d.Source)) != nil
			return isNear && !use.Has(source.Member) || (isImported || use.Has(source.Member)) && (namesModule || isImported && len(candidates) == 1)
		}
		if slices.ContainsFunc(uses, mayMean) {
			targets = append(targets, d.Site)
		}
	}
	return targets
}

// disuse reports whether a symbol is surely out of use, and what is to be added to saying so.
func (r *reviewer) disuse(at site, searches *budget) (proviso string, isUnused bool) {
	d := r.a.DeclAt(at)
	isOwn := func(use site) bool { return use.Source == at.Source && (d.Contains(use.Offset) || isReceiver(use)) }
	counts := func(use site) bool { return isUse(use) && !isOwn(use) }
	uses := attempt.Keep(r.a.CodeSites(at.LanguageName(), d.Name), counts)
	isInOwnFile := func(use site) bool { return use.Source == at.Source && use.Has(source.OnSelf) == d.IsMember() }
	isOnlyMeaning := len(symbol.DeclaredIn(r.a, at.LanguageName(), d.Name)) == 1 && !d.IsMember()
	isInSource := func(use site) bool { return r.a.IsTest(at.Path) || !r.a.IsTest(use.Path) }
	if slices.ContainsFunc(uses, isInOwnFile) || isOnlyMeaning && slices.ContainsFunc(uses, isInSource) || d.Implicit || d.Constructs {
		return "", false
	}
	isSureUse := func(use site) bool {
		return isInSource(use) && r.a.IsResolvedInProcess(use) && slices.Contains(r.a.Targets(use), at)
	}
	if slices.ContainsFunc(uses, isSureUse) {
		return "", false
	}
	if !searches.allows(r.a, at.LanguageName(), d.Name) {
		r.undecided = append(r.undecided, d.Name)
		return "", false
	}
	sym := symbol.At(r.a, at)
	search := refs.Find(r.a, sym)
	isLookedUp := func(mention site) bool { return mention.Language != nil && isLookup(mention) }
	uses = attempt.Keep(search.Sites(format.Reference, format.Related, format.Possible, format.Unchecked), counts)
	uses = append(uses, attempt.Keep(search.Sites(format.Mention), isLookedUp)...)
	switch {
	case r.a.OutOfTime(), slices.ContainsFunc(uses, isInSource), len(search.Family.Up) > 0, len(implicit.Users(r.a, sym, search.Family)) > 0:
		return "", false
	case len(uses) > 0:
		return ", except by tests", true
	case slices.ContainsFunc(search.Sites(format.Reference), func(use site) bool { return use.Has(source.Imported) }):
		return ", though it is imported or exported", true
	}
	return "", true
}

// isReceiver recognises the type before the name of one of its own methods.
func isReceiver(use site) bool {
	method := use.Syntax().Outline.FunctionAround(use.Offset)
	return method != nil && method.Owner == use.Word() && method.Head <= use.Offset && use.Offset < method.At
}

// isLookup reports whether a string may be looked up as code.
func isLookup(at site) bool {
	quoted, isQuoted := at.Syntax().QuotedNameAt(at.Offset)
	return isQuoted && quoted.Lookup != source.AsExport || isInString(at) && qualifierOf(at) != ""
}
