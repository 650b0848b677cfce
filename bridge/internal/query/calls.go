package query

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/format"
)

const (
	// MaxDepth is the deepest call tree.
	MaxDepth = 5
	// maxExpanded bounds the functions whose calls one tree lists.
	maxExpanded = 150
)

// call is one edge of a call tree.
type call struct {
	at  site
	hit format.Hit
	// next is the declaration at the other end, if the tree can go on from it.
	next site
}

// Calls returns the callers or the callees of a symbol as a tree, depth first.
func (q *Query) Calls(spec Spec, callees bool, depth int) (*format.Answer, error) {
	a := &format.Answer{Op: format.Calls, Subject: spec.Text, Direction: "callers"}
	edges := q.callers
	if callees {
		a.Direction, edges = "callees", q.callees
	}
	symbols, err := q.resolve(spec)
	if err != nil {
		return nil, err
	}
	if len(symbols) == 0 {
		a.Suggestions = q.suggest(spec)
	} else if !q.affordable(symbols) {
		q.offerCandidates(a, symbols)
		return a, nil
	}
	for _, sym := range symbols {
		t := &callTree{Query: q, edges: edges, depth: depth, expanded: map[site]int{}, known: map[site][]call{}}
		t.grow(sym, nil)
		a.Results = append(a.Results, format.Result{Symbol: sym.describe(), Hits: t.hits})
	}
	return a, nil
}

type callTree struct {
	*Query
	edges func(*symbol) []call
	depth int
	// expanded is the shallowest level at which each function's calls are listed.
	expanded map[site]int
	known    map[site][]call
	hits     []format.Hit
}

func (t *callTree) grow(sym *symbol, above []*symbol) {
	level := len(above) + 1
	if listed, ok := t.expanded[sym.site]; ok && listed <= level {
		return
	}
	calls, ok := t.known[sym.site]
	if !ok && len(t.known) == maxExpanded {
		t.incomplete("the tree is too large to follow everywhere; lower depth, or start further along", sym.site.Path)
		return
	} else if !ok {
		calls = t.edges(sym)
	}
	t.expanded[sym.site], t.known[sym.site] = level, calls
	above = append(slices.Clip(above), sym)
	for _, c := range calls {
		h := c.hit
		h.Depth, h.Test = level, isTest(h.Path)
		h.Cycle = anyAmong(above, c.next)
		t.hits = append(t.hits, h)
		if level < t.depth && c.next.Source != nil && !h.Cycle && h.Verdict != format.Possible {
			t.grow(t.symbolAt(c.next), above)
		}
	}
}

// callers adds, for a constructor or a class, the calls that reach one through the other.
func (q *Query) callers(sym *symbol) []call {
	calls := q.directCallers(sym)
	var others []site
	switch {
	case (sym.name == "__init__" || sym.name == "__new__" || sym.name == "constructor") && sym.parent.isType():
		class := site{sym.site.Source, sym.parent.at}
		for _, heir := range append([]site{class}, q.descendants(class)...) {
			if nearest := q.membersOf(append([]site{heir}, q.ancestors(heir)...), sym.name); sym.isAmong(nearest[:min(len(nearest), 1)]) {
				others = append(others, heir)
			}
		}
	case isSpecial(sym):
		q.incomplete("the calls that the language makes to " + sym.name + " cannot be listed")
	case sym.kind == "class":
		others = slices.Concat(q.membersOf([]site{sym.site}, "__init__"), q.membersOf([]site{sym.site}, "constructor"))
	}
	for _, other := range q.symbols(others) {
		for _, c := range q.directCallers(other) {
			if !slices.ContainsFunc(calls, func(known call) bool { return known.at == c.at }) && (c.hit.Verdict == format.Reference || other.isType()) {
				calls = append(calls, c)
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b call) int { return compareSites(a.at, b.at) })
	return calls
}

// directCallers includes calls through a relative, and uses as a value, since either
// may end in this function being run.
func (q *Query) directCallers(sym *symbol) []call {
	j := q.judge(sym)
	sites := j.sites(format.Reference, format.Related, format.Possible)
	q.prefetchOutlines(sites)
	bases := q.symbols(append(j.family.up, j.family.beside...))
	var calls []call
	for _, at := range sites {
		r := j.rulings[at]
		asValue := !at.isCall()
		if j.kin[at] || !at.isCode() || at.isImport() || asValue && (!sym.callable || r.verdict == format.Possible && !at.dotted()) {
			continue
		}
		// A call on an overriding type runs the override, and one on super is not virtual.
		if receiver, _ := at.receiver(); r.verdict == format.Related && sym.language() != golang && !q.isAbstract(sym.site, sym.decl) &&
			(!anyAmong(bases, r.target) || receiver == "super" || at.followsSuperCall()) {
			continue
		}
		c := call{at: at, hit: q.placedHit(at, r.verdict)}
		if c.hit.Target = sym.qualified(); r.verdict == format.Related {
			c.hit.Target = q.declAt(r.target).qualified()
		}
		if asValue && sym.kind != "property" {
			c.hit.Note = "not called here"
		}
		o, _ := q.tryOutline(at.Source)
		if caller := o.around(at.at, func(d *decl) bool { return d.callable && d.rank == rankNamed }); caller != nil {
			c.next = site{at.Source, caller.at}
		}
		calls = append(calls, c)
	}
	if n := len(j.sites(format.Unchecked)); n > 0 {
		q.note("%d other uses of the name %s went unchecked, and may include possible callers; check_all sorts them", n, sym.name)
	}
	return calls
}

func (s site) followsSuperCall() bool {
	return bytes.HasSuffix(s.Lex().Mask[:s.at], []byte("super()."))
}

func (q *Query) callees(sym *symbol) []call {
	var sites []site
	for _, at := range sym.sites {
		e := q.extent(at)
		_, end := at.LineSpan(e.last)
		if d := q.declAt(at); e.shared && d.end > at.end() {
			end = d.end
		}
		for start := range at.Lex().Names(at.end(), end) {
			if s := (site{at.Source, start}); s.isCall() && !s.isKeyword() && s.word() != "async" && q.outline(s.Source).at(start) == nil {
				sites = append(sites, s)
			}
		}
	}
	targets := make([][]site, len(sites))
	each(sites, func(i int, at site) { targets[i] = q.meaning(at) })
	var calls []call
	for i, at := range sites {
		c := call{hit: q.placedHit(at, format.Possible)}
		c.hit.Target = at.word()
		if len(targets[i]) > 0 {
			target := targets[i][0]
			// Built-in functions and conversions would drown the rest.
			if target.Outside && isBuiltin(target.Path) {
				continue
			}
			d := q.declAt(target)
			c.hit.Verdict, c.hit.Target = format.Reference, d.qualified()
			if target.Ignored {
				c.hit.Note = "external"
			} else if c.hit.TargetPath, c.hit.TargetLine = target.Path, target.OffsetLine(target.at); d.callable {
				c.next = target
			}
		}
		calls = append(calls, c)
	}
	return calls
}

func isBuiltin(file string) bool {
	name := lastOf(modulePath(file))
	return name == "builtin" || name == "builtins" || len(name) > 4 && name[:4] == "lib."
}
