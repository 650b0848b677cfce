package reach

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds the users of a method.

// expandMethod leaves out others, the occurrences that are known to mean something else.
func (g *Graph) expandMethod(n *node, others map[attempt.Site]bool) {
	d := declared{n.file, n.decl}
	owner, hasOwner := g.ownerOf(d)
	if hasOwner && owner.Is(source.Class, source.Struct) {
		n.class = g.unitOf(owner)
	}
	if g.traits.FolderModules {
		g.addResolvedUses(n, d)
	} else {
		g.addMemberUses(n, d, owner, others)
	}
	if d.Provides {
		g.addReceivers(n, d)
	}
	if n.isTest {
		return
	}
	isNamed := g.isNamed(n)
	switch {
	case hasOwner && g.runsUnnamed(d, owner, isNamed):
		n.usedBy(g.unitOf(owner), likely)
	case !hasOwner && !isNamed: // It belongs to an object that is declared elsewhere.
		n.usedBy(g.loadOf(d.file), guessed)
	case !isNamed:
		n.usedBy(g.anyLookup(), free)
	default:
		n.usedBy(g.lookupsNear(d.file), free)
	}
}

// runsUnnamed reports whether whoever has an object may run its method without naming it.
func (g *Graph) runsUnnamed(d, owner declared, isNamed bool) bool {
	if d.Implicit || d.Constructs || g.tester.TestRole(d.forRules()) == lang.RunsAround {
		return true
	}
	use := g.implicitUse(d)
	isWrapped := use.AnyName && isNamed && g.isOnlyWrapped(d)
	return use.Reason != "" && !use.Entry && !isWrapped || g.libraryMayCall(d, owner, isNamed)
}

func (g *Graph) addMemberUses(n *node, d, owner declared, others map[attempt.Site]bool) {
	// The constructors of all classes share a name, and one is run only through its class or a subclass.
	if len(others) > 0 {
		g.addUsesOnAnyObject(n, d.Name, others)
	} else if !d.Constructs && !n.isTest {
		n.usedBy(g.memberNamed(d.Name), free)
	}
	for _, use := range g.usesOnSelf(d.Name) {
		if g.areRelated(use.class, owner) && !others[use.site()] {
			g.usedAt(n, use.mention, certain)
		}
	}
	for _, use := range g.usesOnSelf("") {
		// A base class may look up the running test by its name, which leads to no other.
		if !n.isTest && g.areRelated(use.class, owner) {
			g.usedAt(n, use.mention, guessed)
		}
	}
	for _, m := range within(g.mentions(d.Name), d.file) {
		// Code in the body of a class or a namespace sees its members.
		if d.Parent != nil && d.Parent.Contains(int(m.offset)) && !m.role.Has(source.Member) && isPlainUse(m) {
			if !d.Parent.IsType() || !m.role.Has(source.InFunction) {
				g.usedAt(n, m, certain)
			}
		}
	}
	if !owner.IsType() { // It may be exported as a member of its module.
		n.usedBy(g.bindingOf(d.file, d.Name), free)
	}
}

func (g *Graph) memberNamed(name string) *node {
	return g.node(key{kind: member, name: name}, func(n *node) { g.addUsesOnAnyObject(n, name, nil) })
}

// addUsesOnAnyObject leaves out the uses on self, which are tied to a class.
func (g *Graph) addUsesOnAnyObject(n *node, name string, others map[attempt.Site]bool) {
	cost := guessed
	if len(g.declarations[name]) == 1 || others != nil {
		cost = likely
	}
	for _, m := range g.mentions(name) {
		isOnSelf := m.role.Has(source.OnSelf|source.OnSuper) && classAround(m).Decl != nil
		if (m.role.Has(source.Member) || isUnpacked(m)) && !isOnSelf && !others[m.site()] && !g.isOnLibrary(m) {
			g.usedAt(n, m, cost)
		}
	}
	for _, m := range g.scripts[name] {
		g.usedAt(n, m, guessed)
	}
	for _, q := range g.quotes[name] {
		_, endsInName := cutName(q.text, name)
		isKey := q.lookup == source.AsKey && !g.traits.KeysApart
		if q.lookup == source.AsMember || isKey || q.lookup == 0 && endsInName && len(q.file.Lookups) > 0 {
			g.usedAt(n, q.mention, guessed)
		}
	}
	for _, q := range g.affixes {
		if q.fits(name) {
			g.usedAt(n, q.mention, likely)
		}
	}
}

// isOnLibrary is true of the "get" of "os.environ.get", where os is a whole module outside the workspace.
func (g *Graph) isOnLibrary(m mention) bool {
	root := m.site()
	for root.Has(source.OnName) {
		root = root.Moved(root.Syntax().NameBefore(root.Offset))
	}
	if root.Has(source.Member) || !g.isFromLibrary(m.file, root.Word()) {
		return false
	}
	imported, _ := m.file.syntax.ImportAt(m.file.imported[root.Word()])
	return imported.Module == root.Word() || imported.Namespace == root.Word()
}

// A selfUse is a member of the current object, in some class.
type selfUse struct {
	mention
	class declared
}

// usesOnSelf returns, for the name "", the lookups by a computed name.
func (g *Graph) usesOnSelf(name string) []selfUse {
	uses, known := g.selfUses[name]
	if known {
		return uses
	}
	mentions := attempt.Keep(g.mentions(name), func(m mention) bool { return m.role.Has(source.OnSelf | source.OnSuper) })
	for _, f := range g.files {
		for i := 0; name == "" && i < len(f.Lookups); i++ {
			if f.Lookups[i].OnSelf {
				mentions = append(mentions, mention{file: f, offset: int32(f.Lookups[i].Offset)})
			}
		}
	}
	for _, m := range mentions {
		if class := classAround(m); class.Decl != nil {
			uses = append(uses, selfUse{m, class})
		}
	}
	g.selfUses[name] = uses
	return uses
}

func classAround(m mention) declared {
	return declared{m.file, m.file.syntax.Outline.Around(int(m.offset), func(d *source.Decl) bool { return d.Is(source.Class) })}
}

// anyLookup is used by all code that gets a member of some object by a computed name.
func (g *Graph) anyLookup() *node {
	return g.node(key{kind: member}, func(n *node) {
		for _, f := range g.files {
			for _, lookup := range f.Lookups {
				if !lookup.OnSelf || classAround(mention{file: f, offset: int32(lookup.Offset)}).Decl == nil {
					n.usedBy(g.unitAt(f, lookup.Offset), guessed)
				}
			}
		}
	})
}

// ownerOf returns the declaration that a member belongs to. That may be in another file of its namespace.
func (g *Graph) ownerOf(member declared) (declared, bool) {
	if member.Parent != nil && member.file.syntax.Outline.DeclAt(member.Parent.At) == member.Parent {
		return declared{member.file, member.Parent}, true
	}
	namespace := g.language.Namespace(member.file.Path, member.file.syntax)
	// The owner of a method on a prototype is "Owner.prototype".
	for _, name := range slices.Backward(words(member.Owner)) {
		for _, d := range g.declarations[name] {
			if isUnit(d.Decl) && !isMethod(d.Decl) && g.language.Namespace(d.file.Path, d.file.syntax) == namespace {
				return d, true
			}
		}
	}
	return declared{}, false
}
