package reach

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds the code that may get at a symbol without naming it, whether or not other code names it.

// moduleLookups is used by the code that may get any top-level name of a file.
func (g *Graph) moduleLookups(home *file) *node {
	return g.node(key{kind: unnamed, file: home, name: "top level"}, func(n *node) {
		for _, lookup := range home.Lookups {
			if lookup.InOwnFile {
				n.usedBy(g.unitAt(home, lookup.Offset), guessed)
			}
		}
		for _, importer := range home.importers {
			for _, name := range g.namesOfModule(importer, home) {
				for _, m := range attempt.Keep(within(g.mentions(name), importer), isWholeModule) {
					n.usedBy(g.unitAt(importer, int(m.offset)), guessed)
				}
			}
		}
		g.addImportsByString(n, home)
	})
}

// namesOfModule returns what an importer calls a whole module.
func (g *Graph) namesOfModule(importer, module *file) (names []string) {
	for name, offset := range importer.imported {
		imported, _ := importer.syntax.ImportAt(offset)
		isModule := imported.Namespace == name || g.traits.PackageFile != "" && module.module == name
		if isModule && slices.Contains(g.targetsAt(importer, offset), module) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// isWholeModule is true of the m of "m[name]" and of "search(m, name)", and false where a fixed name follows.
func isWholeModule(m mention) bool {
	if m.role.Has(source.Imported|source.Call|source.OnlyType|source.OnSelf) || !isPlainUse(m) {
		return false
	}
	src, offset := m.file.Bytes(), int(m.offset)
	after := bytes.TrimSpace(src[offset+len(source.WordAt(src, offset)):])
	if len(after) == 0 || !strings.ContainsRune("[,)", rune(after[0])) {
		return false
	}
	next := bytes.TrimSpace(after[1:])
	isFixed := after[0] != ')' && len(next) > 0 && (next[0] == '"' || next[0] == '\'')
	return !isFixed && (after[0] == '[' || m.role.Has(source.InFunction))
}

// addImportsByString follows import_module("shop.plugins.mail"), and "shop.plugins." or "./plugins/" with a computed end.
func (g *Graph) addImportsByString(n *node, f *file) {
	module := attempt.ModulePath(f.Source)
	if len(module) == 0 || g.traits.NoLookupByName {
		return
	}
	for _, q := range g.quotes[attempt.Last(module)] {
		_, endsInName := cutName(q.text, attempt.Last(module))
		isLoaded := func(loader int) bool {
			return loader < int(q.offset) && source.LineEnd(q.file.Bytes(), loader) > int(q.offset)
		}
		if endsInName && slices.ContainsFunc(q.file.Loaders, isLoaded) {
			n.usedBy(g.unitAt(q.file, int(q.offset)), guessed)
		}
	}
	folder, separator := path.Base(path.Dir(f.Path)), "/"
	if g.traits.DottedPaths && len(module) > 1 {
		folder, separator = module[len(module)-2], "."
	}
	for _, q := range g.quotes[attempt.Last(words(folder))] {
		_, rest, isInFolder := strings.Cut(q.text, folder+separator)
		if isInFolder && (rest == "" || strings.ContainsRune("{%$", rune(rest[0]))) {
			n.usedBy(g.unitAt(q.file, int(q.offset)), guessed)
		}
	}
}

// lookupsNear is used by the code in a file and its importers that gets a member of some object by a computed name.
func (g *Graph) lookupsNear(home *file) *node {
	return g.node(key{kind: unnamed, file: home, name: "members"}, func(n *node) {
		isOnObject := func(lookup lang.Lookup) bool { return !lookup.OnSelf && !lookup.InOwnFile }
		for _, f := range append([]*file{home}, home.importers...) {
			for _, lookup := range attempt.Keep(f.Lookups, isOnObject) {
				n.usedBy(g.unitAt(f, lookup.Offset), guessed)
			}
		}
	})
}

// doubtRegistered is for a class that code may get from a base, and so make without naming it.
func (g *Graph) doubtRegistered(n *node, class declared) {
	for _, base := range closure(g.bases, g.bases[class]...) {
		if g.isRegistry[base.Name] && !n.isTest {
			n.doubt = base.Name + " may keep or list its subclasses, so code may make a " + class.Name + " without naming it"
			return
		}
	}
}

// StartAtDocstrings begins the walk at the code that may read some changed docstrings of a file.
func (g *Graph) StartAtDocstrings(s *workspace.Source, texts []string) {
	home := g.byFile[s.File]
	if home == nil {
		return
	}
	n := g.node(key{kind: unnamed, file: home, name: "docstrings"}, nil)
	for _, f := range g.files {
		if len(f.DocReaders) == 0 || f != home && !slices.Contains(home.importers, f) && !slices.Contains(f.importers, home) {
			continue
		}
		n.doubt = "a docstring in this file has changed, and " + f.Path + " reads docstrings"
		for _, offset := range f.DocReaders {
			if reader := g.unitAt(f, offset); reader.isTest {
				n.usedBy(reader, guessed)
			}
		}
	}
	hasExample := func(text string) bool { return strings.Contains(text, home.ExampleMark) }
	if home.ExampleMark != "" && slices.ContainsFunc(texts, hasExample) {
		n.doubt = "a changed docstring in this file has an example, which may be run as a test"
	}
	g.starts = append(g.starts, n)
}
