package tsconfig

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
)

// This file words an older project so that TypeScript 7 resolves its names in the same way.

// Untranslatable says what keeps TypeScript 7 from reading the project as version major
// does, such as "sets outFile", and in which file. Both are "" if nothing does.
func (c *Config) Untranslatable(major int) (obstacle, file string) {
	setting, file := c.firstOf(map[string][]string{
		"module":           dropped["module"],
		"moduleResolution": {"classic"},
		"outFile":          nil,
		"out":              nil,
	})
	if setting != "" {
		return "sets " + setting, file
	}
	for _, name := range append([]string{c.Path}, c.Extended...) {
		if isBroken(name) {
			return "is not valid JSON", name
		}
	}
	if major < 6 && c.resolvesClassicallyByDefault() {
		return "implies moduleResolution classic", c.Path
	}
	if c.hasRivalPaths() {
		return "has paths whose order matters", c.Path
	}
	return "", ""
}

// isBroken is true of a file that says something unknown: the compiler reads past a
// missing comma, and this package does not.
func isBroken(name string) bool {
	var content any
	ReadJSON(name, &content)
	return content == nil && isFile(name)
}

func (c *Config) resolvesClassicallyByDefault() bool {
	module, target := c.text("module"), c.text("target")
	isModern := strings.HasPrefix(module, "es") || module == "" && target != "" && !isBeforeClasses(target)
	return isModern && c.text("moduleResolution") == ""
}

// hasRivalPaths reports whether two patterns start alike up to their "*". The earlier one
// then wins, and a translation does not keep their order.
func (c *Config) hasRivalPaths() bool {
	paths, _ := c.options["paths"].value.(map[string]any)
	_, hasCatchAll := paths["*"]
	seen := map[string]bool{"": c.options["baseUrl"].value != nil && !hasCatchAll}
	for pattern := range paths {
		prefix, _, isPattern := strings.Cut(pattern, "*")
		if !isPattern {
			continue
		}
		if seen[prefix] {
			return true
		}
		seen[prefix] = true
	}
	return false
}

// Translate returns the project's own file as TypeScript 7 should read it, or nil if it
// can read the file as it is. Major is the version that the project was written for.
func (c *Config) Translate(major int) []byte {
	changes := c.translatedOptions(major)
	var file map[string]any
	ReadJSON(c.Path, &file)
	if len(changes) == 0 || file == nil {
		return nil
	}
	options, _ := file["compilerOptions"].(map[string]any)
	merged := map[string]any{}
	maps.Copy(merged, options)
	maps.Copy(merged, changes)
	file["compilerOptions"] = merged
	text, _ := json.Marshal(file) // All of it came from JSON.
	return text
}

func (c *Config) translatedOptions(major int) map[string]any {
	changes := map[string]any{}
	module, resolution, target := c.text("module"), c.text("moduleResolution"), c.text("target")
	if major < 6 {
		if target == "" && !strings.HasPrefix(module, "node") {
			target = "es5"
		}
		if module == "" {
			module = "es2015"
			if isBeforeClasses(target) {
				module = "commonjs"
			}
			changes["module"] = module
		}
		if resolution == "" && module == "commonjs" {
			resolution = "node10"
		}
		for name, value := range map[string]any{"strict": false, "types": []string{"*"}, "noUncheckedSideEffectImports": false} {
			if c.options[name].value == nil {
				changes[name] = value
			}
		}
	}
	if isBeforeClasses(target) {
		changes["target"] = "es2015"
		if c.options["lib"].value == nil && c.options["noLib"].value != true {
			changes["lib"] = []string{"es5", "dom", "scripthost", "webworker.importscripts"}
		}
	}
	if resolution == "node" || resolution == "node10" {
		changes["moduleResolution"] = "bundler"
		changes["resolvePackageJsonExports"], changes["resolvePackageJsonImports"] = false, false
	}
	if paths := c.pathsWithBase(); paths != nil {
		changes["baseUrl"], changes["paths"] = nil, paths
	}
	return changes
}

func isBeforeClasses(target string) bool { return target == "es3" || target == "es5" }

// pathsWithBase returns "paths" that do the work of "baseUrl" too, or nil if that is not set.
func (c *Config) pathsWithBase() map[string][]string {
	baseURL, isSet := c.options["baseUrl"].value.(string)
	if !isSet {
		return nil
	}
	// Names are resolved as if a file in that folder held them.
	inBase := filepath.Join(c.resolve(c.options["baseUrl"].from, baseURL), "tsconfig.json")
	paths := map[string][]string{"*": {filepath.ToSlash(c.resolve(inBase, "*"))}}
	own, _ := c.options["paths"].value.(map[string]any)
	for pattern, value := range own {
		targets, _ := value.([]any)
		paths[pattern] = []string{}
		for _, target := range targets {
			if name, ok := target.(string); ok {
				paths[pattern] = append(paths[pattern], filepath.ToSlash(c.resolve(inBase, name)))
			}
		}
	}
	return paths
}

// text returns an option that is a keyword, or "".
func (c *Config) text(name string) string {
	value, _ := c.options[name].value.(string)
	return strings.ToLower(value)
}
