package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Begin implements [lang.Settler].
func (*modules) Begin(_ string, from *lang.File) (string, error) { return generic.Licence(from), nil }

// Settle implements [lang.Settler]. Only its imports tie a module to its path.
func (*modules) Settle(string, []byte, func(string) string) ([]source.Edit, error) { return nil, nil }

// Companions makes a package of each new folder in a package, or for code that comes from one.
func (m *modules) Companions(file, from string) []string {
	var files []string
	isPackage := m.isPackage(path.Dir(stemOf(m.Of(from))))
	for _, folder := range slices.Backward(lang.Folders(stemOf(file))) {
		if m.tree.IsFolder(folder) || path.Base(folder) == "src" {
			isPackage = isPackage || m.isPackage(folder)
		} else if isPackage {
			files = append(files, path.Join(folder, packageFile))
		}
	}
	return files
}

// Mismatch implements [lang.Settler].
func (*modules) Mismatch(from *lang.File, toPath string, _ *lang.File) string {
	if (path.Ext(from.Path) == ".pyi") != (path.Ext(toPath) == ".pyi") {
		return "only one of the two files is a stub"
	}
	return ""
}

// Features returns the imports from __future__. Lazy annotations matter only to code that has some.
func (*modules) Features(from *lang.File, code source.Span) []source.ImportSpec {
	hasAnnotations := slices.ContainsFunc(from.Scope.Uses, func(u *source.Use) bool { return u.InType && code.Contains(u.Start()) })
	var features []source.ImportSpec
	for b := range from.Scope.Bindings() {
		if b.Module == futureModule && (b.Name != "annotations" || hasAnnotations) {
			features = append(features, b.ImportSpec)
		}
	}
	return features
}

// IsPublic is true of what __all__ lists, and in a project that can be installed of
// every name with no underscore on its way.
func (Language) IsPublic(tree *lang.Tree, sym lang.Symbol, src []byte) bool {
	names := strings.Split(sym.Qualified(), ".")
	isHidden := func(name string) bool { return strings.HasPrefix(name, "_") && !isDunder(name) }
	isListed := slices.ContainsFunc(sym.File.QuotedNames, func(q source.QuotedName) bool {
		return q.Lookup == source.AsExport && q.In(src) == names[0]
	})
	if isListed {
		return !slices.ContainsFunc(names[1:], isHidden)
	}
	project := tree.Nearest(sym.Path, "pyproject.toml", "setup.py")
	canBeInstalled := tree.Has(path.Join(project, "setup.py")) || bytes.Contains(tree.Read(path.Join(project, "pyproject.toml")), []byte("[build-system]"))
	return project != "" && canBeInstalled && !slices.ContainsFunc(names, isHidden)
}
