package typescript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/tailscale/hujson"
)

// This file reads where the settings of a tree send an import that is not relative.

// alias sends the imports that match a pattern to a path from the root. Both may have one "*".
type alias = lang.Route

// manifest is what matters of a package.json or a tsconfig.json.
type manifest struct {
	Name, Type, Main, Module, Types, Typings string
	Private                                  bool
	Exports, Extends                         any
	Imports                                  map[string]any
	Scripts, Dependencies, DevDependencies   map[string]string
	CompilerOptions                          struct {
		BaseURL                  *string
		Paths                    map[string][]string
		Module, ModuleResolution string
	}
}

// readManifest reads what it can. The server reports a file that is broken.
func readManifest(tree *lang.Tree, file string) manifest {
	var m manifest
	if plain, err := standardJSON(tree.Read(file)); err == nil {
		_ = json.Unmarshal(plain, &m) // A value of the wrong type is skipped.
	}
	return m
}

// standardJSON blanks out comments and trailing commas.
func standardJSON(src []byte) ([]byte, error) {
	// Standardize changes its argument, and needs a line break after a last comment.
	return hujson.Standardize(slices.Concat(bytes.TrimPrefix(src, []byte(source.BOM)), []byte("\n")))
}

func isProjectFile(file string) bool {
	name := path.Base(file)
	return path.Ext(name) == ".json" && (strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig"))
}

// project is the options that decide how imports are found, after "extends".
type project struct {
	// base is baseUrl from the root, or "". Without it, paths start from pathsFolder.
	base, pathsFolder string
	paths             map[string][]string
	// needsEndings is true where modules are found as Node finds them.
	needsEndings bool
}

func (m *modules) readProject(file string, p *project, depth int) {
	const deepest = 10
	settings := readManifest(m.tree, file)
	for _, base := range stringsIn(settings.Extends) {
		if name := path.Join(path.Dir(file), base); depth < deepest && isRelative(base) {
			m.readProject(strings.TrimSuffix(name, ".json")+".json", p, depth+1)
		}
	}
	options := settings.CompilerOptions
	if options.BaseURL != nil {
		p.base = path.Join(path.Dir(file), *options.BaseURL)
	}
	if options.Paths != nil {
		p.paths, p.pathsFolder = options.Paths, path.Dir(file)
	}
	if mode := strings.ToLower(cmp.Or(options.ModuleResolution, options.Module)); mode != "" {
		p.needsEndings = strings.HasPrefix(mode, "node") && mode != "node" && mode != "node10"
	}
}

// projectsAround returns those of the folders around a file, nearest first.
func (m *modules) projectsAround(file string) []project {
	var projects []project
	for _, folder := range lang.Folders(file) {
		for _, name := range m.projectFiles[folder] {
			if m.projects[name] == nil {
				m.projects[name] = &project{}
				m.readProject(name, m.projects[name], 0)
			}
			projects = append(projects, *m.projects[name])
		}
	}
	return projects
}

// aliasesFor returns those that hold in a file, in the order in which they are tried.
func (m *modules) aliasesFor(file string) []alias {
	if known, ok := m.aliases[path.Dir(file)]; ok {
		return known
	}
	var aliases []alias
	for _, p := range m.projectsAround(file) {
		for _, pattern := range longestFirst(p.paths) {
			for _, target := range p.paths[pattern] {
				aliases = append(aliases, alias{Pattern: pattern, Target: path.Join(cmp.Or(p.base, p.pathsFolder), target)})
			}
		}
		if p.base != "" {
			aliases = append(aliases, alias{Pattern: "*", Target: path.Join(p.base, "*")})
		}
	}
	if folder := m.tree.Nearest(file, "package.json"); folder != "" {
		aliases = append(aliases, subpaths(folder, "", readManifest(m.tree, path.Join(folder, "package.json")).Imports)...)
	}
	m.aliases[path.Dir(file)] = append(aliases, m.packages...)
	return m.aliases[path.Dir(file)]
}

func longestFirst[V any](patterns map[string]V) []string {
	return slices.SortedFunc(maps.Keys(patterns), func(x, y string) int { return cmp.Or(len(y)-len(x), strings.Compare(x, y)) })
}

// subpaths reads the "imports" of a package, or with its name its "exports".
func subpaths(folder, name string, table map[string]any) []alias {
	var aliases []alias
	for _, key := range longestFirst(table) {
		pattern := key
		if name != "" {
			pattern = name
			if strings.HasPrefix(key, ".") { // Any other key is a condition.
				pattern += key[1:]
			}
		}
		for _, target := range slices.Sorted(slices.Values(stringsIn(table[key]))) {
			aliases = append(aliases, alias{Pattern: pattern, Target: path.Join(folder, target)})
		}
	}
	return aliases
}

// packageAliases lead from the name of a package of the tree into its folder.
func packageAliases(folder string, settings manifest) []alias {
	if settings.Name == "" {
		return nil
	}
	table, isTable := settings.Exports.(map[string]any)
	switch {
	case isTable:
		return subpaths(folder, settings.Name, table)
	case settings.Exports != nil:
		return subpaths(folder, settings.Name, map[string]any{".": settings.Exports})
	}
	return []alias{{Pattern: settings.Name, Target: folder}, {Pattern: settings.Name + "/*", Target: path.Join(folder, "*")}}
}
