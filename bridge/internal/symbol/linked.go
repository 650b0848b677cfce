package symbol

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// A prototype in a header and a definition elsewhere are one symbol, while two programs
// may each define a function of that name. Syntax settles most cases, so that no server
// is needed. Where it cannot, the server says which declaration a definition has seen.

// groups is a partition of declarations.
type groups struct {
	all []Declared
	// group has the index of one member for each declaration.
	group []int
}

func (g *groups) join(i, j int) {
	from, to := g.group[i], g.group[j]
	for k := range g.group {
		if g.group[k] == from {
			g.group[k] = to
		}
	}
}

// definitionsLike returns the definitions that pass a test, and how many groups they form.
func (g *groups) definitionsLike(test func(Declared) bool) (indexes []int, distinct int) {
	seen := map[int]bool{}
	for i, d := range g.all {
		if !d.Secondary && test(d) {
			indexes, seen[g.group[i]] = append(indexes, i), true
		}
	}
	return indexes, len(seen)
}

// IsSpelledAlike reports whether two declarations have one name, owner and list of parameters.
func IsSpelledAlike(x, y Declared) bool {
	return x.Qualified() == y.Qualified() && lang.CompareOverloads(x.Language, x.Decl, y.Decl) == lang.Alike
}

// mayBeOne allows for an alias among the parameters, and for a namespace that is left out.
func mayBeOne(x, y Declared) bool {
	lastOwner := func(d Declared) string { return attempt.Last(strings.Split(d.Owner, ".")) }
	mayShareOwner := lastOwner(x) == lastOwner(y) || !x.IsMember() && !y.IsMember()
	return mayShareOwner && lang.CompareOverloads(x.Language, x.Decl, y.Decl) != lang.Unlike
}

// linkedWith returns the declarations in any file that are one with a [source.Decl.Global] one.
func linkedWith(a *attempt.Attempt, sym *Symbol) []attempt.Site {
	if sym.Rank != source.Named || sym.Site.Ignored || !sym.Site.Traits().Macros {
		return nil
	}
	own := Declared{sym.Site, sym.Decl}
	isOwnFile := func(d Declared) bool { return d.Source == own.Source }
	candidates := attempt.Keep(DeclaredIn(a, sym.Language(), sym.Name), func(d Declared) bool {
		return d.Rank == source.Named && (d.Global && own.Global || isOwnFile(d)) && mayBeOne(own, d)
	})
	i := slices.IndexFunc(candidates, func(d Declared) bool { return d.Site == own.Site })
	if i < 0 || !slices.ContainsFunc(candidates, func(d Declared) bool { return d.Secondary }) {
		return nil
	}
	g := groupAll(a, candidates)
	var sites []attempt.Site
	for j, d := range g.all {
		if g.group[j] == g.group[i] {
			sites = append(sites, declarationsInFile(a, d)...)
		}
	}
	return sites
}

// declarationsInFile adds those that only repeat a declaration.
func declarationsInFile(a *attempt.Attempt, d Declared) []attempt.Site {
	sites := []attempt.Site{d.Site}
	for _, other := range a.Outline(d.Source) {
		if other.Repeat && other.Name == d.Name && other.Span == d.Span {
			sites = append(sites, d.Moved(other.At))
		}
	}
	return sites
}

func groupAll(a *attempt.Attempt, all []Declared) *groups {
	g := &groups{all: all, group: make([]int, len(all))}
	for i, d := range all {
		g.group[i] = i
		for j, earlier := range all[:i] {
			if earlier.Source == d.Source && IsSpelledAlike(d, earlier) {
				g.join(i, j)
			}
		}
	}
	var undecided []int
	for i, d := range all {
		if !d.Secondary {
			continue
		}
		definitions, distinct := g.definitionsLike(func(other Declared) bool { return IsSpelledAlike(d, other) })
		switch distinct {
		case 0:
			g.join(i, slices.IndexFunc(all, func(other Declared) bool { return IsSpelledAlike(d, other) }))
			definitions, _ = g.definitionsLike(func(Declared) bool { return true })
			undecided = append(undecided, definitions...)
		case 1:
			g.join(i, definitions[0])
		default:
			undecided = append(append(undecided, i), definitions...)
		}
	}
	g.askServer(a, slices.Compact(slices.Sorted(slices.Values(undecided))))
	return g
}

// askServer joins each of some declarations with the first one that the compiler saw. With
// no server they stay apart, which is no gap: each is then listed as a symbol of its own.
func (g *groups) askServer(a *attempt.Attempt, undecided []int) {
	if len(undecided) == 0 || a.Unavailable(g.all[0].LanguageName()) != nil {
		return
	}
	for n, targets := range attempt.Map(undecided, func(i int) []attempt.Site { return a.Targets(g.all[i].Site) }) {
		i := undecided[n]
		for j, d := range g.all {
			if slices.Contains(targets, d.Site) {
				g.join(i, j)
			}
		}
	}
}

// mainSite prefers the declaration inside a class, and then the definition.
func mainSite(a *attempt.Attempt, sites []attempt.Site) attempt.Site {
	merit := func(at attempt.Site) int {
		switch d := a.DeclAt(at); {
		case d.Repeat || !a.View(at.Source).IsDefault() || at.WholeFile:
			return 0
		case at.Traits().Macros && d.Parent.IsType() && !d.Parent.Secondary && !d.IsType():
			return 3
		case d.Secondary:
			return 1
		}
		return 2
	}
	return slices.MaxFunc(sites, func(x, y attempt.Site) int { return merit(x) - merit(y) })
}
