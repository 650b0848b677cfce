package members

import (
	"cmp"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// This file asks a server for the members that no list of bases shows, such as those
// of Omit<User, "id">, of a union, or of a class that a function makes.

// maxComputed bounds the members of one type that a server is asked about.
const maxComputed = 500

// computed returns the members that the server knows, and that are not yet found.
func (w *walk) computed(top *typ, found []Member) []Member {
	var resolved []part
	for _, p := range w.unexpanded {
		if w.isResolved(p) {
			resolved = append(resolved, p)
		} else {
			w.a.NoteUnresolvedSubject(p.Source)
			w.gap(p, "could not be resolved")
		}
	}
	if len(resolved) == 0 {
		return nil
	}
	added := w.fromServer(top, found)
	if top.isUnion() {
		w.a.Note("%s is a union, so only the members that all its alternatives have are listed, and none that the language provides", top.name)
		return attempt.Keep(added, func(m Member) bool { return !m.Outside || !m.Language.IsBuiltin(m.Path) })
	}
	if len(added) == 0 {
		for _, p := range resolved {
			w.gap(p, "is computed")
		}
	}
	return added
}

func (t *typ) isUnion() bool {
	return slices.ContainsFunc(t.shapes, func(s lang.Shape) bool { return len(s.Alternatives) > 0 })
}

// isResolved is false if a name in a part leads nowhere. A server then takes the part for
// anything at all, and lists too few members.
func (w *walk) isResolved(p part) bool {
	return !slices.ContainsFunc(p.Syntax().NamesIn(p.span), func(name source.Name) bool {
		at := p.Moved(int(name.Offset))
		isDeclaration := name.Role.Has(source.Declares | source.Key | source.ArgumentLabel)
		return !isDeclaration && !at.IsKeyword() && len(w.a.Targets(at)) == 0
	})
}

func (w *walk) fromServer(top *typ, found []Member) []Member {
	i := slices.IndexFunc(top.parts, func(d symbol.Declared) bool { return d.IsType() })
	home := top.parts[max(i, 0)]
	prober, ok := home.Language.(lang.MemberProber)
	if !ok {
		return nil
	}
	probe := prober.MemberProbe(home.Path, home.Bytes(), home.Decl, []string{"_"})
	var names []string
	w.a.Show(home.Source, probe, func(shown *attempt.Shown) { names = shown.Completions(probe.Names[0]) })
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		return slices.ContainsFunc(found, func(m Member) bool { return m.key() == name })
	})
	if len(names) > maxComputed {
		w.a.Gap("a computed type has too many members to list them all", home.Site.String())
		names = names[:maxComputed]
	}
	if len(names) == 0 {
		return nil
	}
	targets, types := make([][]site, len(names)), make([]string, len(names))
	probe = prober.MemberProbe(home.Path, home.Bytes(), home.Decl, names)
	w.a.Show(home.Source, probe, func(shown *attempt.Shown) {
		attempt.Each(probe.Names, func(i, offset int) { targets[i], types[i] = shown.Targets(offset), shown.TypeAt(offset) })
	})
	var added []Member
	for i, name := range names {
		if name != lang.ProbeName {
			added = append(added, w.memberAt(home, top.isUnion(), name, targets[i], types[i]))
		}
	}
	slices.SortStableFunc(added, func(x, y Member) int { return attempt.CompareSites(x.Site, y.Site) })
	return added
}

// memberAt places a member that nothing declares, such as a key of a mapped type, at its type.
func (w *walk) memberAt(home symbol.Declared, isUnion bool, name string, targets []site, valueType string) Member {
	m := Member{Type: cmp.Or(valueType, attempt.UnknownType)}
	if len(targets) == 0 || targets[0].WholeFile {
		m.Site, m.Decl = home.Site, &source.Decl{Name: name, Kind: source.Property, Owner: home.Name, At: home.At}
		return m
	}
	d := *w.a.DeclAt(targets[0])
	// A key has no signature, and in a union no one signature tells the truth.
	if isKey := w.a.Outline(targets[0].Source).DeclAt(d.At) == nil; isKey || isUnion && len(targets) > 1 {
		d = source.Decl{Kind: d.Kind, Owner: home.Name, At: d.At}
	}
	d.Name = name
	m.Site, m.Decl = targets[0], &d
	if d.Callable && m.Outside && m.Language.IsBuiltin(m.Path) { // Its signature says it in fewer words.
		m.Type = ""
	}
	if isElsewhere := m.Source != home.Source || !home.Contains(m.Offset); isElsewhere && d.Owner != home.Name {
		m.Origin = Inherited
	}
	return m
}
