package typescript

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
)

// This file reads where tsconfig.json and package.json send imports.

// looseRoute means that a relative import may end in another folder, or at a file
// with a suffix, as under rootDirs and moduleSuffixes.
var looseRoute = lang.Route{Pattern: "."}

type settings struct {
	CompilerOptions struct {
		Paths                    map[string]any
		RootDirs, ModuleSuffixes []string
	}

	Name                                         string
	Main, Types, Typings, Exports, TypesVersions any
	Imports                                      map[string]any
}

// settingsLinks finds no links in a JSON file that is only data.
func settingsLinks(file string, src []byte) lang.Links {
	name := path.Base(file)
	isPackage := name == "package.json"
	isConfig := strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig") || bytes.Contains(src, []byte(`"compilerOptions"`))
	if !isPackage && !isConfig {
		return lang.Links{}
	}
	links := lang.Links{Global: true}
	plain, err := standardJSON(src)
	if err != nil {
		return links
	}
	var s settings
	_ = json.Unmarshal(plain, &s) // A value of the wrong type is skipped, and the rest is read.
	links.Routes = append(aliasRoutes(s.CompilerOptions.Paths), aliasRoutes(s.Imports)...)
	if len(s.CompilerOptions.RootDirs)+len(s.CompilerOptions.ModuleSuffixes) > 0 {
		links.Routes = append(links.Routes, looseRoute)
	}
	if isPackage {
		links.Routes = append(links.Routes, entryRoutes(path.Dir(file), s)...)
	}
	return links
}

func aliasRoutes(aliases map[string]any) []lang.Route {
	var routes []lang.Route
	for pattern, targets := range aliases {
		for _, target := range stringsIn(targets) {
			routes = append(routes, lang.Route{Pattern: pattern, Target: target})
		}
	}
	return routes
}

// entryRoutes lead from a package's name to each file that it may stand for.
func entryRoutes(dir string, s settings) []lang.Route {
	var routes []lang.Route
	seen := map[string]bool{}
	for _, target := range stringsIn([]any{"index", s.Main, s.Types, s.Typings, s.Exports, s.TypesVersions}) {
		if entry := lastPart(target); !seen[entry] {
			seen[entry] = true
			routes = append(routes, lang.Route{Pattern: s.Name, Target: entry, Folder: dir})
		}
	}
	return routes
}

// stringsIn returns the strings among the values of decoded JSON, at any depth.
func stringsIn(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		found = append(found, value)
	case []any:
		for _, item := range value {
			found = append(found, stringsIn(item)...)
		}
	case map[string]any:
		for _, item := range value {
			found = append(found, stringsIn(item)...)
		}
	}
	return found
}
