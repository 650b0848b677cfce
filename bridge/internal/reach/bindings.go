package reach

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file follows a top-level name through imports, where each file is a module.

func (g *Graph) bindingOf(f *file, name string) *node {
	return g.node(key{kind: binding, file: f, name: name}, g.expandBinding)
}

func (g *Graph) expandBinding(n *node) {
	home := n.file
	n.usedBy(g.moduleLookups(home), free)
	for _, importer := range home.wildcards {
		n.usedBy(g.bindingOf(importer, n.name), free)
	}
	if n.name == g.traits.DefaultName {
		g.addDefaultImports(n)
	}
	mentions := g.mentions(n.name)
	if len(home.importers) == 0 && !g.imports.IsGlobal(home.File) {
		mentions = within(mentions, home)
	}
	isFunction := slices.ContainsFunc(g.declarations[n.name], func(d declared) bool { return d.file == home && d.Is(source.Function) })
	hidden := parameterScopes(within(mentions, home))
	for _, m := range mentions {
		switch {
		case m.role.Has(source.Imported):
			g.addImport(n, m)
		case m.role.Has(source.Member):
			g.addQualifiedUse(n, m)
		case m.file != home:
			if isUnpacked(m) && slices.Contains(home.importers, m.file) || g.imports.IsGlobal(home.File) {
				g.usedAt(n, m, likely)
			}
		case m.role.Has(source.DefaultExport) && !m.role.Has(source.Call):
			n.usedBy(g.bindingOf(home, g.traits.DefaultName), free)
		case home.Exports[int(m.offset)] != "":
			n.usedBy(g.bindingOf(home, home.Exports[int(m.offset)]), free)
		case isFunction && !m.role.Has(source.InFunction) && isOnlyOwner(m):
		case isPlainUse(m) && !slices.ContainsFunc(hidden, func(scope source.Span) bool { return scope.Contains(int(m.offset)) }):
			g.addUse(n, m, certain)
		}
	}
}

// within returns the mentions in one file, which lie together.
func within(mentions []mention, f *file) []mention {
	from, _ := slices.BinarySearchFunc(mentions, f, func(m mention, f *file) int { return m.file.number - f.number })
	to := from
	for to < len(mentions) && mentions[to].file == f {
		to++
	}
	return mentions[from:to]
}

// parameterScopes returns the bodies of the functions in which a parameter hides a name.
func parameterScopes(mentions []mention) (scopes []source.Span) {
	for _, m := range mentions {
		if scope, ok := m.file.syntax.ScopeOf(int(m.offset)); ok {
			if function := m.file.syntax.Outline.FunctionAround(int(m.offset)); function != nil && scope.Contains(function.HeaderEnd) {
				scope.Start = function.HeaderEnd // A default value may still be the outer name.
			}
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

func isPlainUse(m mention) bool {
	return m.role.Has(source.Shorthand) || !m.role.Has(source.Declares|source.Key|source.ArgumentLabel)
}

// addUse passes over a name that only gives a type. That makes no object, and runs no code.
func (g *Graph) addUse(n *node, m mention, cost int) {
	if g.changedTypes[n.name] || !g.isAnnotation(m) {
		g.usedAt(n, m, cost)
	}
}

// isAnnotation is false where a framework may make an object of the type that it finds:
// under a decorator, or in a class that extends a library's.
func (g *Graph) isAnnotation(m mention) bool {
	d := unitAround(m.file.syntax.Outline, int(m.offset))
	if d == nil || d.Is(source.Interface, source.Type) {
		return d != nil || m.role.Has(source.OnlyType)
	}
	switch {
	case !m.role.Has(source.OnlyType):
		return false
	case d.Is(source.Class):
		return len(d.Decorators) == 0 && !g.hasLibraryBase(declared{m.file, d})
	case int(m.offset) >= d.HeaderEnd:
		return true
	case d.Parent != nil:
		return len(d.Parent.Decorators) == 0
	}
	return len(d.Decorators) == 0
}

// isUnpacked is true of the "name" of "const {name} = object".
func isUnpacked(m mention) bool {
	return m.role.Has(source.Key) && !m.role.Has(source.Declares) || m.role.Has(source.Shorthand) && m.role.Has(source.Declares|source.Write)
}

// isOnlyOwner is true of the f of "f.label = 1", which neither calls f nor passes it on.
func isOnlyOwner(m mention) bool {
	next := m.file.syntax.RoleAt(m.file.syntax.NameAfter(int(m.offset)))
	return next.Has(source.OnName) && !next.Has(source.Call)
}

func (g *Graph) addImport(n *node, m mention) {
	offset := int(m.offset)
	if alias, isAlias := m.file.syntax.AliasAt(offset); isAlias && alias.Imported {
		return
	}
	imported, _ := m.file.syntax.ImportAt(offset)
	isOwnExport := m.file == n.file && imported.Module == ""
	// "from . import cli" takes the module, or else what the package passes on, and no name in the module.
	if g.traits.PackageFile != "" && n.file.module == n.name && attempt.Last(words(imported.Module)) != n.name {
		return
	}
	if !isOwnExport && !slices.Contains(g.targetsAt(m.file, offset), n.file) {
		return
	}
	if m.role.Has(source.InFunction) { // Only that function has the name.
		g.usedAt(n, m, certain)
		return
	}
	name := n.name
	if alias, ok := m.site().ImportAlias(); ok {
		name = alias.Word()
	} else if next := m.site().Moved(m.file.syntax.NameAfter(offset)); m.role.Has(source.Key) && !m.role.Has(source.Shorthand) {
		name = next.Word()
	}
	n.usedBy(g.bindingOf(m.file, name), free)
}

// addDefaultImports finds the names that other files give to a module's default export.
func (g *Graph) addDefaultImports(n *node) {
	for _, importer := range n.file.importers {
		for _, imported := range importer.syntax.Imports {
			if imported.Mock || !slices.Contains(g.targetsAt(importer, imported.Start), n.file) {
				continue
			}
			isBound := false
			for _, alias := range importer.syntax.Aliases {
				if alias.Original < 0 && imported.Contains(alias.Name) {
					isBound = true
					n.usedBy(g.bindingOf(importer, source.WordAt(importer.Bytes(), alias.Name)), free)
				}
			}
			if !isBound && !imported.Static {
				n.usedBy(g.unitAt(importer, imported.End-1), likely)
			}
		}
	}
}

// addQualifiedUse takes the "x.name" whose x may be the module.
func (g *Graph) addQualifiedUse(n *node, m mention) {
	if m.role.Has(source.OnSelf|source.OnSuper) || len(n.file.importers) == 0 {
		return
	}
	if imported, ok := m.file.syntax.ImportAt(int(m.offset)); ok { // const f = require("m").name
		if slices.Contains(g.targetsAt(m.file, imported.Start), n.file) {
			n.usedBy(g.bindingOf(m.file, source.WordAt(m.file.Bytes(), imported.Start)), free)
		}
		return
	}
	receiver := m.site().Receiver()
	isChained := m.file.syntax.RoleAt(m.file.syntax.NameBefore(int(m.offset))).Has(source.Member)
	importAt, isImported := m.file.imported[receiver]
	isCalledSo := n.file.aliases[receiver] || n.file.module == receiver
	switch {
	case isImported && !isChained && g.isFromLibrary(m.file, receiver):
	case isImported && !isChained && g.bindsModule(m.file, importAt):
		if slices.Contains(g.targetsAt(m.file, importAt), n.file) {
			g.addUse(n, m, certain)
		}
	case isCalledSo && (isImported || isChained):
		g.addUse(n, m, certain)
	case !isImported && !g.hasMember(n.name) && (isCalledSo || slices.Contains(n.file.importers, m.file)):
		g.addUse(n, m, guessed) // The module may have been passed as a value.
	}
}

// bindsModule reports whether an import names a whole module of the workspace, and not something in one.
func (g *Graph) bindsModule(f *file, offset int) bool {
	imported, _ := f.syntax.ImportAt(offset)
	name := source.WordAt(f.Bytes(), offset)
	return imported.Namespace == name || slices.ContainsFunc(g.targetsAt(f, offset), func(target *file) bool {
		return target.module == name && g.traits.PackageFile != ""
	})
}

func (g *Graph) hasMember(name string) bool {
	return slices.ContainsFunc(g.declarations[name], func(d declared) bool { return d.IsMember() })
}

// A resolution sorts the mentions of one name by what they mean, in a language that is checked in this process.
type resolution struct {
	// bySymbol is keyed by symbolKey.
	bySymbol map[string][]mention
	// abstract are the uses of an interface's method, and unknown those that the check could not resolve.
	abstract, unknown []mention
}

func (g *Graph) symbolKey(f *file, d *source.Decl) string {
	return g.language.Namespace(f.Path, f.syntax) + "\x00" + d.Qualified()
}

func (g *Graph) resolve(name string) *resolution {
	if r := g.resolved[name]; r != nil {
		return r
	}
	r := &resolution{bySymbol: map[string][]mention{}}
	g.resolved[name] = r
	var sites []attempt.Site
	for _, m := range g.mentions(name) {
		sites = append(sites, m.site())
	}
	g.a.CheckAll(attempt.SourcesOf(sites))
	for _, m := range g.mentions(name) {
		at := m.site()
		d := m.file.syntax.Outline.DeclAt(at.Offset)
		isEmbedded := d != nil && d.Rank == source.Incidental
		if m.role.Has(source.Declares) && !isEmbedded {
			continue
		}
		if isEmbedded || !g.a.IsResolvedInProcess(at) {
			r.unknown = append(r.unknown, m)
			continue
		}
		for _, target := range g.a.Targets(at) {
			d := target.Syntax().Outline.DeclAt(target.Offset)
			if d != nil && d.Abstract {
				r.abstract = append(r.abstract, m)
			} else if f := g.byFile[target.File]; f != nil && d != nil {
				r.bySymbol[g.symbolKey(f, d)] = append(r.bySymbol[g.symbolKey(f, d)], m)
			}
		}
	}
	return r
}

func (g *Graph) addResolvedUses(n *node, d declared) {
	r := g.resolve(d.Name)
	for _, m := range r.bySymbol[g.symbolKey(d.file, d.Decl)] {
		g.usedAt(n, m, certain)
	}
	for _, m := range r.unknown {
		mayImport := isMethod(d.Decl) || m.file == d.file || slices.Contains(d.file.importers, m.file)
		if mayImport && g.language.CanSee(m.site().Use(), d.forRules()) {
			g.usedAt(n, m, likely)
		}
	}
	if isMethod(d.Decl) {
		n.usedBy(g.node(key{kind: member, name: d.Name}, func(n *node) {
			for _, m := range r.abstract {
				g.usedAt(n, m, likely)
			}
		}), free)
	}
}
