package tsconfig

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// pattern is an absolute path with wildcards, split into its parts.
type pattern []string

func split(name string) []string { return strings.Split(filepath.ToSlash(name), "/") }

func (c *Config) setPatterns(list *[]pattern, file string, names []string) {
	if names == nil {
		return
	}
	*list = []pattern{}
	for _, name := range names {
		*list = append(*list, split(c.resolve(file, name)))
	}
}

// completePatterns applies the compiler's defaults.
func (c *Config) completePatterns() {
	if c.files == nil && c.include == nil {
		c.setPatterns(&c.include, c.Path, []string{"**/*"})
	}
	for i, p := range c.include {
		if isFolder := !strings.ContainsAny(p[len(p)-1], ".*?"); isFolder {
			c.include[i] = append(p, "**", "*")
		}
	}
	if c.exclude != nil {
		return
	}
	for _, name := range []string{"outDir", "declarationDir"} {
		if dir, ok := c.options[name].value.(string); ok {
			c.exclude = append(c.exclude, split(c.resolve(c.options[name].from, dir)))
		}
	}
}

// Includes reports whether "files" or "include" takes in a source file, given by its
// absolute path. A project also holds whatever those files import.
func (c *Config) Includes(file string) bool {
	parts := split(file)
	if slices.ContainsFunc(c.files, func(p pattern) bool { return slices.Equal(p, parts) }) {
		return true
	}
	isComponent := filepath.Ext(file) == ".vue" || filepath.Ext(file) == ".svelte"
	if !strings.Contains(filepath.Ext(file), "ts") && !isComponent && !c.allowsJavaScript() {
		return false
	}
	includes := func(p pattern) bool { return slices.Contains(p.matchedLengths(parts, isHidden), len(parts)) }
	// To exclude a folder excludes all below it.
	excludes := func(p pattern) bool { return len(p.matchedLengths(parts, func(string) bool { return false })) > 0 }
	return slices.ContainsFunc(c.include, includes) && !slices.ContainsFunc(c.exclude, excludes)
}

// isHidden is true of the names that the wildcards of "include" pass over.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "bower_components" || name == "jspm_packages"
}

// matchedLengths returns, in order, the length of each prefix of parts that p matches.
func (p pattern) matchedLengths(parts []string, hidden func(string) bool) []int {
	lengths := []int{0}
	for _, wanted := range p {
		var next []int
		for n := 0; n <= len(parts) && len(lengths) > 0; n++ {
			var matches bool
			if wanted == "**" {
				matches = slices.Contains(lengths, n) || slices.Contains(next, n-1) && !hidden(parts[n-1])
			} else {
				matches = slices.Contains(lengths, n-1) && matchesName(wanted, parts[n-1], hidden)
			}
			if matches {
				next = append(next, n)
			}
		}
		lengths = next
	}
	return lengths
}

func matchesName(wanted, name string, hidden func(string) bool) bool {
	if !strings.ContainsAny(wanted, "*?") {
		return wanted == name
	}
	// A bracket is an ordinary character to the compiler, as in "[id].tsx".
	matches, _ := path.Match(strings.ReplaceAll(wanted, "[", `\[`), name)
	return matches && (!hidden(name) || strings.HasPrefix(wanted, "."))
}
