package move

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file moves a module that was given by its name.

// IsModule reports whether a symbol is a module or a package of the workspace.
func IsModule(sym *symbol.Symbol) bool {
	return (sym.Site.WholeFile || sym.Is(source.Package)) && !sym.Site.Ignored
}

// WithoutImports drops the imports from the meanings of a name, if a package of the workspace is among them.
func WithoutImports(meanings []*symbol.Symbol) []*symbol.Symbol {
	declared := attempt.Keep(meanings, func(sym *symbol.Symbol) bool {
		_, isImport := sym.Site.Syntax().ImportAt(sym.Site.Offset)
		return !isImport || sym.Site.WholeFile
	})
	if slices.ContainsFunc(declared, IsModule) {
		return declared
	}
	return meanings
}

// modulePath returns the file or folder of such a symbol.
func modulePath(sym *symbol.Symbol) string {
	if sym.Is(source.Package) || modules.IsEntry(sym.Site.Language, sym.Site.Path) {
		return path.Dir(sym.Site.Path)
	}
	return sym.Site.Path
}

// RenameModule moves a symbol that is a module or a package to another name in its folder.
func RenameModule(a *attempt.Attempt, sym *symbol.Symbol, newName string, options edit.Options) (*format.Answer, error) {
	from := modulePath(sym)
	if sym.Is(source.Package) && path.Base(from) != sym.Name {
		return edit.Decline(edit.NewAnswer(format.Rename, sym.Name), nil, "the package %s is not named after its folder, so no move renames it", sym.Name), nil
	}
	return Rename(a, from, newName, options)
}

// Rename moves a file or a folder to another name in its folder. A file keeps its ending
// unless the name has that of a source file.
func Rename(a *attempt.Attempt, from, newName string, options edit.Options) (*format.Answer, error) {
	answer := edit.NewAnswer(format.Rename, from)
	newName = strings.TrimSpace(newName)
	if strings.Trim(newName, ".") == "" || strings.ContainsAny(newName, `/\`) {
		return edit.Decline(answer, nil, "%q is not a name; to give %s another path, move it", newName, from), nil
	}
	to := path.Join(path.Dir(from), newName)
	if a.Snapshot.File(from) != nil && a.Servers.Language(to) == nil && path.Ext(to) != path.Ext(from) {
		to += path.Ext(from)
	}
	if len(a.Snapshot.Under(to)) > 0 {
		return edit.Decline(answer, nil, "%s is there already", to), nil
	}
	return Files(a, from, to, options)
}
