package unused

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// lineages knows the bases of the judged classes, as far as their names tell. In code with
// deep hierarchies, that shows most overrides to be in use with no request.
type lineages map[*source.Decl][]symbol.Declared

func readLineages(sources []*workspace.Source) lineages {
	byName := map[string][]symbol.Declared{}
	for _, s := range sources {
		for _, d := range s.Syntax().Outline {
			if d.Is(source.Class, source.Interface) && d.Rank == source.Named && !s.Traits().ImplicitInterfaces {
				byName[d.Name] = append(byName[d.Name], symbol.Declared{Site: attempt.SiteAt(s, d.At), Decl: d})
			}
		}
	}
	bases := lineages{}
	for _, classes := range byName {
		for _, class := range classes {
			for _, offset := range class.Bases {
				named := attempt.Keep(byName[class.Moved(offset).Word()], func(base symbol.Declared) bool { return base != class })
				if local := attempt.Keep(named, func(base symbol.Declared) bool { return base.Source == class.Source }); len(local) > 0 {
					named = local
				}
				if len(named) == 1 {
					bases[class.Decl] = append(bases[class.Decl], named[0])
				}
			}
		}
	}
	return bases
}

func (l lineages) ancestors(class *source.Decl) []*source.Decl {
	found := []*source.Decl{class}
	for i := 0; i < len(found); i++ {
		for _, base := range l[found[i]] {
			if !slices.Contains(found, base.Decl) {
				found = append(found, base.Decl)
			}
		}
	}
	return found[1:]
}

// areInLine reports whether two classes are one, or one descends from the other.
func (l lineages) areInLine(x, y *source.Decl) bool {
	return x != nil && y != nil && (x == y || slices.Contains(l.ancestors(x), y) || slices.Contains(l.ancestors(y), x))
}

// inheritUses marks the overrides of a member that is in use, among candidates of one name.
func (l lineages) inheritUses(group []*candidate) {
	isUsedIn := map[*source.Decl]bool{}
	for _, c := range group {
		isUsedIn[c.Parent] = isUsedIn[c.Parent] || c.state == used
	}
	for _, c := range group {
		if c.isPending() && slices.ContainsFunc(l.ancestors(c.Parent), func(base *source.Decl) bool { return isUsedIn[base] }) {
			c.state = used
		}
	}
}
