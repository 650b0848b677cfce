package reach

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file links classes by the names of their bases, and tells what a library may call.

// A server is asked whether a library knows a class or a method, nearest to the change first. That
// ends after maxRequests, or once the walk is past maxAskingWalk nodes and so will reach most tests
// anyway. For the rest it is taken that the library does.
const maxRequests, maxAskingWalk = 40, 1000

type classes struct {
	bases, heirs map[declared][]declared
	// extendsLibrary holds the classes with a base that the workspace does not declare.
	extendsLibrary map[declared]bool
	relatives      map[declared]map[declared]bool
	// libraryBases is nil for a class whose bases could not all be found.
	libraryBases map[declared][]attempt.Site
	selfUses     map[string][]selfUse
	// isRegistry has the names of the classes that may keep or list their subclasses.
	isRegistry map[string]bool
}

func (g *Graph) linkClasses() {
	g.classes = classes{
		bases: map[declared][]declared{}, heirs: map[declared][]declared{}, extendsLibrary: map[declared]bool{},
		relatives: map[declared]map[declared]bool{}, libraryBases: map[declared][]attempt.Site{}, selfUses: map[string][]selfUse{},
	}
	g.isRegistry = map[string]bool{}
	for _, f := range g.files {
		for _, name := range f.Registries {
			g.isRegistry[name] = true
		}
		for _, d := range f.syntax.Outline {
			for i := 0; d.Is(source.Class) && i < len(d.Bases); i++ {
				class := declared{f, d}
				bases := g.basesNamedAt(class, attempt.SiteAt(f.Source, d.Bases[i]))
				g.bases[class] = append(g.bases[class], bases...)
				g.extendsLibrary[class] = g.extendsLibrary[class] || len(bases) == 0
				for _, base := range bases {
					g.heirs[base] = append(g.heirs[base], class)
				}
			}
		}
	}
}

func (g *Graph) basesNamedAt(class declared, at attempt.Site) []declared {
	f, name := class.file, at.Word()
	var found []declared
	switch alias, isAlias := f.syntax.AliasAt(f.imported[name]); {
	case at.Has(source.Member) && g.isFromLibrary(f, at.Receiver()), !at.Has(source.Member) && g.isFromLibrary(f, name):
	case at.Has(source.Member):
		found = g.declarations[name]
	case isAlias && alias.Original >= 0:
		found = g.declarations[at.Moved(alias.Original).Word()]
	default:
		found = g.visibleFrom(f, name)
		if class.Rank == source.Local {
			found = slices.Concat(found, localClasses(f, name))
		}
		if len(found) == 1 && found[0] == class { // It extends an import of its own name.
			found = g.declarations[name]
		}
	}
	found = attempt.Keep(found, func(d declared) bool { return d != class && d.IsType() })
	// What a test declares is no base of other code, and is seldom that of another folder's tests.
	if outsideTests := attempt.Keep(found, func(d declared) bool { return !d.file.isTest }); len(outsideTests) > 0 && !f.isTest {
		return outsideTests
	}
	return found
}

func localClasses(f *file, name string) (found []declared) {
	for _, d := range f.syntax.Outline {
		if d.Name == name && d.Rank == source.Local {
			found = append(found, declared{f, d})
		}
	}
	return found
}

// closure returns some classes and all that their links lead to, nearest first.
func closure(links map[declared][]declared, from ...declared) []declared {
	all := slices.Clone(from)
	seen := map[declared]bool{}
	for _, class := range from {
		seen[class] = true
	}
	for i := 0; i < len(all); i++ {
		for _, next := range links[all[i]] {
			if !seen[next] {
				seen[next], all = true, append(all, next)
			}
		}
	}
	return all
}

// areRelated reports whether one object can be of both classes.
func (g *Graph) areRelated(class, owner declared) bool {
	if class == owner || !owner.Is(source.Class) {
		return true
	}
	if g.relatives[owner] == nil {
		g.relatives[owner] = map[declared]bool{}
		for _, relative := range closure(g.bases, closure(g.heirs, owner)...) {
			g.relatives[owner][relative] = true
		}
	}
	return g.relatives[owner][class]
}

func (g *Graph) hasLibraryBase(class declared) bool {
	return slices.ContainsFunc(closure(g.bases, class), func(base declared) bool { return g.extendsLibrary[base] })
}

// libraryMayCall reports whether a method may override or implement one of a library.
func (g *Graph) libraryMayCall(method, owner declared, isNamed bool) bool {
	if method.Private || lang.IsPrivate(g.language, method.forRules()) {
		return false
	}
	if g.traits.ImplicitInterfaces {
		isOutside := func(at attempt.Site) bool { return at.Ignored || at.Outside }
		return !method.Abstract && (!g.mayAsk() || slices.ContainsFunc(g.a.Implementations(method.site()), isOutside))
	}
	// A mixin meets its library in a subclass.
	heirs := attempt.Keep(g.heirs[owner], func(heir declared) bool { return !g.hasLibraryBase(owner) && len(heir.Bases) > 1 })
	return slices.ContainsFunc(closure(g.bases, append(heirs, owner)...), func(class declared) bool {
		if !g.extendsLibrary[class] {
			return false
		}
		// A library may also find a method by a pattern, such as "visit_*".
		if !isNamed {
			return true
		}
		bases := g.basesInLibraries(class)
		return bases == nil || len(hierarchy.MembersOf(g.a, bases, method.Name)) > 0
	})
}

func (g *Graph) mayAsk() bool {
	g.requests++
	return g.requests <= maxRequests && g.walked <= maxAskingWalk
}

func (g *Graph) basesInLibraries(class declared) []attempt.Site {
	bases, known := g.libraryBases[class]
	if !known && g.mayAsk() {
		bases = hierarchy.Ancestors(g.a, class.site())
		if len(hierarchy.UnresolvedBases(g.a, append([]attempt.Site{class.site()}, bases...))) > 0 {
			bases = nil
		} else {
			bases = append([]attempt.Site{}, attempt.Keep(bases, func(at attempt.Site) bool { return at.Ignored })...)
		}
		g.libraryBases[class] = bases
	}
	return bases
}
