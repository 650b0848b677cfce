package refs

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file tells whether a module is used as an object.

// moduleIsValue is true of a module whose name stands alone in code, as in "boot(plugin)".
// It is also true if nothing is known to use the symbol, as in a plugin that is loaded by name.
func (s *Search) moduleIsValue() bool {
	module := s.Symbol.Site.Source
	isUsed := false
	for at := range s.Listed {
		isUsed = isUsed || !s.Symbol.IsAmong(at)
	}
	return !isUsed || IsPassedAround(module, hierarchy.Importers(s.a, module))
}

// moduleNames returns the names under which a file may hold a whole module.
func moduleNames(importer, module *workspace.Source) []string {
	own := attempt.ModuleName(module)
	names := []string{own}
	for _, imported := range importer.Syntax().Imports {
		if imported.Namespace != "" && hierarchy.MayImport(imported.Module, module) {
			names = append(names, imported.Namespace)
		}
	}
	for _, offset := range source.Words(importer.Bytes(), own) {
		if alias, ok := attempt.SiteAt(importer, offset).ImportAlias(); ok {
			names = append(names, alias.Word())
		}
	}
	return names
}

// StandsAlone reports whether a file passes on the value of a name, and not just its members.
func StandsAlone(file *workspace.Source, name string) bool {
	return slices.ContainsFunc(source.Words(file.Bytes(), name), func(offset int) bool {
		at := attempt.SiteAt(file, offset)
		isQualifier := bytes.HasPrefix(file.Bytes()[offset+len(name):], []byte("."))
		return at.IsCode() && !isQualifier && !at.Has(source.Imported|source.Declares|source.Call|source.ArgumentLabel|source.Member)
	})
}
