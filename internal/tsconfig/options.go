package tsconfig

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// dropped has the options that TypeScript 7 lacks, each with the values in question.
// With none, that is any value. TypeScript 5.0 and 6.0 deprecated them.
var dropped = map[string][]string{
	"baseUrl":                        nil,
	"downlevelIteration":             nil,
	"outFile":                        nil,
	"target":                         {"es3", "es5"},
	"module":                         {"none", "amd", "umd", "system"},
	"moduleResolution":               {"node", "node10", "classic"},
	"allowSyntheticDefaultImports":   {"false"},
	"alwaysStrict":                   {"false"},
	"esModuleInterop":                {"false"},
	"charset":                        nil,
	"importsNotUsedAsValues":         nil,
	"out":                            nil,
	"keyofStringsOnly":               {"true"},
	"noImplicitUseStrict":            {"true"},
	"noStrictGenericChecks":          {"true"},
	"preserveValueImports":           {"true"},
	"suppressExcessPropertyErrors":   {"true"},
	"suppressImplicitAnyIndexErrors": {"true"},
}

// Dropped returns a setting that TypeScript 7 lacks, such as "target es5", and the
// file that has it. Both are "" if there is none.
func (c *Config) Dropped() (setting, file string) { return c.firstOf(dropped) }

func (c *Config) firstOf(settings map[string][]string) (setting, file string) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		o := c.options[name]
		value := strings.ToLower(fmt.Sprint(o.value))
		switch {
		case o.value == nil: // null takes back an inherited option
		case settings[name] == nil:
			return name, o.from
		case slices.Contains(settings[name], value):
			return name + " " + value, o.from
		}
	}
	return "", ""
}

// ResolvesMoreThan reports whether c has a way to find modules that another project lacks.
func (c *Config) ResolvesMoreThan(other *Config) bool {
	return slices.ContainsFunc([]string{"paths", "baseUrl", "rootDirs", "customConditions"}, func(name string) bool {
		// An option that both inherit from one file is the same in both.
		return c.options[name].value != nil && c.options[name].from != other.options[name].from
	})
}

func (c *Config) allowsJavaScript() bool {
	if allowed, isSet := c.options["allowJs"].value.(bool); isSet {
		return allowed
	}
	return c.options["checkJs"].value == true || filepath.Base(c.Path) == "jsconfig.json"
}
