package query

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Implementations returns the subtypes or overrides of a symbol, transitively;
// with up, its bases or the members that it overrides.
func (q *Query) Implementations(spec Spec, up bool) (*format.Answer, error) {
	a := &format.Answer{Op: format.Implementations, Subject: spec.Text, Direction: "down"}
	if up {
		a.Direction = "up"
	}
	symbols, err := q.resolve(spec)
	if err != nil {
		return nil, err
	}
	if len(symbols) == 0 {
		a.Suggestions = q.suggest(spec)
	}
	if len(symbols) > 3*mostSearched {
		q.offerCandidates(a, symbols)
		return a, nil
	}
	relatives := make([][]*symbol, len(symbols))
	for i, sym := range symbols {
		found := q.relatives(sym, up)
		// A dependency's type can match a Go interface only by accident.
		found = slices.DeleteFunc(found, func(at site) bool { return !up && at.Ignored && !sym.site.Ignored })
		relatives[i] = q.symbols(q.withoutTwins(found))
	}
	for i, sym := range symbols {
		// Of a bare name's meanings, an override is already listed under its base.
		if !up && isListedUnderAnother(i, symbols, relatives) {
			continue
		}
		result := format.Result{Symbol: sym.describe()}
		for _, relative := range relatives[i] {
			for _, at := range relative.sites {
				if at != relative.site && relative.language() != golang {
					continue
				}
				d, h := q.declAt(at), q.placedHit(at, format.Declaration)
				h.Target, h.Kind, h.Abstract = d.qualified(), d.kind, q.isAbstract(at, d)
				result.Hits = append(result.Hits, h)
			}
		}
		if q.isAbstract(sym.site, sym.decl) && (sym.parent == nil || sym.parent.kind != "interface") {
			result.Symbol.Kind = "abstract " + sym.kind
		}
		a.Results = append(a.Results, result)
	}
	return a, nil
}

// isListedUnderAnother keeps the first of two Go interfaces that implement each other.
func isListedUnderAnother(i int, symbols []*symbol, relatives [][]*symbol) bool {
	lists := func(base, heir int) bool {
		return slices.ContainsFunc(relatives[base], func(r *symbol) bool { return r.site == symbols[heir].site })
	}
	for other := range symbols {
		if lists(other, i) && (other < i || !lists(i, other)) {
			return true
		}
	}
	return false
}

// withoutTwins drops a library's stub where its source is listed too.
func (q *Query) withoutTwins(sites []site) []site {
	seen := map[string]bool{}
	return slices.DeleteFunc(sites, func(at site) bool {
		key := lastOf(modulePath(at.Path)) + "." + q.declAt(at).qualified()
		twin := seen[key] && at.Outside && language(at.Source) == python
		seen[key] = true
		return twin
	})
}

func (q *Query) relatives(sym *symbol, up bool) []site {
	var found []site
	switch lang := sym.language(); {
	case sym.isMember() && up:
		f := q.family(sym)
		if lang == golang {
			return append(f.up, f.beside...)
		}
		return f.up
	case sym.isMember():
		f := q.family(sym)
		for _, at := range f.beside {
			q.note("%s (%s) is no subtype's, but meets %s in a type that has both", q.declAt(at).qualified(), at, sym.qualified())
		}
		found = f.down
	case !sym.isType() && !sym.site.declaresClass():
		q.note("%s is a %s, which has no implementations or bases; ask for its definition or references", sym.qualified(), sym.kind)
		return nil
	case lang == golang:
		return q.goRelatives(sym, up)
	case up && lang != rust:
		q.noteUnresolvedBases(sym)
		return q.ancestors(sym.site)
	case up:
		return q.rustTraits(sym)
	default:
		found = q.descendants(sym.sites...)
	}
	if lang := sym.language(); lang != python && lang != golang && lang != clang && (lang != rust || sym.kind == "interface") {
		// The server adds what no header names, such as object literals.
		q.openAll(lang, sym.name)
		for _, at := range q.implementations(sym.site) {
			if !at.Ignored && !slices.Contains(sym.sites, at) && at.word() != "" && (lang == rust || at.declaresClass() || at.word() == sym.name) {
				if lang == rust && !sym.isMember() {
					found = append(found, q.meaning(at)...)
				} else {
					found = append(found, at)
				}
			}
		}
	}
	slices.SortFunc(found, compareSites)
	return slices.Compact(found)
}

func (q *Query) noteUnresolvedBases(sym *symbol) {
	for _, class := range append([]site{sym.site}, q.ancestors(sym.site)...) {
		for _, name := range baseNames(class) {
			if !class.Outside && len(q.classesNamedBy(name, maxAliasHops)) == 0 && !slices.ContainsFunc(q.meaning(name), func(s site) bool { return s.Outside }) {
				q.incomplete("the base " + name.word() + " of " + class.word() + " could not be resolved; is its package installed?")
			}
		}
	}
}

// rustTraits returns a trait's supertraits, or the traits that a type implements.
func (q *Query) rustTraits(sym *symbol) []site {
	traits := q.ancestors(sym.site)
	for _, at := range q.codeSites(rust, sym.name) {
		if token, start := at.Lex().Before(at.at); token == "for" && sym.isAmong(q.meaning(at)) {
			_, start = at.Lex().Before(start)
			traits = append(traits, q.meaning(site{at.Source, start})...)
		}
	}
	return traits
}

// goRelatives sorts out what gopls returns for both directions at once.
func (q *Query) goRelatives(sym *symbol, up bool) []site {
	isInterface := sym.kind == "interface"
	switch {
	case isInterface && up:
		return q.embedded(sym.site, nil)
	case !isInterface && !up:
		q.note("%s is not an interface; direction up lists the interfaces that it satisfies", sym.name)
		return nil
	}
	// Another view matters only where it names one of the methods.
	var candidates []declared
	for _, s := range q.filesNamingMethods(sym) {
		if q.view(s) == q.view(sym.site.Source) {
			continue
		}
		for _, d := range q.outline(s) {
			if d.isType() && d.rank == rankNamed && (d.kind == "interface") == up {
				candidates = append(candidates, declared{site{s, d.at}, d})
			}
		}
	}
	return q.implementersInEveryView(sym, func(declared) bool { return true }, candidates)
}

// filesNamingMethods returns the files of each package that declares a method
// named like one of the type's, and in which the default build does not.
func (q *Query) filesNamingMethods(sym *symbol) []*workspace.Source {
	var files []*workspace.Source
	for _, method := range q.outline(sym.site.Source) {
		if method.kind != "method" || method.owner != sym.name {
			continue
		}
		for _, d := range q.declarationsIn(golang, method.name) {
			if view := q.view(d.Source); d.kind != "method" || view == q.view(sym.site.Source) || view == (servers.View{Unbuildable: true}) {
				continue
			}
			for _, owner := range q.declarationsIn(golang, d.owner) {
				if namespace(owner.Source) == namespace(d.Source) && !slices.Contains(files, owner.Source) {
					files = append(files, owner.Source)
				}
			}
		}
		if sym.kind == "interface" { // An implementer has every method, so one is enough.
			break
		}
	}
	return files
}

// embedded returns the interfaces that an interface embeds, transitively.
func (q *Query) embedded(iface site, found []site) []site {
	for _, d := range q.outline(iface.Source) {
		if d.parent == nil || d.parent.at != iface.at || d.kind == "method" || bytes.ContainsAny(iface.Lex().Mask[d.start:d.end], "|~") {
			continue
		}
		for _, base := range q.meaning(site{iface.Source, d.at}) {
			if !slices.Contains(found, base) {
				found = q.embedded(base, append(found, base))
			}
		}
	}
	return found
}
