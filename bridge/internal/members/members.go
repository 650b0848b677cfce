// Package members finds all the members of a type: its own, and those that it
// inherits or that are promoted to it.
package members

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

type site = attempt.Site

// Origin says how a type came by a member that it does not declare.
type Origin string

// The origins.
const (
	Inherited Origin = "inherited"
	Promoted  Origin = "promoted"
)

// Member is one name that a type has.
type Member struct {
	symbol.Declared
	// Overloads are its further declarations in the same type.
	Overloads []symbol.Declared
	Origin    Origin
	// Type is set if a type checker found the member. The declaration may then say otherwise.
	Type string
}

// key is equal for members of which one hides the other.
func (m Member) key() string {
	name := strings.Trim(m.Name, `"'`)
	switch {
	case m.Traits().Nominal:
		return name + " " + m.Overload
	case m.Static, m.Parent.Is(source.Namespace):
		return "static " + name
	case m.Private:
		return "#" + name
	case m.Traits().FolderModules && isPrivate(m): // Each package has private names of its own.
		return symbol.Namespace(m.Source) + " " + name
	}
	return name
}

// CanHave reports whether a symbol is a type, another name for one, a namespace, or an
// object whose file gives it members.
func CanHave(a *attempt.Attempt, sym *symbol.Symbol) bool { return len(typesFor(a, sym)) > 0 }

// Of returns the members of a symbol that [CanHave] some: its own first, and then those
// of each base in the order of lookup. What it cannot follow is a gap.
func Of(a *attempt.Attempt, sym *symbol.Symbol) []Member {
	root := typesFor(a, sym)[0]
	w := &walk{a: a, types: map[site]*typ{}}
	top := w.typeAt(root)
	if IsObject(a, sym) {
		a.Gap(top.name+" is no type, so it may get members at run time; only those that its file names are listed", root.String())
		return top.own(a, false)
	}
	found, embedded := w.flatten(top)
	found = w.promote(top, found, embedded)
	found = append(found, w.computed(top, found)...)
	w.gapForAssigned(found)
	return found
}

// Named returns the declarations of the member that a name means in a type, and the
// names of all its members if there is none.
func Named(a *attempt.Attempt, sym *symbol.Symbol, name string) (sites []attempt.Site, others []string) {
	isWanted := func(m Member) bool { return m.Name == name }
	// The bases cannot matter to a member of its own, so they must not leave a gap.
	all := (&walk{a: a, types: map[site]*typ{}}).typeAt(typesFor(a, sym)[0]).own(a, true)
	if !slices.ContainsFunc(all, isWanted) {
		all = Of(a, sym)
	}
	for _, m := range all {
		if isWanted(m) {
			sites = append(sites, m.Site)
		}
		others = append(others, m.Name)
	}
	return sites, others
}

// IsOutOfReach reports whether a member is private to another package than its user's.
func IsOutOfReach(m Member, sym *symbol.Symbol) bool {
	isForeign := m.Outside || m.Traits().FolderModules && symbol.Namespace(m.Source) != symbol.Namespace(sym.Site.Source)
	return isForeign && isPrivate(m)
}

func isPrivate(m Member) bool {
	language, ok := m.Language.(lang.Typed)
	return ok && language.IsPrivate(m.Bytes(), m.Decl)
}

// walk visits a type and its bases.
type walk struct {
	a     *attempt.Attempt
	types map[site]*typ
	// unexpanded are the parts of the visited types that only a type checker can follow.
	unexpanded []part
	// arguments are the type arguments of their bases, from which that may take members.
	arguments []part
}

// contributor is a type whose members another has at its own depth.
type contributor struct {
	*typ
	origin Origin
	// hasMethodsApart is false of a type whose declaration alone is copied.
	hasMethodsApart bool
}

// flatten returns the members of a type and of all that it inherits from, and the types
// that those embed.
func (w *walk) flatten(t *typ) (found []Member, embedded []*typ) {
	taken := map[string]bool{}
	for _, c := range w.lookupOrder(t) {
		for _, m := range c.own(w.a, c.hasMethodsApart) {
			isInherited := c.origin != ""
			if m.Origin = c.origin; !taken[m.key()] && (!isInherited || !m.Namesake && !m.FileOnly && !isImplemented(m, found)) {
				taken[m.key()] = true
				found = append(found, m)
			}
		}
		for _, b := range w.basesOf(c.typ) {
			if b.relation == lang.Embeds {
				embedded = append(embedded, b.typ)
			}
		}
	}
	return found, embedded
}

// isImplemented reports whether a block that extends a type has given it an interface's member.
func isImplemented(m Member, found []Member) bool {
	return slices.ContainsFunc(found, func(own Member) bool { return own.Name == m.Name && own.Parent.Is(source.Extension) })
}

// lookupOrder goes depth first, unless the language has an order of its own.
func (w *walk) lookupOrder(t *typ) []contributor {
	inherited := Inherited
	if t.parts[0].Traits().ImplicitInterfaces {
		inherited = Promoted
	}
	var order []contributor
	index := map[*typ]int{}
	var visit func(c contributor)
	visit = func(c contributor) {
		if _, isSeen := index[c.typ]; isSeen {
			return
		}
		index[c.typ], order = len(order), append(order, c)
		for _, b := range w.basesOf(c.typ) {
			switch b.relation {
			case lang.Inherits:
				visit(contributor{b.typ, inherited, true})
			case lang.Equals:
				visit(contributor{b.typ, c.origin, c.hasMethodsApart})
			case lang.Copies:
				visit(contributor{b.typ, c.origin, false})
			}
		}
	}
	visit(contributor{t, "", true})
	if !t.parts[0].Traits().Linearized {
		return order
	}
	linear, ok := hierarchy.Linearize(t, func(t *typ) (bases []*typ) {
		for _, b := range w.basesOf(t) {
			bases = append(bases, b.typ)
		}
		return bases
	})
	if !ok {
		w.a.Note("the bases of %s have no consistent order, so they are listed depth first", t.name)
		return order
	}
	return attempt.Map(linear, func(t *typ) contributor { return order[index[t]] })
}

// promote adds the members of embedded types, one depth at a time. A name that comes
// twice at one depth is not promoted, and still hides those below.
func (w *walk) promote(top *typ, found []Member, level []*typ) []Member {
	taken, seen := map[string]bool{}, map[*typ]bool{top: true}
	for _, m := range found {
		taken[m.key()] = true
	}
	var ambiguous []string
	for len(level) > 0 {
		var candidates []Member
		var next []*typ
		counts, visits := map[string]int{}, map[*typ]int{}
		for _, t := range level {
			if visits[t]++; seen[t] || visits[t] > 2 { // Twice is enough to make its members ambiguous.
				continue
			}
			members, embedded := w.flatten(t)
			candidates, next = append(candidates, members...), append(next, embedded...)
		}
		for _, m := range candidates {
			counts[m.key()]++
		}
		for _, m := range candidates {
			switch m.Origin = Promoted; {
			case taken[m.key()]:
			case counts[m.key()] == 1:
				found = append(found, m)
			case !m.Outside || !isPrivate(m):
				ambiguous = append(ambiguous, m.Name)
			}
			taken[m.key()] = true
		}
		for _, t := range level {
			seen[t] = true
		}
		level = next
	}
	if len(ambiguous) > 0 {
		w.a.Note("not promoted to %s, since two embedded types have them at the same depth: %s", top.name, strings.Join(ambiguous, ", "))
	}
	return found
}
