package hierarchy

import (
	"path"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Importers returns the files that may import a module. It may list too many.
// They matter for a default export, which each of them can give any name.
func Importers(a *attempt.Attempt, module *workspace.Source) []*workspace.Source {
	var importers []*workspace.Source
	for _, m := range a.MatchesIn(module.LanguageName(), attempt.ModuleName(module)) {
		importers = append(importers, m.Source)
	}
	language, ok := module.Language.(lang.FolderImporter)
	if !ok || !language.StandsForFolder(module.Path) {
		return importers
	}
	below := attempt.Keep(a.Snapshot.Under(path.Dir(module.Path)), func(f *workspace.File) bool {
		return f.LanguageName() == module.LanguageName()
	})
	for _, m := range a.Search(below, func(data []byte) []int {
		if language.MayImportFolder(data) {
			return []int{0}
		}
		return nil
	}) {
		importers = append(importers, m.Source)
	}
	return importers
}

// MayImport reports whether an import's path may lead to a module.
func MayImport(importPath string, module *workspace.Source) bool {
	spellsName := source.Words([]byte(importPath), attempt.ModuleName(module)) != nil
	rest := strings.TrimLeft(importPath, "./")
	spellsFile := rest == "" || strings.HasPrefix(path.Base(module.Path), strings.TrimSuffix(rest, path.Ext(rest))+".")
	return spellsName || spellsFile
}
