// Package resolve finds the symbols that a name, a qualified name or a place means.
package resolve

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/members"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

type site = attempt.Site

// maxProbes bounds the uses that are resolved to find an undeclared name's meanings.
const maxProbes = 300

// Symbols returns every meaning of a spec, in order of place.
func Symbols(a *attempt.Attempt, spec Spec) ([]*symbol.Symbol, error) {
	symbols, err := meanings(a, spec)
	if len(symbols) == 0 && spec.Name != "" {
		a.GapIfAbsent(spec.Name)
	}
	for _, sym := range symbols {
		if sym.Rank != source.Local || symbol.CanBeNamed(sym.Site) {
			a.GapIfAbsent(sym.Name)
		}
	}
	for _, sym := range symbols {
		a.OverlookAbsent(sym.Name)
		for _, at := range sym.Sites {
			a.NoteDeclaringFile(at.Source)
		}
	}
	return symbols, err
}

func meanings(a *attempt.Attempt, spec Spec) ([]*symbol.Symbol, error) {
	if spec.Place.Path != "" {
		if err := a.CheckPath(spec.Place.Path); err != nil {
			return nil, err
		}
	}
	if spec.Place.Line > 0 {
		return atPlace(a, spec)
	}
	matches := matchesAt(a, spec)
	candidates := attempt.Keep(matches, func(m workspace.Match) bool { return mayFit(spec.Qualifiers, m) })
	found := best(spec.Qualifiers, symbol.DeclaredAmong(a, candidates, spec.Name))
	if len(found) > 0 && found[0].Rank == source.Named {
		return symbol.Join(a, symbol.SitesOf(found)), nil
	}
	if symbols := throughUses(a, spec, matches, found); len(symbols) > 0 {
		return symbols, nil
	}
	if symbols := inherited(a, spec); len(symbols) > 0 {
		return symbols, nil
	}
	if symbols := inComments(a, matches); len(symbols) > 0 {
		return symbols, nil
	}
	for _, m := range matches {
		if slices.ContainsFunc(m.Offsets, func(offset int) bool { return m.Syntax().MayMisread(m.Bytes(), offset) }) {
			a.GapIfBroken(m.Source)
		}
	}
	return nil, nil
}

// ForSearch is [Symbols] for a question that goes on to need a server, which
// starts while the files are parsed.
func ForSearch(a *attempt.Attempt, spec Spec) ([]*symbol.Symbol, error) {
	if spec.Name != "" {
		counts := map[string]int{}
		for _, m := range matchesAt(a, spec) {
			if m.Language != nil {
				counts[m.LanguageName()]++
			}
		}
		if len(counts) > 0 {
			languages := slices.Sorted(maps.Keys(counts))
			a.Prestart(slices.MaxFunc(languages, func(x, y string) int { return counts[x] - counts[y] }))
		}
	}
	return Symbols(a, spec)
}

// ForEdit is [ForSearch] among the files that have a server. No edit can be meant for the others.
func ForEdit(a *attempt.Attempt, spec Spec) ([]*symbol.Symbol, error) {
	spec.servedOnly = true
	symbols, err := ForSearch(a, spec)
	if len(symbols) > 0 || err != nil {
		return symbols, err
	}
	spec.servedOnly = false // The gap then explains why nothing was found.
	return Symbols(a, spec)
}

// matchesAt returns the occurrences in the spec's place, which may be one ignored file.
func matchesAt(a *attempt.Attempt, spec Spec) []workspace.Match {
	matches := attempt.Keep(a.Matches(spec.Name), func(m workspace.Match) bool {
		if m.Language == nil || a.Servers.Profile(m.LanguageName()) != nil {
			return spec.Place.Holds(m.Path)
		}
		// A file that no server reads makes the answer incomplete, so it counts only if it could matter.
		return spec.Place.Holds(m.Path) && mayFit(spec.Qualifiers, m) && !spec.servedOnly
	})
	if spec.Place.Path == "" {
		return matches
	}
	if f, err := a.File(spec.Place.Path); err == nil && f.Ignored {
		if s := a.Load(f); s != nil {
			matches = append(matches, workspace.Match{Source: s, Offsets: source.Words(s.Bytes(), spec.Name)})
		}
	}
	return matches
}

// throughUses finds a name that is imported from a dependency, is an alias or a
// local, or is declared outside the path.
func throughUses(a *attempt.Attempt, spec Spec, matches []workspace.Match, found []symbol.Declared) []*symbol.Symbol {
	uses := usesToProbe(a, spec, matches)
	firstUse := map[site]site{}
	var afterQualifier []symbol.Declared
	for i, targets := range attempt.Map(uses, a.Meaning) {
		for _, target := range targets {
			d := symbol.Declared{Site: target, Decl: a.DeclAt(target)}
			if !firstUse[target].Exists() {
				firstUse[target] = uses[i]
				found = append(found, d)
			}
			if len(spec.Qualifiers) == 1 && uses[i].Receiver() == spec.Qualifiers[0] {
				afterQualifier = append(afterQualifier, d)
			}
		}
	}
	found = best(spec.Qualifiers, found)
	if len(found) == 0 { // The qualifier is a variable or an alias, as the code writes it.
		found = best(nil, afterQualifier)
	}
	symbols := withUses(symbol.Join(a, symbol.SitesOf(found)), firstUse)
	for _, sym := range symbols {
		sym.Asked = spec.Name
	}
	return symbols
}

func withUses(symbols []*symbol.Symbol, useOf map[site]site) []*symbol.Symbol {
	for _, sym := range symbols {
		for _, at := range sym.Sites {
			sym.Use = cmp.Or(sym.Use, useOf[at])
		}
	}
	return symbols
}

// usesToProbe returns the uses of a name in order, or a sample of them.
func usesToProbe(a *attempt.Attempt, spec Spec, matches []workspace.Match) []site {
	var uses, bundled []site
	for _, m := range matches {
		code := attempt.Keep(attempt.Occurrences(m), func(at site) bool { return at.IsCode() && at.IsWhole(spec.Name) })
		if m.IsBundle() {
			bundled = append(bundled, code...)
		} else {
			uses = append(uses, code...)
		}
	}
	if len(uses) == 0 {
		uses = bundled
	}
	if len(uses) <= maxProbes {
		return uses
	}
	a.Note("the meanings of %s come from a sample of its %d uses; give path to look in one place", spec.Name, len(uses))
	return attempt.Unique(sample(uses, attempt.Last(spec.Qualifiers)))
}

// sample takes one use for each receiver, a few with the wanted one, and then
// one for each receiver in each file.
func sample(uses []site, wanted string) []site {
	const withWanted = 10
	type inFile struct{ receiver, path string }
	seen, seenInFile := map[string]bool{}, map[inFile]bool{}
	var first, rest []site
	for _, use := range uses {
		receiver := use.Receiver()
		isWanted := wanted != "" && receiver == wanted && len(first) < withWanted
		if !seen[receiver] || isWanted {
			first = append(first, use)
		} else if !seenInFile[inFile{receiver, use.Path}] {
			rest = append(rest, use)
		}
		seen[receiver] = true
		seenInFile[inFile{receiver, use.Path}] = true
	}
	all := slices.Concat(first, rest)
	return all[:min(len(all), maxProbes)]
}

// inComments finds a type that a comment declares, where the server agrees that it does.
func inComments(a *attempt.Attempt, matches []workspace.Match) []*symbol.Symbol {
	var declared []site
	for _, m := range matches {
		language, ok := m.Language.(lang.CommentDeclarer)
		if !ok {
			continue
		}
		for _, at := range attempt.Occurrences(m) {
			text, _ := at.Syntax().TextAt(at.Offset)
			if text.IsComment() && language.MayDeclareNext(at.Bytes()[text.Start:at.Offset]) && slices.Contains(a.Targets(at), at) {
				declared = append(declared, at)
			}
		}
	}
	return symbol.Join(a, declared)
}

// inherited understands "Sub.m" where a base of Sub declares m.
func inherited(a *attempt.Attempt, spec Spec) []*symbol.Symbol {
	if len(spec.Qualifiers) == 0 {
		return nil
	}
	last := len(spec.Qualifiers) - 1
	owner := spec.Qualifiers[last]
	var sites []site
	for _, class := range best(spec.Qualifiers[:last], symbol.DeclaredAmong(a, matchesAt(a, Spec{Name: owner, servedOnly: true}), owner)) {
		if !class.IsType() || !spec.Place.Holds(class.Path) {
			continue
		}
		if class.DefinedBy != 0 && class.Traits().Nominal { // It is another name for a type.
			sites = append(sites, hierarchy.MembersOf(a, hierarchy.TypesNamedBy(a, class.Moved(class.DefinedBy)), spec.Name)...)
			continue
		}
		found := hierarchy.MembersOf(a, hierarchy.LookupOrder(a, class.Site), spec.Name)
		if len(found) > 1 && class.Traits().ImplicitInterfaces { // The depth of embedding decides, and may leave none.
			found, _ = members.Named(a, symbol.At(a, class.Site), spec.Name)
		}
		if len(found) > 0 {
			sites = append(sites, found[0])
			a.Note("%s inherits %s from %s", class.Name, spec.Name, a.DeclAt(found[0]).Owner)
		}
	}
	return symbol.Join(a, sites)
}
