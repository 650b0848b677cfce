package gotypes

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file reads and parses the files of one folder.

// file is a Go file that has not been read yet.
type file struct {
	path string
	size int64
	// listed is nil outside the workspace.
	listed *workspace.File
}

// parsed is a file that belongs to the build.
type parsed struct {
	file
	tree *ast.File
	// isDamaged means that it has a syntax error, or could not be read.
	isDamaged bool
}

// list returns the Go files in a folder, tests included.
func (l *loader) list(dir string) []file {
	var files []file
	if rel, inside := l.relative(dir); inside {
		for _, f := range l.snapshot.Under(rel) {
			if strings.HasSuffix(f.Path, ".go") && path.Dir(f.Path) == rel {
				files = append(files, file{f.Abs(), f.Size(), f})
			}
		}
		return files
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be read holds no package.
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || isTest(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, file{path: filepath.Join(dir, entry.Name()), size: info.Size()})
		}
	}
	return files
}

// hasLinkedFiles reports whether a folder of the workspace has Go files that no snapshot holds.
func (l *loader) hasLinkedFiles(rel string) bool {
	return slices.ContainsFunc(l.snapshot.Links, func(link string) bool { return path.Dir(link) == rel && path.Ext(link) == ".go" })
}

func withoutTests(files []file) []file {
	return slices.DeleteFunc(files, func(f file) bool { return isTest(f.path) })
}

func (f file) read() ([]byte, error) {
	if f.listed == nil {
		return os.ReadFile(f.path)
	}
	s, err := f.listed.Load()
	if err != nil {
		return nil, err
	}
	return s.Bytes(), nil
}

// parseAll returns the files that belong to the build. Its only error is [workspace.ErrChanged].
func (l *loader) parseAll(files []file, mode parser.Mode) ([]parsed, error) {
	all, errs := make([]parsed, len(files)), make([]error, len(files))
	var workers sync.WaitGroup
	for i, f := range files {
		workers.Go(func() { all[i], errs[i] = l.parse(f, mode, false) })
	}
	workers.Wait()
	return slices.DeleteFunc(all, func(p parsed) bool { return p.tree == nil }), errors.Join(errs...)
}

// parse returns no tree for a file that is not in the build, unless that is a script.
func (l *loader) parse(f file, mode parser.Mode, isScript bool) (parsed, error) {
	var data []byte
	var readErr error
	context := l.config.Context
	// The name alone rules most files out, and then this is not called.
	context.OpenFile = func(string) (io.ReadCloser, error) {
		data, readErr = f.read()
		return io.NopCloser(bytes.NewReader(data)), readErr
	}
	isInBuild, err := context.MatchFile(filepath.Dir(f.path), filepath.Base(f.path))
	if errors.Is(readErr, workspace.ErrChanged) {
		return parsed{}, readErr
	}
	if !isInBuild && !isScript && err == nil {
		return parsed{}, nil
	}
	tree, err := parser.ParseFile(l.positions, f.path, append(data[:len(data):len(data)], '\n'), mode|parser.SkipObjectResolution)
	if !context.CgoEnabled && slices.Contains(importsOf(tree), "C") {
		return parsed{}, nil
	}
	return parsed{f, tree, err != nil}, nil
}

func importsOf(tree *ast.File) []string {
	var paths []string
	for _, spec := range tree.Imports {
		paths = append(paths, importPath(spec))
	}
	return paths
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

// importedName is the package that an import of a folder gets.
func importedName(files []parsed) string {
	for _, f := range files {
		if name := f.tree.Name.Name; name != "main" && name != "documentation" && !f.isDamaged {
			return name
		}
	}
	return "main"
}

// inPackage keeps a damaged file, whose package may not be known.
func inPackage(files []parsed, name string) []parsed {
	return slices.DeleteFunc(slices.Clone(files), func(f parsed) bool { return f.tree.Name.Name != name && !f.isDamaged })
}

func treesOf(files []parsed) []*ast.File {
	trees := make([]*ast.File, len(files))
	for i, f := range files {
		trees[i] = f.tree
	}
	return trees
}

// dropBodies removes the bodies of functions, and the imports of the standard library
// that only they use. That spares most of the standard library.
func dropBodies(tree *ast.File, isStandard func(importPath string) bool) {
	qualifiers := map[string]bool{}
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			n.Body = &ast.BlockStmt{Lbrace: n.End(), Rbrace: n.End()}
		case *ast.FuncLit:
			n.Body = &ast.BlockStmt{Lbrace: n.Body.Lbrace, Rbrace: n.Body.Rbrace}
		case *ast.SelectorExpr:
			if name, ok := n.X.(*ast.Ident); ok {
				qualifiers[name.Name] = true
			}
		}
		return true
	})
	isUnused := func(spec *ast.ImportSpec) bool {
		name := path.Base(strings.TrimSuffix(importPath(spec), "/v2"))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		return name == "_" || name != "." && !qualifiers[name] && isStandard(importPath(spec))
	}
	tree.Imports = slices.DeleteFunc(tree.Imports, isUnused)
	tree.Decls = slices.DeleteFunc(tree.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.IMPORT {
			return false
		}
		group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return isUnused(spec.(*ast.ImportSpec)) })
		return len(group.Specs) == 0
	})
}
