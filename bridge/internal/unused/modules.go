package unused

import (
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file tells how a module is reached: by imports, and by other projects.

// importOf is an import, and the file that has it.
type importOf struct {
	source.Import
	by *workspace.Source
}

type (
	indexKey    struct{ language string }
	importsKey  struct{ module *workspace.Source }
	exposureKey struct{ language string }
)

func (s *survey) index(language lang.Language) *imports.Index {
	return attempt.Remember(s.a, indexKey{language.Name()}, func() *imports.Index { return imports.NewIndex(s.a.Snapshot, language) })
}

// importsOf returns the imports that may lead to a module.
func (s *survey) importsOf(module *workspace.Source) []importOf {
	return attempt.Remember(s.a, importsKey{module}, func() (found []importOf) {
		index := s.index(module.Language)
		isModule := func(f *workspace.File) bool { return f == module.File }
		for _, file := range hierarchy.Importers(s.a, module) {
			if file == module || !index.MayImport(file.File, isModule) {
				continue
			}
			for _, imported := range file.Syntax().Imports {
				if slices.ContainsFunc(index.Targets(file, imported), func(t imports.Target) bool { return isModule(t.File) }) {
					found = append(found, importOf{imported, file})
				}
			}
		}
		for _, m := range s.a.Matches(attempt.ModuleName(module)) {
			if slices.Contains(module.Traits().Hosts, m.LanguageName()) && index.MayImport(m.File, isModule) {
				found = append(found, importOf{by: m.Source})
			}
		}
		return found
	})
}

// moduleDoubt says how a module's exported symbols may be reached without their names, or returns "".
// Seen are the modules that pass this one on.
func (s *survey) moduleDoubt(rules lang.UsageRules, module *workspace.Source, seen map[*workspace.Source]bool) string {
	seen[module] = true
	found := s.importsOf(module)
	isByTests := func(i importOf) bool { return s.a.IsTest(i.by.Path) && !s.a.IsTest(module.Path) }
	if len(attempt.Keep(found, isByTests)) == len(found) {
		return "no source imports " + path.Base(module.Path) + ", which a tool may load by its path"
	}
	for _, i := range found {
		if !i.by.Syntax().Parsed { // A component's imports are not known one by one.
			continue
		}
		if refs.IsPassedAround(module, []*workspace.Source{i.by}) || isLookedInto(i) {
			return "its module is used as an object in " + i.by.Path
		}
		if !seen[i.by] && rules.PassesOn(i.by.Syntax(), i.by.Bytes(), i.Import) {
			if doubt := s.moduleDoubt(rules, i.by, seen); doubt != "" {
				return doubt
			}
		}
	}
	return ""
}

// isLookedInto is true of a call that loads a module, unless only its members are taken.
func isLookedInto(i importOf) bool {
	if i.Static || i.Mock {
		return false
	}
	names := i.by.Syntax().NamesIn(i.Span)
	if len(names) == 0 || !names[0].Role.Has(source.Imported) {
		return true
	}
	isWhole := !names[0].Role.Has(source.Shorthand | source.Key)
	return isWhole && refs.StandsAlone(i.by, attempt.SiteAt(i.by, int(names[0].Offset)).Word())
}

// exposures has that of each file in a language. What an importable file passes on is importable too.
func (s *survey) exposures(c *candidate) map[*workspace.File]lang.Exposure {
	return attempt.Remember(s.a, exposureKey{c.LanguageName()}, func() map[*workspace.File]lang.Exposure {
		exposureOf := c.rules.Exposure(s.tree())
		all := map[*workspace.File]lang.Exposure{}
		var queue []*workspace.File
		hasOthers := false
		for _, f := range s.words.files {
			if f.LanguageName() == c.LanguageName() && !s.a.IsTest(f.Path) {
				all[f] = exposureOf(f.Path)
				hasOthers = hasOthers || all[f] == lang.InLibrary
				if all[f] == lang.Importable {
					queue = append(queue, f)
				}
			}
		}
		for i := 0; hasOthers && i < len(queue); i++ {
			for _, f := range s.passedOnBy(c.rules, queue[i]) {
				if all[f] == lang.InLibrary {
					all[f], queue = lang.Importable, append(queue, f)
				}
			}
		}
		return all
	})
}

func (s *survey) passedOnBy(rules lang.UsageRules, f *workspace.File) (modules []*workspace.File) {
	file := s.a.Load(f)
	if file == nil {
		return nil
	}
	for _, imported := range file.Syntax().Imports {
		if rules.PassesOn(file.Syntax(), file.Bytes(), imported) {
			for _, target := range s.index(f.Language).Targets(file, imported) {
				modules = append(modules, target.File)
			}
		}
	}
	return modules
}

func (s *survey) tree() *lang.Tree {
	tree := &lang.Tree{Read: func(name string) []byte {
		if f := s.a.Snapshot.File(name); f != nil {
			if file := s.a.Load(f); file != nil {
				return file.Bytes()
			}
		}
		return nil
	}}
	for _, f := range s.words.files {
		tree.Paths = append(tree.Paths, f.Path)
	}
	return tree
}

// isPublic reports whether other projects may use a symbol.
func (s *survey) isPublic(c *candidate) bool {
	exposures := s.exposures(c)
	isExported := c.rules.IsExported(forRules(c.Declared), c.Bytes())
	switch {
	case c.Syntax().Program || exposures[c.File] == lang.Unpublished:
		return false
	case c.IsMember():
		return isExported
	}
	return isExported && exposures[c.File] == lang.Importable || s.isOfferedBy(c, c.Name, c.passedOnBy)
}

// hasPublicOwner reports whether other projects can name the type of a member.
func (s *survey) hasPublicOwner(c *candidate) bool {
	owner := forRules(c.Declared)
	owner.Decl = c.Parent
	if c.Parent == nil { // It is declared outside its type.
		owner.Decl = &source.Decl{Name: c.Owner}
	}
	for ; owner.Parent != nil; owner.Decl = owner.Parent {
		if !c.rules.IsExported(owner, c.Bytes()) {
			return false
		}
	}
	isImportable := c.rules.IsExported(owner, c.Bytes()) && s.exposures(c)[c.File] == lang.Importable
	return isImportable || s.isOfferedBy(c, owner.Name, s.sourcesWith(c, owner.Name))
}

// isOfferedBy reports whether an importable one among some files re-exports a name.
func (s *survey) isOfferedBy(c *candidate, name string, files []*workspace.Source) bool {
	return slices.ContainsFunc(files, func(file *workspace.Source) bool {
		return s.exposures(c)[file.File] == lang.Importable && slices.ContainsFunc(file.Syntax().Outline, func(d *source.Decl) bool {
			imported, _ := file.Syntax().ImportAt(d.At)
			return d.Is(source.ReExport) && (d.Name == name || source.Words(file.Bytes()[imported.Start:imported.End], name) != nil)
		})
	})
}
