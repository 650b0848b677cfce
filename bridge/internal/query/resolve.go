package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// maxProbes bounds the uses that are resolved to find an undeclared name's meanings.
const maxProbes = 300

// resolve returns every meaning of a spec, in order of place.
func (q *Query) resolve(spec Spec) ([]*symbol, error) {
	if spec.Place.Path != "" && len(q.snapshot.Under(spec.Place.Path)) == 0 && !q.isPointed(spec.Place.Path) {
		return nil, q.noSuchPath(spec.Place.Path)
	}
	if spec.Place.Line > 0 {
		return q.resolvePlace(spec)
	}
	matches := slices.DeleteFunc(slices.Clone(q.matches(spec.name)), func(m workspace.Match) bool { return !spec.Place.holds(m.Path) })
	if f, err := q.file(spec.Place.Path); err == nil && f.Ignored {
		if s := q.load(f); s != nil {
			matches = append(matches, workspace.Match{Source: s, Offsets: lex.Words(s.Bytes(), spec.name)})
		}
	}
	found := best(spec, q.declarations(matches, spec.name))
	if len(found) > 0 && found[0].rank == rankNamed {
		return q.symbols(sitesOf(found)), nil
	}

	// The name is imported from a dependency, or is local, or lies outside the path.
	uses := map[site]site{}
	for use, targets := range q.probe(spec, matches) {
		for _, target := range targets {
			if known, ok := uses[target]; !ok || compareSites(use, known) < 0 {
				uses[target] = use
			}
		}
	}
	var written []declared
	for target, use := range uses {
		d := declared{target, q.declAt(target)}
		found = append(found, d)
		if receiver, _ := use.receiver(); len(spec.qualifiers) == 1 && receiver == spec.qualifiers[0] {
			written = append(written, d)
		}
	}
	if found = best(spec, found); len(found) == 0 {
		found = best(Spec{}, written)
	}
	symbols := q.symbols(sitesOf(found))
	for _, sym := range symbols {
		for _, at := range sym.sites {
			sym.use = cmp.Or(sym.use, uses[at])
		}
		sym.asked = spec.name
	}
	if len(symbols) == 0 {
		return q.resolveInherited(spec), nil
	}
	return symbols, nil
}

func (p Place) holds(file string) bool {
	return p.Path == "" || p.Path == "." || file == p.Path || strings.HasPrefix(file, p.Path+"/")
}

// best keeps the declarations that fit the qualifiers best, and of those the best rank.
func best(spec Spec, all []declared) []declared {
	score := func(d declared) int {
		if fit := spec.fit(d); fit > 0 {
			return fit + 10*int(rankLocal-d.rank)
		}
		return 0
	}
	top := 1
	for _, d := range all {
		top = max(top, score(d))
	}
	return slices.DeleteFunc(slices.Clone(all), func(d declared) bool { return score(d) < top })
}

func sitesOf(all []declared) []site {
	sites := make([]site, len(all))
	for i, d := range all {
		sites[i] = d.site
	}
	slices.SortFunc(sites, compareSites)
	return slices.Compact(sites)
}

// probe resolves the uses of a name. Past maxProbes it takes one for each
// receiver in each file, and then the first of those.
func (q *Query) probe(spec Spec, matches []workspace.Match) map[site][]site {
	var uses, bundled []site
	for _, m := range matches {
		for _, at := range m.Offsets {
			if s := (site{m.Source, at}); !s.isCode() || !s.isWhole(spec.name) {
				continue
			} else if isMinified(m.Source) {
				bundled = append(bundled, s)
			} else {
				uses = append(uses, s)
			}
		}
	}
	if len(uses) == 0 {
		uses = bundled
	}
	if len(uses) > maxProbes {
		seen := map[string]bool{}
		var first, rest []site
		for _, s := range uses {
			receiver, _ := s.receiver()
			if !seen[receiver] || receiver == lastOf(spec.qualifiers) && receiver != "" && len(first) < 10 {
				first = append(first, s)
			} else if !seen[receiver+"\x00"+s.Path] {
				rest = append(rest, s)
			}
			seen[receiver], seen[receiver+"\x00"+s.Path] = true, true
		}
		q.note("the meanings of %s come from a sample of its %d uses; give path to look in one place", spec.name, len(uses))
		uses = slices.Concat(first, rest)
		uses = uses[:min(len(uses), maxProbes)]
	}
	targets := make([][]site, len(uses))
	each(uses, func(i int, s site) { targets[i] = q.meaning(s) })
	resolved := map[site][]site{}
	for i, s := range uses {
		resolved[s] = targets[i]
	}
	return resolved
}

// meaning is definition without the constructor that comes with a class.
func (q *Query) meaning(s site) []site {
	targets := q.definition(s)
	if named := slices.DeleteFunc(slices.Clone(targets), func(t site) bool { return t.word() != s.word() }); len(named) > 0 {
		return named
	}
	if len(targets) > 1 {
		return slices.DeleteFunc(targets, func(t site) bool { return t.word() == "constructor" })
	}
	return targets
}

// resolveInherited understands "Sub.m" where a base of Sub declares m.
func (q *Query) resolveInherited(spec Spec) []*symbol {
	if len(spec.qualifiers) == 0 {
		return nil
	}
	owner := Spec{name: lastOf(spec.qualifiers), qualifiers: spec.qualifiers[:len(spec.qualifiers)-1]}
	var sites []site
	for _, class := range best(owner, q.declarations(q.matches(owner.name), owner.name)) {
		if class.isType() && spec.Place.holds(class.Path) {
			if inherited := q.membersOf(q.ancestors(class.site), spec.name); len(inherited) > 0 {
				sites = append(sites, inherited[0])
				q.note("%s inherits %s from %s", class.name, spec.name, q.declAt(inherited[0]).owner)
			}
		}
	}
	return q.symbols(sites)
}

// resolvePlace takes the name at a column. Given only a line it takes what the
// line declares, else what it calls, else whatever it names.
func (q *Query) resolvePlace(spec Spec) ([]*symbol, error) {
	s, err := q.source(spec.Place.Path)
	if err != nil {
		return nil, err
	}
	if spec.Place.Line > s.LineCount() {
		return nil, Miss("%s has only %d lines", s.Path, s.LineCount())
	}
	if s.Syntax == nil {
		return nil, Miss("%s is not source code; give the symbol's name instead", s.Path)
	}
	const maxNames = 40
	var names []site
	for start := range s.Lex().Names(s.LineSpan(spec.Place.Line)) {
		if at := (site{s, start}); len(names) < maxNames && !at.isKeyword() && (spec.name == "" || at.word() == spec.name) {
			names = append(names, at)
		}
	}
	if spec.Place.Column > 0 {
		start, end := lex.NameAt(s.Bytes(), s.ColumnOffset(spec.Place.Line, spec.Place.Column))
		if at := (site{s, start}); end > start && !at.isKeyword() && (spec.name == "" || at.word() == spec.name) {
			names = []site{at}
		}
	}
	o := q.outline(s)
	for _, at := range names {
		if d := o.at(at.at); d != nil && (d.rank == rankNamed || d.callable) || at.before() == "def" {
			return q.symbols([]site{at}), nil
		}
	}
	var found []declared
	uses := map[site]site{}
	for _, at := range names {
		targets := q.meaning(at)
		if len(targets) == 0 && o.at(at.at) != nil {
			targets = []site{at}
		}
		for _, target := range targets {
			found = append(found, declared{target, q.declAt(target)})
			uses[target] = at
		}
	}
	found = best(Spec{}, found)
	for _, drop := range []func(declared) bool{
		func(d declared) bool { return d.Outside },
		func(d declared) bool { return !uses[d.site].isCall() },
		func(d declared) bool { return d.kind == "module" || d.kind == "package" },
	} {
		if kept := slices.DeleteFunc(slices.Clone(found), drop); len(kept) > 0 {
			found = kept
		}
	}
	symbols := q.symbols(sitesOf(found))
	for _, sym := range symbols {
		for _, at := range sym.sites {
			sym.use = cmp.Or(sym.use, uses[at])
		}
	}
	if len(symbols) == 0 && len(names) > 0 {
		q.note("no server can tell what %s means there; ask for it by name to see the candidates", names[len(names)-1].word())
	}
	return symbols, nil
}
