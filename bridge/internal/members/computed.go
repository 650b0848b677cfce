package members

import (
	"cmp"
	"fmt"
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
	if len(w.unexpanded) == 0 {
		return nil
	}
	w.keepResolved(w.arguments)
	resolved := w.keepResolved(w.unexpanded)
	if len(resolved) == 0 {
		return nil
	}
	added := w.fromServer(top, found)
	if top.isUnion() {
		w.a.Note("%s is a union, so only the members that all its alternatives have are listed, and none that the language provides", top.name)
		return attempt.Keep(added, func(m Member) bool { return !m.Outside || !m.Language.IsBuiltin(m.Path) })
	}
	if len(added) > 0 {
		return added
	}
	for _, p := range resolved {
		if p.Outside && p.Language.IsBuiltin(p.Path) { // The inside of a type such as Pick would tell a reader nothing.
			w.a.Gap("the members of "+top.name+" are computed, and the server lists none", top.parts[0].String())
		} else {
			w.gap(p, "is computed")
		}
	}
	return nil
}

// gap records a part of a type whose members are missing.
func (w *walk) gap(p part, why string) {
	const longest = 80
	text := p.Syntax().OneLine(p.Bytes(), p.span, longest)
	w.a.Gap(fmt.Sprintf("the members that %s has from %s are missing, since that %s", p.owner, text, why), p.String())
}

func (t *typ) isUnion() bool {
	return slices.ContainsFunc(t.shapes, func(s lang.Shape) bool { return len(s.Alternatives) > 0 })
}

// keepResolved leaves a gap for each other part. A server takes what it cannot resolve
// for anything at all, and then lists too few members.
func (w *walk) keepResolved(parts []part) []part {
	const depth = 2
	return attempt.Keep(parts, func(p part) bool {
		lost, isLost := w.unresolvedIn(p.site, p.span, depth)
		if isLost {
			w.a.NoteUnresolvedSubject(lost.Source)
			w.gap(part{lost, source.Span{Start: lost.Offset, End: lost.Offset + len(lost.Word())}, p.owner}, "could not be resolved")
		}
		return !isLost
	})
}

// unresolvedIn finds a name that leads nowhere: in a span, or to some depth among the
// bases of the workspace's types that the span names.
func (w *walk) unresolvedIn(file site, span source.Span, depth int) (site, bool) {
	for _, name := range file.Syntax().NamesIn(span) {
		at := file.Moved(int(name.Offset))
		isAlone := span.End-span.Start == len(at.Word()) // An embedded type declares a field as well.
		if at.IsKeyword() || !isAlone && at.Has(source.Declares|source.Key|source.ArgumentLabel) {
			continue
		}
		targets := w.a.Targets(at)
		if len(targets) == 0 || isAlone && slices.Equal(targets, []site{at}) {
			return at, true
		}
		for _, target := range targets {
			if depth == 0 || target.Outside || !w.a.DeclAt(target).IsType() {
				continue
			}
			for _, b := range shapeOf(target, w.a.DeclAt(target)).Bases {
				if lost, ok := w.unresolvedIn(target, source.Span{Start: b.At, End: b.At + len(target.Moved(b.At).Word())}, depth-1); ok {
					return lost, true
				}
			}
		}
	}
	return site{}, false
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
		w.a.Gap("a computed type has too many members to list them all", home.String())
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
