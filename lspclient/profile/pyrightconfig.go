package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
)

// pyrightConfig is a project's own settings for pyright. A generated file extends
// it, so pyright itself reads the rules, and only paths need care here.
type pyrightConfig struct {
	// files are the file itself and then those that it extends.
	files []string
	// settings are those of all the files, with absolute paths.
	settings map[string]any
	// err is why the files cannot be used. There are then no settings.
	err error
}

func (c *pyrightConfig) dir() string { return filepath.Dir(c.files[0]) }

func (c *pyrightConfig) usable() bool { return c != nil && c.err == nil }

func (c *pyrightConfig) get(key string) any {
	if c == nil {
		return nil
	}
	return c.settings[key]
}

func (c *pyrightConfig) text(key string) string {
	value, _ := c.get(key).(string)
	return value
}

func (c *pyrightConfig) paths(key string) []string {
	paths, _ := c.get(key).([]string)
	return paths
}

// environments returns the execution environments that have a root.
func (c *pyrightConfig) environments() []map[string]any {
	environments, _ := c.get("executionEnvironments").([]map[string]any)
	return environments
}

// pyrightConfigIn returns nil if a folder has no settings for pyright.
func pyrightConfigIn(dir string) *pyrightConfig {
	if file := filepath.Join(dir, "pyrightconfig.json"); exists(file) {
		return readPyrightConfig(file)
	}
	file := filepath.Join(dir, "pyproject.toml")
	if !strings.Contains(readSmall(file), "pyright") {
		return nil
	}
	if config := readPyrightConfig(file); !errors.Is(config.err, errNoSettings) || len(config.files) > 1 {
		return config
	}
	return nil
}

var errNoSettings = errors.New("it has no settings for pyright")

func readPyrightConfig(file string) *pyrightConfig {
	c := &pyrightConfig{}
	merged := map[string]any{}
	for file != "" && !slices.Contains(c.files, file) {
		c.files = append(c.files, file)
		layer, err := decodePyrightFile(file)
		if err != nil {
			c.err = fmt.Errorf("%s: %w", filepath.Base(file), err)
			return c
		}
		resolveSettings(layer, filepath.Dir(file))
		file, _ = layer["extends"].(string)
		maps.Copy(layer, merged)
		merged = layer
	}
	c.settings = merged
	return c
}

func decodePyrightFile(file string) (settings map[string]any, err error) {
	content := readSmall(file)
	if content == "" {
		return nil, errors.New("it is empty or cannot be read")
	}
	var data []byte
	if filepath.Ext(file) == ".toml" {
		var project struct{ Tool struct{ Pyright any } }
		if _, err := toml.Decode(content, &project); err != nil {
			return nil, err
		}
		// A round trip gives TOML's tables the types that JSON's have.
		data, err = json.Marshal(project.Tool.Pyright)
	} else {
		data, err = hujson.Standardize([]byte(content + "\n"))
	}
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	if err == nil && settings == nil {
		err = errNoSettings
	}
	return settings, err
}

// resolveSettings makes the paths in some settings absolute.
func resolveSettings(settings map[string]any, dir string) {
	for key, value := range settings {
		items, _ := value.([]any)
		switch key {
		case "extends", "root", "venvPath", "stubPath":
			if name, ok := value.(string); ok {
				settings[key] = resolve(dir, name)
			}
		case "include", "exclude", "ignore", "extraPaths":
			paths := []string{}
			for _, item := range items {
				if name, ok := item.(string); ok {
					paths = append(paths, resolve(dir, name))
				}
			}
			settings[key] = paths
		case "executionEnvironments":
			var environments []map[string]any
			for _, item := range items {
				environment, _ := item.(map[string]any)
				if _, ok := environment["root"].(string); ok {
					resolveSettings(environment, dir)
					environments = append(environments, environment)
				}
			}
			settings[key] = environments
		}
	}
}

// defaultExcludes are the folders below dir that pyright passes over.
func defaultExcludes(dir string) []string {
	return []string{resolve(dir, "**/node_modules"), resolve(dir, "**/__pycache__"), resolve(dir, "**/.*")}
}

func matchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return matchesSpec(filepath.ToSlash(pattern), filepath.ToSlash(file))
	})
}

// onlyWildcards keeps path.Match from seeing more than the * and ? that pyright has.
var onlyWildcards = strings.NewReplacer(`\`, `\\`, `[`, `\[`)

// matchesSpec reports whether one of pyright's patterns names a file or a folder
// above it. "**" stands for any number of folders.
func matchesSpec(pattern, file string) bool {
	parts := strings.Split(file, "/")
	// reached[i] means that the pattern so far can stand for the first i parts.
	reached := make([]bool, len(parts)+1)
	reached[0] = true
	for element := range strings.SplitSeq(onlyWildcards.Replace(pattern), "/") {
		next := make([]bool, len(reached))
		for i := range next {
			if element == "**" {
				next[i] = slices.Contains(reached[:i+1], true)
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(element, parts[i-1])
			}
		}
		reached = next
	}
	return slices.Contains(reached, true)
}

// relativeSpec returns the way from a folder to a target, both absolute and with
// slashes. There is none between two drives or shares of Windows.
func relativeSpec(folder, target string, windows bool) (string, bool) {
	from := strings.Split(strings.TrimSuffix(folder, "/"), "/")
	to := strings.Split(strings.TrimSuffix(target, "/"), "/")
	shared := 0
	for shared < min(len(from), len(to)) && (from[shared] == to[shared] || windows && strings.EqualFold(from[shared], to[shared])) {
		shared++
	}
	volumeParts := 1 // "C:", or the "" before the first slash
	if windows && strings.HasPrefix(target, "//") {
		volumeParts = 4 // "//server/share"
	}
	if shared < volumeParts {
		return "", false
	}
	return path.Clean(strings.Repeat("../", len(from)-shared) + strings.Join(to[shared:], "/")), true
}
