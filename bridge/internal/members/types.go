package members

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
)

// This file reads one type: its declarations, its own members and its direct bases.

// typ is a type with all its declarations.
type typ struct {
	name   string
	parts  []symbol.Declared
	shapes []lang.Shape
	// bases is valid once hasBases is set.
	bases    []base
	hasBases bool
}

type base struct {
	*typ
	relation lang.Relation
}

// part is a piece of a type's declaration.
type part struct {
	site
	span  source.Span
	owner string
}

func holdsMembers(d *source.Decl) bool { return d.IsType() || d.Is(source.Namespace) }

// typesFor returns where the type that a symbol is, or stands for, is declared.
func typesFor(a *attempt.Attempt, sym *symbol.Symbol) []site {
	sites := append([]site{sym.Site}, sym.Sites...)
	if types := attempt.Keep(sites, func(at site) bool { return holdsMembers(a.DeclAt(at)) }); len(types) > 0 {
		return types
	}
	if alias, ok := sym.Site.Syntax().AliasAt(sym.Site.Offset); ok && alias.Original >= 0 && sym.Rank == source.Named {
		return typesNamedBy(a, sym.Site.Moved(alias.Original))
	}
	if sym.Use.Exists() && sym.Site.Outside && sym.Traits().Stubs { // A library's stub may call a class what its source makes at run time.
		return typesNamedBy(a, sym.Use)
	}
	if slices.ContainsFunc(a.Outline(sym.Site.Source), func(d *source.Decl) bool { return d.Rank != source.Local && isMemberOf(d, sym.Decl) }) {
		return []site{sym.Site}
	}
	return nil
}

// IsDeclaredType reports whether one of a symbol's own declarations is a type or a namespace.
func IsDeclaredType(a *attempt.Attempt, sym *symbol.Symbol) bool {
	return slices.ContainsFunc(sym.Sites, func(at site) bool { return holdsMembers(a.DeclAt(at)) })
}

// IsObject reports whether a symbol that [CanHave] members is a function or an object, and no type.
func IsObject(a *attempt.Attempt, sym *symbol.Symbol) bool {
	return !holdsMembers(a.DeclAt(typesFor(a, sym)[0]))
}

// typesNamedBy takes a library's source in place of its stub, which may be for another version.
func typesNamedBy(a *attempt.Attempt, name site) []site {
	types := hierarchy.TypesNamedBy(a, name)
	if name.Traits().Stubs && len(types) > 0 && types[0].Outside {
		return types[:1]
	}
	return types
}

// typeAt gives the same result for each declaration of a type.
func (w *walk) typeAt(at site) *typ {
	if known := w.types[at]; known != nil {
		return known
	}
	sym := symbol.At(w.a, at)
	sites := sym.Sites
	switch {
	case at.Outside && at.Traits().Stubs:
		sites = []site{at}
	case at.Traits().MergedDeclarations:
		sites = attempt.Unique(slices.Concat(sites, attempt.Keep(w.a.Targets(at), func(other site) bool { return other.Word() == at.Word() })))
	}
	t := &typ{name: sym.Name}
	for _, s := range defaultBuildFirst(w.a, sites) {
		if d := w.a.DeclAt(s); holdsMembers(d) || s == at {
			w.types[s] = t
			t.parts = append(t.parts, symbol.Declared{Site: s, Decl: d})
			t.shapes = append(t.shapes, shapeOf(s, d))
			if !s.Syntax().Parsed {
				w.a.Gap("there is no parser for the file of "+d.Name+", so members that are declared elsewhere may be missing", s.Path)
			}
			if s.Syntax().ErrorIn(d.Span) && !s.Outside {
				w.a.GapIfBroken(s.Source)
			}
		}
	}
	return t
}

func defaultBuildFirst(a *attempt.Attempt, sites []site) []site {
	isDefault := func(at site) bool { return a.View(at.Source).IsDefault() }
	return append(attempt.Keep(sites, isDefault), attempt.Keep(sites, func(at site) bool { return !isDefault(at) })...)
}

func shapeOf(at site, d *source.Decl) lang.Shape {
	if language, ok := at.Language.(lang.Typed); ok && at.Syntax().Parsed {
		return language.Shape(at.Path, at.Bytes(), d)
	}
	var shape lang.Shape
	if d.DefinedBy != 0 {
		shape.Bases = append(shape.Bases, lang.Base{At: d.DefinedBy, Relation: lang.Equals})
	}
	for _, offset := range d.Bases {
		shape.Bases = append(shape.Bases, lang.Base{At: offset})
	}
	return shape
}

// basesOf resolves the direct bases of a type, and notes what it cannot follow.
func (w *walk) basesOf(t *typ) []base {
	if t.hasBases {
		return t.bases
	}
	t.hasBases = true
	add := func(types []site, relation lang.Relation) {
		for _, at := range types {
			b := base{w.typeAt(at), relation}
			// A type that is embedded twice is ambiguous, but variants for two platforms are not.
			if !slices.Contains(t.bases, b) || relation == lang.Embeds && len(t.parts) == 1 {
				t.bases = append(t.bases, b)
			}
		}
	}
	for i, declared := range t.parts {
		if hierarchy.MethodFor(w.a, declared.Source) == hierarchy.FromTypeHierarchy {
			add(w.a.Supertypes(declared.Site), lang.Inherits)
			continue
		}
		shape := t.shapes[i]
		unexpanded := slices.Concat(shape.Computed, shape.Alternatives)
		for _, block := range hierarchy.ExtensionsOf(w.a, declared.Site) {
			for _, name := range hierarchy.BaseNames(w.a, block) {
				// The methods that a library's interface provides would drown the type's own.
				add(attempt.Keep(typesNamedBy(w.a, name), func(at site) bool { return !at.Outside }), lang.Inherits)
			}
		}
		for _, b := range shape.Bases {
			name := declared.Moved(b.At)
			if w.isMarker(name, b) {
				continue
			}
			types := typesNamedBy(w.a, name)
			if len(types) == 0 {
				unexpanded = append(unexpanded, source.Span{Start: b.At, End: b.At + len(name.Word())})
			}
			add(types, b.Relation)
			if !declared.Outside && b.Arguments.End > 0 {
				w.arguments = append(w.arguments, part{declared.Moved(b.Arguments.Start), b.Arguments, t.name})
			}
		}
		for _, span := range unexpanded {
			w.unexpanded = append(w.unexpanded, part{declared.Moved(span.Start), span, t.name})
		}
	}
	return t.bases
}

// isMarker reports whether a base only says what kind of type its heir is.
func (w *walk) isMarker(name site, b lang.Base) bool {
	isInMarkerModule := func(target site) bool {
		module, _, _ := strings.Cut(path.Base(target.Path), ".")
		return (target.Outside || target.Ignored) && slices.Contains(b.MarkerIn, module)
	}
	if len(b.MarkerIn) == 0 {
		return false
	}
	return slices.ContainsFunc(w.a.Targets(name), isInMarkerModule) || slices.ContainsFunc(typesNamedBy(w.a, name), isInMarkerModule)
}

// own returns the members that a type declares itself.
func (t *typ) own(a *attempt.Attempt, withMethodsApart bool) []Member {
	var found []Member
	index := map[string]int{}
	add := func(at site, d *source.Decl) {
		m := Member{Declared: symbol.Declared{Site: at.Moved(d.At), Decl: d}}
		if i, isKnown := index[m.key()]; isKnown {
			found[i].Overloads = append(found[i].Overloads, m.Declared)
		} else if d.Name != "_" || !at.Traits().FolderModules {
			index[m.key()], found = len(found), append(found, m)
		}
	}
	for i, declared := range t.parts {
		if len(t.shapes[i].Alternatives) > 0 { // What it seems to declare belongs to one alternative.
			continue
		}
		for _, d := range a.Outline(declared.Source) {
			if isMemberOf(d, declared.Decl) {
				add(declared.Site, d)
			}
		}
		for _, span := range t.shapes[i].Unnamed {
			text := declared.Syntax().OneLine(declared.Bytes(), span, longestUnnamed)
			add(declared.Site, &source.Decl{Name: text, Kind: Signature, Owner: t.name, Span: span, At: span.Start, Head: span.Start})
		}
	}
	if withMethodsApart {
		for _, at := range t.methodsApart(a) {
			add(at, a.DeclAt(at))
		}
	}
	return found
}

// Signature is the kind of a member with no name, such as that of a type that can be called.
const Signature source.Kind = "signature"

const longestUnnamed = 200

// isMemberOf also knows the members that an assignment or an extension in the same file adds.
func isMemberOf(d, t *source.Decl) bool {
	isAdded := d.Assigned && d.Parent == nil && d.Owner == t.Qualified() || d.Parent.Is(source.Extension) && d.Parent.Name == t.Name
	return (d.Parent == t || isAdded) && !d.Repeat && d.IsSymbol() && !d.Is(source.Test) && (d.Rank != source.Local || t.Rank == source.Local)
}

// methodsApart returns the methods that any file of the type's package declares for it,
// where that is how a language has them.
func (t *typ) methodsApart(a *attempt.Attempt) []site {
	home := t.parts[0]
	if home.Traits().Extensions {
		return t.inOtherFilesExtensions(a)
	}
	if !home.Traits().FolderModules || home.Rank != source.Named {
		return nil
	}
	var sites []site
	for _, s := range a.PackageFiles(home.Source) {
		if source.Words(s.Bytes(), t.name) == nil || symbol.Namespace(s) != symbol.Namespace(home.Source) {
			continue
		}
		a.GapIfBroken(s)
		for _, d := range a.Outline(s) {
			if d.Is(source.Method) && d.Parent == nil && d.Owner == t.name {
				sites = append(sites, attempt.SiteAt(s, d.At))
			}
		}
	}
	isHome := func(at site) bool { return at.Source == home.Source }
	return defaultBuildFirst(a, append(attempt.Keep(sites, isHome), slices.DeleteFunc(sites, isHome)...))
}

// inOtherFilesExtensions returns the members that blocks outside the type's own file give it.
func (t *typ) inOtherFilesExtensions(a *attempt.Attempt) []site {
	var sites []site
	for _, block := range hierarchy.ExtensionsOf(a, t.parts[0].Site) {
		if block.Source == t.parts[0].Source {
			continue
		}
		for _, d := range a.Outline(block.Source).Members(a.DeclAt(block)) {
			sites = append(sites, block.Moved(d.At))
		}
	}
	return sites
}
