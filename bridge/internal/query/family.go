package query

import (
	"slices"
	"strings"
	"sync"
)

// family is the members that a member overrides, and that override it.
type family struct {
	up, down []site
	// beside are tied to it only by a third type: through a mixin, or in Go by
	// a struct that embeds its type. No server's references include their uses.
	beside []site
}

func (f family) all() []site { return slices.Concat(f.up, f.down, f.beside) }

func (q *Query) family(sym *symbol) family {
	if !sym.isMember() || sym.name == "constructor" {
		return family{}
	}
	if lang := sym.language(); lang != python && lang != typescript && lang != clang {
		return q.familyByServer(sym)
	}
	var f family
	var classes []site
	for _, at := range sym.sites {
		if parent := q.declAt(at).parent; parent.isType() && !slices.Contains(classes, site{at.Source, parent.at}) {
			classes = append(classes, site{at.Source, parent.at})
			f.up = append(f.up, q.membersOf(q.ancestors(site{at.Source, parent.at}), sym.name)...)
		}
	}
	candidates := q.declarationsIn(sym.language(), sym.name)
	overrides := make([]bool, len(candidates))
	each(candidates, func(i int, d declared) {
		overrides[i] = d.parent.isType() && !slices.Contains(sym.sites, d.site) &&
			slices.ContainsFunc(q.ancestors(site{d.Source, d.parent.at}), func(base site) bool { return slices.Contains(classes, base) })
	})
	var strangers []site
	for i, d := range candidates {
		if overrides[i] {
			f.down = append(f.down, d.site)
		} else if d.parent.isType() && !slices.Contains(f.up, d.site) && !slices.Contains(sym.sites, d.site) {
			strangers = append(strangers, d.site)
		}
	}
	if !isSpecial(sym) {
		f.beside = q.mixedIn(classes, strangers, sym.name)
	}
	return f
}

// familyByServer is for languages in which a method implements an interface
// without its type naming it.
func (q *Query) familyByServer(sym *symbol) family {
	if sym.kind != "method" {
		return family{}
	}
	related := q.implementersInEveryView(sym, func(d declared) bool { return d.kind == "method" }, q.declarationsIn(sym.language(), sym.name))
	if sym.language() == rust && sym.parent != nil && sym.parent.kind == "impl" {
		related, _ = q.ask(q.ctx, "declaration", declarationRequest, sym.site)
	}
	related = slices.DeleteFunc(related, func(s site) bool { return slices.Contains(sym.sites, s) })
	if sym.parent != nil && sym.parent.kind == "interface" {
		return family{down: related}
	}
	f := family{up: related}
	for _, d := range q.declarationsIn(golang, sym.name) {
		if sym.language() == golang && d.parent != nil && d.parent.kind == "interface" && !slices.Contains(related, d.site) &&
			!cannotSee(sym, d.site) && sym.isAmong(q.implementations(d.site)) {
			f.beside = append(f.beside, d.site)
		}
	}
	return f
}

// implementersInEveryView asks in the symbol's own Go view, and then from each
// candidate that this view does not cover.
func (q *Query) implementersInEveryView(sym *symbol, eligible func(declared) bool, candidates []declared) []site {
	home := q.view(sym.site.Source)
	related := slices.DeleteFunc(q.implementations(sym.site), func(s site) bool { return !s.Outside && !sym.site.Outside && q.view(s.Source) != home })
	for _, d := range candidates {
		if q.view(d.Source) != home && eligible(d) && !slices.Contains(sym.sites, d.site) && !cannotSee(sym, d.site) && sym.isAmong(q.implementations(d.site)) {
			related = append(related, d.site)
		}
	}
	slices.SortFunc(related, compareSites)
	return slices.Compact(related)
}

// isSpecial reports a member that the language calls without naming it.
func isSpecial(sym *symbol) bool {
	return sym.name == "constructor" || sym.language() == python && strings.HasPrefix(sym.name, "__") && strings.HasSuffix(sym.name, "__")
}

// mixedIn finds the members, among some that are neither above nor below sym,
// that meet it in a subclass: "class C(Mixin, Base)", "class C extends Base implements I".
func (q *Query) mixedIn(classes, strangers []site, name string) []site {
	if len(strangers) == 0 {
		return nil
	}
	var found []site
	for _, heir := range q.descendants(classes...) {
		// A subclass with the member of its own is an override, and leads to them itself.
		if len(baseNames(heir)) > 1 && len(q.membersOf([]site{heir}, name)) == 0 {
			found = append(found, q.membersOf(q.ancestors(heir), name)...)
		}
	}
	return slices.DeleteFunc(found, func(at site) bool { return !slices.Contains(strangers, at) })
}

// mayMatch returns a test for the members of an interface or protocol that the
// symbol's class could satisfy without naming it.
func (q *Query) mayMatch(sym *symbol) func(target site) bool {
	if !sym.callable || !sym.parent.isType() || sym.parent.kind != "class" || sym.site.Outside {
		return func(site) bool { return false }
	}
	class := site{sym.site.Source, sym.parent.at}
	lineage := sync.OnceValue(func() []site { return append(q.ancestors(class), class) })
	return func(target site) bool {
		if target.Ignored {
			return false
		}
		o, _ := q.tryOutline(target.Source) // with none, the server's own verdict stands
		d := o.at(target.at)
		if d == nil || d.parent == nil || d.parent.kind != "interface" &&
			!slices.ContainsFunc(baseNames(site{target.Source, d.parent.at}), func(base site) bool { return base.word() == "Protocol" }) {
			return false
		}
		return !slices.ContainsFunc(o, func(required *decl) bool {
			return required.parent == d.parent && required.callable && (site{target.Source, required.at}).after() != "?" &&
				len(q.membersOf(lineage(), required.name)) == 0
		})
	}
}

// isInlineInterfaceMethod recognises the M of Go's "x.(interface{ M() })".
func (q *Query) isInlineInterfaceMethod(at site) bool {
	if at.dotted() || at.after() != "(" || at.before() == "func" {
		return false
	}
	opener := at.Lex().Opener(at.at, lookBack)
	return opener >= 0 && site{at.Source, opener}.before() == "interface" && q.outline(at.Source).at(at.at) == nil
}
