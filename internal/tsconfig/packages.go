package tsconfig

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Entry returns the file from which importers get the types of the package in a
// folder, or "" if its package.json names none.
func Entry(dir string) string {
	var manifest struct {
		Types, Typings, Main string
		Exports              any
	}
	ReadJSON(filepath.Join(dir, "package.json"), &manifest)
	entry := cmp.Or(exportedTypes(manifest.Exports), manifest.Types, manifest.Typings, manifest.Main)
	if entry == "" {
		return ""
	}
	return filepath.Join(dir, filepath.FromSlash(entry))
}

func exportedTypes(exports any) string {
	conditions, hasConditions := exports.(map[string]any)
	if !hasConditions {
		target, _ := exports.(string)
		return target
	}
	for _, key := range []string{".", "types", "import", "require", "node", "default"} {
		if target := exportedTypes(conditions[key]); target != "" {
			return target
		}
	}
	return ""
}

// RedirectsToSource reports whether the project has a setting that may lead an import
// of a package, which lies in dir, past its entry.
func (c *Config) RedirectsToSource(name, dir string) bool {
	paths, _ := c.options["paths"].value.(map[string]any)
	for key := range paths {
		if prefix, isWildcard := strings.CutSuffix(key, "*"); key == name || isWildcard && prefix != "" && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	isInPackage := func(reference string) bool { return strings.HasPrefix(reference, dir+string(filepath.Separator)) }
	return c.options["customConditions"].value != nil || slices.ContainsFunc(c.References, isInPackage)
}
