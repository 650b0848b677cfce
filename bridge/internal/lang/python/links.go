package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// passedMark begins a module that an import only passes, as "a" in "from a.b import c".
const passedMark = "!"

// AlsoLinks knows the files that configure the checker.
func (Language) AlsoLinks(file string) bool {
	return slices.Contains([]string{"pyproject.toml", "pyrightconfig.json", "ty.toml"}, path.Base(file))
}

// Links gives modules as paths, such as "a/b". It works on tokens: "import" is a
// keyword, so in code it can only be part of an import.
func (l Language) Links(file string, src []byte) lang.Links {
	if l.AlsoLinks(file) {
		return lang.Links{Global: true}
	}
	name := path.Base(file)
	links := lang.Links{Global: name == "__builtins__.pyi" || name == "builtins.pyi"}
	code := src
	// With an unclosed string, what looks like text may be code.
	if tokens := l.Language.Parse(file, src); !tokens.Damaged() {
		code = tokens.Mask(src, source.Span{End: len(src)})
	}
	code = []byte(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(string(code)))
	for _, at := range source.Words(code, "import") {
		names := importList(code[at+len("import"):])
		if from, ok := fromClause(code[source.LineStart(code, at):at]); ok {
			links.Modules = append(links.Modules, modulesFrom(modulePath(path.Dir(file), from), names)...)
			continue
		}
		for _, dotted := range names { // "import a.b" binds a, so all of a can be seen.
			module := modulePath("", dotted)
			links.Modules = append(append(links.Modules, module), parents(module)...)
		}
	}
	return links
}

// ImportLinks leaves out the packages around the module, which the import only passes.
func (l Language) ImportLinks(file string, src []byte, imported source.Import) lang.Links {
	statement := src[imported.Start:imported.End]
	if source.WordAt(statement, 0) != "from" {
		return lang.Links{Modules: []string{modulePath("", imported.Module)}}
	}
	return l.Links(file, statement)
}

// fromClause returns the module of the "from m" with which some code ends.
func fromClause(code []byte) (string, bool) {
	code = code[bytes.LastIndexAny(code, ";:")+1:]
	keywords := source.Words(code, "from")
	if len(keywords) == 0 {
		return "", false
	}
	return strings.Join(strings.Fields(string(code[keywords[0]+len("from"):])), ""), true
}

// importList returns the names with which some code begins, without their aliases.
func importList(code []byte) []string {
	code = bytes.TrimLeft(code, " \t")
	enders := ";\n"
	if bytes.HasPrefix(code, []byte("(")) {
		code, enders = code[1:], ")"
	}
	if end := bytes.IndexAny(code, enders); end >= 0 {
		code = code[:end]
	}
	var names []string
	for item := range strings.SplitSeq(string(code), ",") {
		words := strings.Fields(item)
		if alias := slices.Index(words, "as"); alias >= 0 {
			words = words[:alias]
		}
		if len(words) > 0 {
			names = append(names, strings.Join(words, ""))
		}
	}
	return names
}

// modulePath turns "a.b" into "a/b", and "..b" in the folder x/y into "x/b".
func modulePath(dir, dotted string) string {
	rest := strings.TrimLeft(dotted, ".")
	slashed := strings.ReplaceAll(rest, ".", "/")
	if dots := len(dotted) - len(rest); dots > 0 {
		return path.Join(dir, strings.Repeat("../", dots-1), slashed)
	}
	return slashed
}

// modulesFrom counts each imported name as a module too, since it may be one.
func modulesFrom(module string, names []string) []string {
	modules := []string{module}
	for _, name := range names {
		modules = append(modules, path.Join(module, name))
	}
	for _, parent := range parents(module) {
		modules = append(modules, passedMark+parent)
	}
	return modules
}

func parents(module string) []string {
	var found []string
	for i := range len(module) {
		if module[i] == '/' {
			found = append(found, module[:i])
		}
	}
	return found
}

// Keys lets any folder be on the import path: src/a/b.py offers src/a/b, a/b and b.
func (Language) Keys(file string, links lang.Links, _ []lang.Route) lang.Keys {
	keys := lang.Keys{IsPackage: isPackageFile(file)}
	for _, module := range links.Modules {
		if passed, ok := strings.CutPrefix(module, passedMark); ok {
			keys.Passes = append(keys.Passes, passed)
		} else {
			keys.Needs = append(keys.Needs, module)
		}
	}
	module := strings.TrimSuffix(file, path.Ext(file))
	if isPackageFile(file) {
		module = path.Dir(file)
	}
	parts := strings.Split(module, "/")
	for i := range parts {
		parts[i] = strings.TrimSuffix(parts[i], "-stubs")
	}
	for i := range parts {
		name := path.Join(parts[i:]...)
		// "from package import *" loads the modules that __all__ lists.
		keys.Offers = append(keys.Offers, name, path.Join(path.Dir(name), "*"))
	}
	return keys
}
