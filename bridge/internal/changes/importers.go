package changes

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds the imports that may have lost their target, though no symbol was removed.

// checkPassedNames has the files checked that get a name through one that no longer imports it.
func (r *reviewer) checkPassedNames() {
	for _, f := range r.files {
		if f.old == nil || f.now == nil || f.now.Language == nil || f.now.Traits().FolderModules {
			continue
		}
		module, after := attempt.ModuleName(f.now), importedNames(f.now)
		for name := range importedNames(f.old) {
			if _, isKept := after[name]; isKept {
				continue
			}
			isOffered := slices.ContainsFunc(f.old.Syntax().Outline, func(d *source.Decl) bool { return d.Name == name && d.Is(source.ReExport) })
			if strings.HasPrefix(name, sideEffect) && slices.ContainsFunc(f.old.Syntax().Imports, isWildcard) { // It may have passed on all the names of a module.
				r.mustCheck = append(r.mustCheck, r.pathsWith(f.now.LanguageName(), module)...)
				continue
			}
			for _, at := range r.a.CodeSites(f.now.LanguageName(), name) {
				imported, _ := at.Syntax().ImportAt(at.Offset)
				if isOffered || at.Receiver() == module || strings.HasSuffix(imported.Module, module) {
					r.mustCheck = append(r.mustCheck, at.Path)
				}
			}
		}
	}
}

func isWildcard(imported source.Import) bool { return imported.Everything }

// findBrokenImporters finds the files with an import that still spells the name of a module that is gone.
func (r *reviewer) findBrokenImporters() {
	for _, f := range r.files {
		if f.old == nil || f.old.Language == nil || f.now != nil && f.old.Path == f.path {
			continue
		}
		isCode := func(other *workspace.File) bool {
			return other.Language != nil && path.Dir(other.Path) == path.Dir(f.old.Path)
		}
		if f.old.Traits().FolderModules && slices.ContainsFunc(r.a.Snapshot.Under(path.Dir(f.old.Path)), isCode) {
			continue
		}
		for _, m := range r.a.MatchesIn(f.old.LanguageName(), attempt.ModuleName(f.old)) {
			if slices.ContainsFunc(attempt.Occurrences(m), func(at site) bool { return r.mayImportDeleted(at, f.old) }) {
				r.brokenImporters, r.mustCheck = append(r.brokenImporters, m.Source), append(r.mustCheck, m.Path)
			}
		}
	}
}

// mayImportDeleted goes by what the import leads to now, since another module may have the same name.
func (r *reviewer) mayImportDeleted(at site, deleted *workspace.Source) bool {
	imported, isInImport := at.Syntax().ImportAt(at.Offset)
	if !isInImport {
		return false
	}
	type key struct{ language string }
	index := attempt.Remember(r.a, key{at.LanguageName()}, func() *imports.Index { return imports.NewIndex(r.a.Snapshot, deleted.Language) })
	return index == nil || !slices.ContainsFunc(index.Targets(at.Source, imported), func(target imports.Target) bool {
		return attempt.Last(imports.ModulePath(target.File)) == at.Word()
	})
}
