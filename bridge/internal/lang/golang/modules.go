package golang

import (
	"fmt"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file goes from import paths to packages and back. A package is named by its folder.

// externalTests ends the name of the package of a folder's "package x_test" files.
const externalTests = " (tests)"

type modules struct {
	Language
	tree *lang.Tree
	// routes lead from the path of each Go module to its folder.
	routes []lang.Route
	// clauses has the package clause of each file that was looked at.
	clauses sync.Map
}

// Modules implements [lang.Modular].
func (l Language) Modules(tree *lang.Tree) lang.Modules {
	m := &modules{Language: l, tree: tree}
	for _, file := range tree.Paths {
		if path.Base(file) != "go.mod" {
			continue
		}
		if name := modfile.ModulePath(tree.Read(file)); name != "" {
			m.routes = append(m.routes, lang.Route{Pattern: name, Folder: path.Dir(file)})
		}
	}
	return m
}

// header is what a file says before its imports.
type header struct {
	name string
	// nameSpan is that of the package's name, and doc that of the comment above it.
	nameSpan, doc source.Span
	// constraint is its //go:build line, or "".
	constraint string
}

func readHeader(src []byte) header {
	tree, _ := parser.ParseFile(token.NewFileSet(), "", src, parser.PackageClauseOnly|parser.ParseComments)
	r := reader{src: src, base: int(tree.FileStart)}
	h := header{name: tree.Name.Name, nameSpan: r.span(tree.Name)}
	if tree.Doc != nil {
		h.doc = r.span(tree.Doc)
	}
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			if comment.Pos() < tree.Package && constraint.IsGoBuild(comment.Text) {
				h.constraint = comment.Text
			}
		}
	}
	return h
}

func (m *modules) headerOf(file string) header {
	known, ok := m.clauses.Load(file)
	if !ok {
		known = readHeader(m.tree.Read(file))
		m.clauses.Store(file, known)
	}
	return known.(header)
}

func isTestFile(file string) bool { return strings.HasSuffix(file, "_test.go") }

// Of keeps a program that no build includes apart from the package beside it.
func (m *modules) Of(file string) string {
	switch h := m.headerOf(file); {
	case h.constraint == "//go:build ignore":
		return file
	case isTestFile(file) && strings.HasSuffix(h.name, "_test"):
		return path.Dir(file) + externalTests
	}
	return path.Dir(file)
}

// Files leaves out tests.
func (m *modules) Files(module string) []string {
	return slices.DeleteFunc(m.tree.In(module), func(file string) bool {
		return path.Ext(file) != ".go" || isTestFile(file) || m.Of(file) != module
	})
}

// packageName returns "" for a folder with no Go files.
func (m *modules) packageName(folder string) string {
	name := ""
	for _, file := range m.tree.In(folder) {
		if folder == "" || path.Ext(file) != ".go" || m.Of(file) == file {
			continue
		}
		if name = m.headerOf(file).name; !isTestFile(file) {
			return name
		}
	}
	return strings.TrimSuffix(name, "_test")
}

// Child implements [lang.Finder].
func (*modules) Child(_, _ string) string { return "" }

// Passes implements [lang.Finder].
func (*modules) Passes(_, _ string) []string { return nil }

// Dotted implements [lang.Finder].
func (*modules) Dotted(string) string { return "" }

// importPath returns "" for a folder in no module.
func (m *modules) importPath(folder string) string {
	root := m.tree.Nearest(path.Join(folder, "x"), "go.mod")
	for _, route := range m.routes {
		if rest, _ := lang.Below(root, folder); route.Folder == root {
			return path.Join(route.Pattern, rest)
		}
	}
	return ""
}

// Resolve returns "" for an import that the rule on internal packages forbids.
func (m *modules) Resolve(file, written string) string {
	found := ""
	for _, route := range m.routes {
		rest, matches := lang.Below(route.Pattern, written)
		folder := path.Join(route.Folder, rest)
		if !matches || m.importPath(folder) != written || m.packageName(folder) == "" || !m.mayImport(file, written) {
			continue
		}
		// Fixtures often share one module path.
		if found == "" || route.Folder == m.tree.Nearest(file, "go.mod") {
			found = folder
		}
	}
	return found
}

func (m *modules) mayImport(file, importPath string) bool {
	i := strings.LastIndex(importPath+"/", "/internal/")
	if i < 0 {
		return true
	}
	_, isInside := lang.Below(importPath[:i], m.importPath(path.Dir(file)))
	return isInside
}

// Spell implements [lang.Finder].
func (m *modules) Spell(file, folder string, _ lang.Example) (lang.Spelling, error) {
	importPath := m.importPath(folder)
	switch {
	case strings.HasSuffix(folder, externalTests) || len(m.Files(folder)) == 0:
		return lang.Spelling{}, fmt.Errorf("%s would have to import from the tests of %s", file, strings.TrimSuffix(folder, externalTests))
	case importPath == "":
		return lang.Spelling{}, fmt.Errorf("no go.mod in the workspace gives %s an import path", folder)
	case module.CheckImportPath(importPath) != nil:
		return lang.Spelling{}, fmt.Errorf("%q is not a valid import path", importPath)
	case m.packageName(folder) == "main" && path.Dir(file) != folder:
		return lang.Spelling{}, fmt.Errorf("%s would have to import %s, which is a program", file, folder)
	case !m.mayImport(file, importPath):
		return lang.Spelling{}, fmt.Errorf("%s could not import %s, which is internal", file, importPath)
	}
	return lang.Spelling{Text: importPath}, nil
}

// Whole implements [lang.Finder].
func (m *modules) Whole(file, folder string, like lang.Example, _ source.ImportSpec) (source.ImportSpec, error) {
	spelling, err := m.Spell(file, folder, like)
	return source.ImportSpec{Module: spelling.Text, Local: m.packageName(folder)}, err
}

// Rebase implements [lang.Finder]. No import depends on where its file is.
func (*modules) Rebase(_, written string, _ func(string) string) string { return written }

// Standard implements [lang.Supplier]. The files of the installed library tell.
func (*modules) Standard(_, _ string) []source.ImportSpec { return nil }

// IsGlobal implements [lang.Supplier].
func (*modules) IsGlobal(string) bool { return false }

// CheckedName implements [lang.Supplier]. Only a package can be missing, and none is built in.
func (*modules) CheckedName(string) string { return "" }
