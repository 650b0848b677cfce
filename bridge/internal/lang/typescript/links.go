package typescript

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/typescript/component"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// componentEndings are those of files in other languages that hold a script.
var componentEndings = []string{".vue", ".svelte", ".astro"}

// AlsoLinks takes every JSON file, since one can be imported or extended under any name.
func (Language) AlsoLinks(file string) bool {
	return path.Ext(file) == ".json" || slices.Contains(componentEndings, path.Ext(file))
}

// Links implements [lang.Linker].
func (l Language) Links(file string, src []byte) lang.Links {
	if path.Ext(file) == ".json" {
		return settingsLinks(file, src)
	}
	if slices.Contains(componentEndings, path.Ext(file)) {
		return lang.Links{Modules: quotedModules(src, "src")}
	}
	// JSX imports its runtime without saying so.
	isRuntime := lastPart(file) == "jsx-runtime" || lastPart(file) == "jsx-dev-runtime"
	return lang.Links{Modules: quotedModules(src), Global: isRuntime || l.declaresGlobals(file, src)}
}

// ImportLinks implements [lang.Linker].
func (Language) ImportLinks(_ string, _ []byte, imported source.Import) lang.Links {
	if imported.Module == "" { // a list of exports
		return lang.Links{}
	}
	return lang.Links{Modules: []string{imported.Module}}
}

// quotedModules returns each string that follows a word which can bring in a module.
// It searches comments too, since the compiler follows the imports of JSDoc and
// <reference path="…">, which no syntax tree shows.
func quotedModules(src []byte, further ...string) []string {
	var modules []string
	for _, word := range append(further, "from", "import", "require", "module", "path", "types") {
		for _, at := range source.Words(src, word) {
			module := leadingString(skipToArgument(src[at+len(word):]))
			if module == "" {
				continue
			}
			modules = append(modules, module)
			if word == "path" { // A reference is relative even without a dot.
				modules = append(modules, "./"+module)
			}
		}
	}
	return modules
}

// skipToArgument passes over white space, comments, "(" and "=".
func skipToArgument(src []byte) []byte {
	for {
		src = bytes.TrimLeft(src, " \t\r\n(=")
		switch {
		case bytes.HasPrefix(src, []byte("/*")):
			_, src, _ = bytes.Cut(src, []byte("*/"))
		case bytes.HasPrefix(src, []byte("//")):
			_, src, _ = bytes.Cut(src, []byte("\n"))
		default:
			return src
		}
	}
}

// leadingString returns the content of the string with which src begins, or "".
func leadingString(src []byte) string {
	if len(src) == 0 || strings.IndexByte("\"'`", src[0]) < 0 {
		return ""
	}
	length := bytes.IndexAny(src[1:], string(src[0])+"\n")
	return string(src[1 : 1+max(length, 0)])
}

// declaresGlobals is true of a script, and of a module that adds to the global
// scope or to another module.
func (l Language) declaresGlobals(file string, src []byte) bool {
	code := l.Language.Parse(file, src).Mask(src, source.Span{End: len(src)})
	var offsets []int
	for _, word := range []string{"declare", "export", "import", "require", "module", "exports"} {
		offsets = append(offsets, source.Words(code, word)...)
	}
	slices.Sort(offsets)
	isModule := slices.Contains([]string{".mts", ".cts", ".mjs", ".cjs"}, path.Ext(file)) && !strings.Contains(path.Base(file), ".d.")
	depth, counted := 0, 0
	for _, at := range offsets {
		depth += bytes.Count(code[counted:at], []byte("{")) - bytes.Count(code[counted:at], []byte("}"))
		counted = at
		word := source.WordAt(code, at)
		rest := bytes.TrimLeft(code[at+len(word):], " \t\r\n")
		next := source.WordAt(rest, 0)
		isMember := at > 0 && (code[at-1] == '.' || code[at-1] == '$')
		switch {
		case word == "declare" && (next == "global" || next == "module"), word == "export" && next == "as":
			return true
		case word == "export" && depth == 0 && !isMember:
			isModule = true
		case word == "import" && depth == 0 && !isMember:
			isModule = isModule || beginsImportClause(rest)
		case isJavaScript(file) && isCommonJS(word, rest):
			isModule = true
		}
	}
	return !isModule
}

// beginsImportClause is false for import("m") and "import a = b.c", which a script can have.
func beginsImportClause(code []byte) bool {
	code = bytes.TrimLeft(code[len(source.WordAt(code, 0)):], " \t")
	if value, ok := bytes.CutPrefix(code, []byte("=")); ok {
		return source.WordAt(bytes.TrimLeft(value, " \t"), 0) == "require"
	}
	return !bytes.HasPrefix(code, []byte("("))
}

func isCommonJS(word string, rest []byte) bool {
	follower := map[string]string{"require": `("`, "module": ".exports", "exports": "."}[word]
	return follower != "" && bytes.HasPrefix(rest, []byte(follower))
}

// Keys follows a relative import to its path. Any other import may lead to every
// file that has its last name, which covers baseUrl without reading it.
func (Language) Keys(file string, links lang.Links, routes []lang.Route) lang.Keys {
	var keys lang.Keys
	names := []string{withoutEnding(file)}
	if component.Is(file) { // Some bundlers let an import leave its ending out.
		names = append(names, strings.TrimSuffix(file, path.Ext(file)))
	}
	if path.Base(names[len(names)-1]) == "index" || path.Base(file) == "package.json" {
		names = append(names, path.Dir(file))
	}
	for _, name := range names {
		keys.Offers = append(keys.Offers, "path "+name, "name "+lastPart(name))
	}
	for _, route := range routes {
		if route.Folder == "." || route.Folder != "" && strings.HasPrefix(file, route.Folder+"/") {
			keys.Offers = append(keys.Offers, routeOffers(file, route)...)
		}
	}
	for _, module := range links.Modules {
		keys.Needs = append(keys.Needs, moduleNeeds(path.Dir(file), module, routes)...)
	}
	return keys
}

// routeOffers matches a package's entry by its last name alone, since dist/a.js is
// built from a file such as src/a.ts.
func routeOffers(file string, route lang.Route) []string {
	entry := lastPart(route.Target)
	if entry == "*" { // The import spells the file's name, so other keys cover it.
		return nil
	}
	if entry != lastPart(file) && !strings.Contains(entry, "*") {
		return nil
	}
	return []string{"package " + route.Pattern, "path " + route.Folder, "name " + lastPart(route.Folder)}
}

func moduleNeeds(dir, module string, routes []lang.Route) []string {
	module, _, _ = strings.Cut(module, "?") // A bundler reads "./a?worker" as "./a".
	if isRelative(module) {
		target := path.Join(dir, module)
		needs := []string{"path " + target, "path " + withoutEnding(target)}
		if slices.Contains(routes, looseRoute) {
			needs = append(needs, "name "+lastPart(target))
		}
		return needs
	}
	needs := []string{"name " + lastPart(module)}
	for _, route := range routes {
		if route.Folder == "" {
			if target, ok := follow(route, module); ok {
				needs = append(needs, "name "+lastPart(target), "package "+target)
			}
		} else if strings.HasPrefix(module+"/", route.Pattern+"/") {
			needs = append(needs, "package "+route.Pattern)
		}
	}
	return needs
}

// follow applies an alias such as "@/*" → "src/*".
func follow(route lang.Route, module string) (string, bool) {
	prefix, suffix, hasStar := strings.Cut(route.Pattern, "*")
	if !hasStar {
		return route.Target, module == route.Pattern
	}
	rest, hasPrefix := strings.CutPrefix(module, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return strings.ReplaceAll(route.Target, "*", middle), hasPrefix && hasSuffix
}

// withoutEnding makes a.js, a.ts and a.d.ts equal.
func withoutEnding(file string) string {
	if ending := path.Ext(file); slices.Contains(Endings, ending) {
		return strings.TrimSuffix(strings.TrimSuffix(file, ending), ".d")
	}
	return file
}

// lastPart is "a" for "x/a.ios.ts", and "lib" for the alias "$lib".
func lastPart(module string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(path.Base(module), ".@~$#"), ".")
	return name
}
