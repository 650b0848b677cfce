package diagnostics

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// Some files get no type check unless their project asks for one, so no server
// reports an import that a change has broken. This file checks the relative ones.

// brokenImports returns errors for the lines on which the server has reported none.
func brokenImports(a *attempt.Attempt, s *workspace.Source, reported []lspclient.Diagnostic) []lspclient.Diagnostic {
	language, ok := s.Language.(lang.LooselyChecked)
	if !ok || !language.MayGoUnchecked(s.Path) {
		return nil
	}
	var found []lspclient.Diagnostic
	for _, imported := range s.Syntax().Imports {
		isReported := slices.ContainsFunc(reported, func(d lspclient.Diagnostic) bool { return d.Severity == "error" && imported.Contains(d.Offset) })
		if isReported || imported.Mock || !strings.HasPrefix(imported.Module, ".") {
			continue
		}
		module, _, _ := strings.Cut(path.Join(path.Dir(s.Path), imported.Module), "?")
		if !a.MayExist(module) {
			found = append(found, lspclient.Diagnostic{Offset: imported.Start, Severity: "error", Message: "There is no module " + imported.Module})
			continue
		}
		for _, name := range missingNames(a, s, imported, module) {
			found = append(found, lspclient.Diagnostic{Offset: name.Offset, Severity: "error", Message: name.Word() + " cannot be found in " + imported.Module})
		}
	}
	return found
}

// missingNames returns the imported names that the server cannot resolve.
func missingNames(a *attempt.Attempt, s *workspace.Source, imported source.Import, module string) []attempt.Site {
	if !isSource(a, s, module) {
		return nil
	}
	var missing []attempt.Site
	for _, name := range s.Syntax().NamesIn(imported.Span) {
		at := attempt.SiteAt(s, int(name.Offset))
		_, isOwnName := s.Syntax().AliasAt(at.Offset)
		if at.Has(source.Imported) && !isOwnName && at.Word() != s.Traits().DefaultName && len(a.Targets(at)) == 0 {
			missing = append(missing, at)
		}
	}
	return missing
}

// isSource reports whether a path, with or without its ending, is a file of the importer's language.
func isSource(a *attempt.Attempt, importer *workspace.Source, module string) bool {
	return slices.ContainsFunc([]string{module, module + path.Ext(importer.Path)}, func(name string) bool {
		f := a.Snapshot.File(name)
		return f != nil && f.LanguageName() == importer.LanguageName()
	})
}
