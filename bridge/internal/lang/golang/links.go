package golang

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// AlsoLinks knows the files that say where modules are.
func (Language) AlsoLinks(file string) bool {
	return path.Base(file) == "go.mod" || path.Base(file) == "go.work"
}

// Links implements [lang.Linker].
func (l Language) Links(file string, src []byte) lang.Links {
	if l.AlsoLinks(file) {
		return lang.Links{Global: true, Routes: moduleRoutes(path.Dir(file), src)}
	}
	tree, err := parser.ParseFile(token.NewFileSet(), "", src, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return lang.Links{Modules: allStrings(src)}
	}
	var links lang.Links
	for _, spec := range tree.Imports {
		links.Modules = append(links.Modules, unquoted(spec.Path.Value))
	}
	return links
}

// ImportLinks implements [lang.Linker].
func (Language) ImportLinks(_ string, _ []byte, imported source.Import) lang.Links {
	return lang.Links{Modules: []string{imported.Module}}
}

// allStrings stands in for the imports of a file whose header does not parse.
func allStrings(src []byte) []string {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, 0)
	var found []string
	for {
		_, kind, text := tokens.Scan()
		if kind == token.EOF {
			return found
		}
		if kind == token.STRING {
			found = append(found, unquoted(text))
		}
	}
}

func unquoted(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return text
}

// moduleRoutes reads "module NAME" and "replace NAME [VERSION] => ./FOLDER".
func moduleRoutes(dir string, src []byte) []lang.Route {
	var routes []lang.Route
	for line := range strings.Lines(string(src)) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(line), "replace "))
		arrow := slices.Index(words, "=>")
		switch {
		case len(words) == 2 && words[0] == "module":
			routes = append(routes, lang.Route{Pattern: unquoted(words[1]), Folder: dir})
		case arrow > 0 && arrow == len(words)-2: // A replacement with no version is a folder.
			routes = append(routes, lang.Route{Pattern: unquoted(words[0]), Folder: path.Join(dir, unquoted(words[arrow+1]))})
		}
	}
	return routes
}

// Keys ties each file to the others of its folder, and to the folders that it imports.
func (Language) Keys(file string, links lang.Links, routes []lang.Route) lang.Keys {
	dir := path.Dir(file)
	keys := lang.Keys{Needs: []string{"folder " + dir}}
	for _, module := range links.Modules {
		keys.Needs = append(keys.Needs, "import "+module, "any import")
		for _, route := range routes {
			if rest, ok := strings.CutPrefix(module+"/", route.Pattern+"/"); ok {
				keys.Needs = append(keys.Needs, "folder "+path.Join(route.Folder, rest))
			}
		}
	}
	if strings.HasSuffix(file, "_test.go") { // Only the tests beside it can see it.
		keys.Needs = append(keys.Needs, "tests "+dir)
		keys.Offers = []string{"tests " + dir}
		return keys
	}
	keys.Offers = []string{"folder " + dir}
	if _, vendored, ok := strings.Cut("/"+dir, "/vendor/"); ok {
		keys.Offers = append(keys.Offers, "import "+vendored)
	}
	holdsFile := func(route lang.Route) bool { return route.Folder == "." || strings.HasPrefix(file, route.Folder+"/") }
	if !slices.ContainsFunc(routes, holdsFile) { // Its go.mod is above the root, so its import path is unknown.
		keys.Offers = append(keys.Offers, "any import")
	}
	return keys
}

// StaysInFolder is true if only the bodies of functions differ. No other package's
// types depend on a body. Its own package can still get an initialization cycle.
func (Language) StaysInFolder(before, after []byte) bool {
	old, parsedBefore := withoutBodies(before)
	current, parsedAfter := withoutBodies(after)
	return parsedBefore && parsedAfter && old == current
}

func withoutBodies(src []byte) (string, bool) {
	tree, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		return "", false
	}
	var kept strings.Builder
	from := 0
	for _, decl := range tree.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil {
			kept.Write(src[from : function.Body.Lbrace+1-tree.FileStart])
			from = int(function.Body.Rbrace - tree.FileStart)
		}
	}
	kept.Write(src[from:])
	return kept.String(), true
}
