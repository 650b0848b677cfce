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

// An importFilter chooses imports. Module is the path that one spells, from the root.
type importFilter func(importer *workspace.Source, imported source.Import, module string) bool

func everyImport(*workspace.Source, source.Import, string) bool { return true }

// noteUnchecked keeps "no new errors" from promising a type check that was not made.
func noteUnchecked(a *attempt.Attempt, changed []*workspace.File) {
	for _, f := range changed {
		language, ok := f.Language.(lang.LooselyChecked)
		if !ok {
			continue
		}
		// The check itself reports a file that cannot be read.
		if s, err := f.Load(); err == nil && language.MayGoUnchecked(f.Path, s.Bytes()) {
			a.Note("%s", language.UncheckedNote())
			return
		}
	}
}

// brokenImports returns errors for the lines on which the server has reported none.
func brokenImports(a *attempt.Attempt, s *workspace.Source, reported []lspclient.Diagnostic, isWanted importFilter) []lspclient.Diagnostic {
	language, ok := s.Language.(lang.LooselyChecked)
	if !ok || !language.MayGoUnchecked(s.Path, s.Bytes()) {
		return nil
	}
	var found []lspclient.Diagnostic
	for _, imported := range s.Syntax().Imports {
		isReported := slices.ContainsFunc(reported, func(d lspclient.Diagnostic) bool { return d.Severity == "error" && imported.Contains(d.Offset) })
		if isReported || imported.Mock || !strings.HasPrefix(imported.Module, ".") {
			continue
		}
		module, _, _ := strings.Cut(path.Join(path.Dir(s.Path), imported.Module), "?")
		if !isWanted(s, imported, module) {
			continue
		}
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
	exporter := sourceAt(a, s, module)
	if exporter == nil {
		return nil
	}
	var missing []attempt.Site
	for _, name := range s.Syntax().NamesIn(imported.Span) {
		at := attempt.SiteAt(s, int(name.Offset))
		_, isOwnName := s.Syntax().AliasAt(at.Offset)
		if !at.Has(source.Imported) || isOwnName || at.Word() == s.Traits().DefaultName {
			continue
		}
		if len(a.Targets(at)) == 0 && !assigns(exporter, at.Word()) {
			missing = append(missing, at)
		}
	}
	return missing
}

// assigns reports whether a module assigns to a top-level name of its own. The server
// loses those that follow an assignment of the module's whole value.
func assigns(module *workspace.Source, name string) bool {
	return slices.ContainsFunc(module.Syntax().Outline, func(d *source.Decl) bool { return d.Assigned && d.Qualified() == name })
}

// sourceAt returns the file of the importer's language at a path, with or without its ending, or nil.
func sourceAt(a *attempt.Attempt, importer *workspace.Source, module string) *workspace.Source {
	for _, name := range []string{module, module + path.Ext(importer.Path)} {
		if f := a.Snapshot.File(name); f != nil && f.LanguageName() == importer.LanguageName() {
			return a.Load(f)
		}
	}
	return nil
}
