package typescript

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file goes from imports to files and back. A module is named by the path of its file.

type modules struct {
	Language
	tree *lang.Tree
	// projectFiles are the tsconfig.json files and the like, by folder.
	projectFiles map[string][]string
	projects     map[string]*project
	// packages lead into the tree's own packages, and aliases are all that hold in a folder.
	packages []alias
	aliases  map[string][]alias
}

// Modules implements [lang.Modular].
func (l Language) Modules(tree *lang.Tree) lang.Modules {
	m := &modules{Language: l, tree: tree, projectFiles: map[string][]string{}, projects: map[string]*project{}, aliases: map[string][]alias{}}
	for _, file := range tree.Paths {
		if folder := path.Dir(file); isProjectFile(file) {
			m.projectFiles[folder] = append(m.projectFiles[folder], file)
		} else if path.Base(file) == "package.json" {
			m.packages = append(m.packages, packageAliases(folder, readManifest(tree, file))...)
		}
	}
	return m
}

func isRelative(module string) bool {
	return module == "." || module == ".." || strings.HasPrefix(module, "./") || strings.HasPrefix(module, "../")
}

// Of joins a file of declarations with its script.
func (m *modules) Of(file string) string {
	if script := m.Namespace(file, nil); m.tree.Has(script) {
		return script
	}
	return file
}

// Files implements [lang.Finder].
func (*modules) Files(module string) []string { return []string{module} }

// Child implements [lang.Finder]. No module is a member of another by its path.
func (*modules) Child(_, _ string) string { return "" }

// Passes implements [lang.Finder].
func (*modules) Passes(_, _ string) []string { return nil }

// Dotted implements [lang.Finder].
func (*modules) Dotted(string) string { return "" }

// compiledFrom has the endings of the files that an import with an ending may mean, in order.
var compiledFrom = map[string][]string{
	".js": {".ts", ".tsx", ".js", ".jsx", ".d.ts"}, ".jsx": {".tsx", ".jsx"},
	".mjs": {".mts", ".mjs", ".d.mts"}, ".cjs": {".cts", ".cjs", ".d.cts"},
}

// impliedEndings are those that an import may leave out.
var impliedEndings = append(slices.Clone(compiledFrom[".js"]), ".json", ".mjs", ".cjs", ".mts", ".cts")

// fileAt returns the file that an import of a path means, or "".
func (m *modules) fileAt(name string) string {
	var candidates []string
	for _, ending := range compiledFrom[path.Ext(name)] {
		candidates = append(candidates, strings.TrimSuffix(name, path.Ext(name))+ending)
	}
	candidates = append(candidates, name)
	for _, ending := range impliedEndings {
		candidates = append(candidates, name+ending)
	}
	if i := slices.IndexFunc(candidates, m.tree.Has); i >= 0 {
		return m.Of(candidates[i])
	}
	return ""
}

// folderEntry returns the file that an import of a folder means, or "".
func (m *modules) folderEntry(folder string) string {
	settings := readManifest(m.tree, path.Join(folder, "package.json"))
	for _, entry := range []string{settings.Main, settings.Module, settings.Types, settings.Typings, "index"} {
		name := path.Join(folder, entry)
		if found := cmp.Or(m.fileAt(name), m.fileAt(path.Join(name, "index"))); entry != "" && found != "" {
			return found
		}
	}
	return ""
}

func (m *modules) moduleAt(name string, isFolder bool) string {
	if found := m.fileAt(name); found != "" && !isFolder {
		return found
	}
	return m.folderEntry(name)
}

// Resolve implements [lang.Finder].
func (m *modules) Resolve(file, written string) string {
	written, _, _ = strings.Cut(written, "?")
	if isRelative(written) {
		return m.moduleAt(path.Join(path.Dir(file), written), strings.HasSuffix(written, "/") || strings.HasSuffix(written, "."))
	}
	for _, a := range m.aliasesFor(file) {
		if target, matches := follow(a, written); matches && written != "" {
			if found := m.moduleAt(target, false); found != "" {
				return found
			}
		}
	}
	return ""
}

// Spell keeps to the example's alias if that reaches the module. It leaves a package by a
// relative path only if the example does.
func (m *modules) Spell(file, module string, like lang.Example) (lang.Spelling, error) {
	if name := lang.Relative(path.Dir(file), module); strings.ContainsAny(name, `#?%'"\`) {
		return lang.Spelling{}, fmt.Errorf("an import of %s would need escapes; choose a path with no quote, #, ? or %%", module)
	}
	written, query, hasQuery := strings.Cut(like.Written, "?")
	var own, others, relative []string
	for _, name := range m.writtenPaths(file, module, lang.Example{Written: written, Module: like.Module}) {
		relative = append(relative, relativeImport(file, name))
		for _, a := range m.aliasesFor(file) {
			text, reaches := follow(alias{Pattern: a.Target, Target: a.Pattern}, name)
			if _, isOwn := follow(a, written); reaches && isOwn && (a.Pattern != "*" || m.isFromBase(file, written)) {
				own = append(own, text)
			} else if reaches && a.Pattern != "*" {
				others = append(others, text)
			}
		}
	}
	candidates := slices.Concat(own, others)
	isSamePackage := m.tree.Nearest(file, "package.json") == m.tree.Nearest(module, "package.json")
	switch {
	case isRelative(written), written == "" && isSamePackage:
		candidates = relative
	case isSamePackage && m.isPackageName(written):
		candidates = own
	case isSamePackage:
		candidates = append(candidates, relative...)
	}
	for _, text := range candidates {
		if m.Resolve(file, text) != module {
			continue
		}
		if hasQuery {
			text += "?" + query
		}
		return lang.Spelling{Text: text}, nil
	}
	return lang.Spelling{}, fmt.Errorf("%s could not import %s, which its package does not export", file, module)
}

// isFromBase reports whether only baseUrl can have resolved an import.
func (m *modules) isFromBase(file, written string) bool {
	return written != "" && !slices.ContainsFunc(m.aliasesFor(file), func(a alias) bool {
		_, matches := follow(a, written)
		return matches && a.Pattern != "*"
	})
}

func (m *modules) isPackageName(written string) bool {
	return slices.ContainsFunc(m.packages, func(a alias) bool {
		_, matches := follow(a, written)
		return matches
	})
}

func relativeImport(file, name string) string {
	relative := lang.Relative(path.Dir(file), name)
	if isRelative(relative) {
		return relative
	}
	return "./" + relative
}

// writtenPaths returns the ways to write a module's path, the one in the file's style first.
func (m *modules) writtenPaths(file, module string, like lang.Example) []string {
	stem := withoutEnding(module)
	if stem == module && (path.Ext(module) != ".json" || path.Ext(like.Written) == ".json") {
		return []string{module}
	}
	stem = strings.TrimSuffix(stem, ".json")
	compiled := stem + strings.NewReplacer("tsx", "js", "ts", "js").Replace(path.Ext(module))
	bare := []string{stem}
	if path.Base(stem) == "index" && path.Base(like.Written) != "index" {
		bare = []string{path.Dir(stem), stem}
	}
	switch ending := m.writtenEnding(file, like); {
	case strings.Contains(ending, "ts"):
		return append([]string{module, compiled}, bare...)
	case ending != "" || path.Ext(compiled) == ".mjs" || path.Ext(compiled) == ".cjs":
		return append([]string{compiled, module}, bare...)
	}
	return append(bare, compiled, module)
}

// writtenEnding returns an ending such as the imports of a file have, or "" if they have none.
func (m *modules) writtenEnding(file string, like lang.Example) string {
	endingOf := func(written string) string {
		if slices.Contains(Endings, path.Ext(written)) {
			return path.Ext(written)
		}
		return ""
	}
	if isRelative(like.Written) || like.Written != "" && lastPart(like.Written) == lastPart(like.Module) {
		return endingOf(like.Written)
	}
	for _, neighbour := range append([]string{file}, m.tree.In(path.Dir(file))...) {
		for _, written := range quotedModules(m.tree.Read(neighbour)) {
			if withoutEnding(neighbour) != neighbour && isRelative(written) && (path.Ext(written) == "" || endingOf(written) != "") {
				return endingOf(written)
			}
		}
	}
	if projects := m.projectsAround(file); isJavaScript(file) || len(projects) > 0 && projects[0].needsEndings {
		return ".js"
	}
	return ""
}

// Whole names the module after its file.
func (m *modules) Whole(file, module string, like lang.Example, form source.ImportSpec) (source.ImportSpec, error) {
	spelling, err := m.Spell(file, module, like)
	parts := m.ModulePath(module, nil)
	name := ""
	for i, word := range strings.FieldsFunc(path.Base(path.Join(parts...)), func(r rune) bool { return r > unicode.MaxASCII || !source.IsWordRune(r) }) {
		if i > 0 {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name += word
	}
	if m.Language.Language.CheckName(name, nil, 0) != nil {
		name = "_" + name
	}
	return source.ImportSpec{Module: spelling.Text, Local: name, Aliased: true, TypesOnly: form.TypesOnly}, err
}

// Rebase implements [lang.Finder].
func (*modules) Rebase(file, written string, moved func(string) string) string {
	target := moved(path.Join(path.Dir(file), written))
	if !isRelative(written) || path.Join(path.Dir(moved(file)), written) == target {
		return written
	}
	return relativeImport(moved(file), target)
}

// Standard implements [lang.Supplier]. What a runtime offers depends on the runtime.
func (*modules) Standard(_, _ string) []source.ImportSpec { return nil }

// IsGlobal is true of what Node and test runners offer with no import.
func (*modules) IsGlobal(name string) bool {
	return slices.Contains(strings.Fields("process Buffer global module exports require describe it test expect"), name)
}

// CheckedName makes TypeScript of JavaScript, in which an unknown name is no error.
func (*modules) CheckedName(file string) string {
	if isJavaScript(file) {
		return "names.tsx"
	}
	return "names" + path.Ext(file)
}
