// Package tsconfig reads tsconfig.json and jsconfig.json as the compiler does,
// through "extends". What is missing or broken counts as saying nothing, since
// the language server reports it.
package tsconfig

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	maxFileSize = 4 << 20
	// maxFiles ends a chain of "extends" that is circular.
	maxFiles = 50
)

// Config is one project. Its paths are absolute.
type Config struct {
	Path string
	// References are the files of the projects that it refers to.
	References []string
	// Extended are the files that it takes settings from.
	Extended []string

	options map[string]option
	// Each of these is nil unless some file sets it.
	files, include, exclude []pattern
}

// option is a compiler option and the file that sets it.
type option struct {
	value any
	from  string
}

// settings are what one file says.
type settings struct {
	Extends                 any
	CompilerOptions         map[string]any
	Files, Include, Exclude []string
	References              []struct{ Path string }
}

// Read reads the project whose file has an absolute path.
func Read(file string) *Config {
	c := &Config{Path: file, options: map[string]option{}}
	for _, reference := range c.apply(file).References {
		target := c.resolve(file, reference.Path)
		if filepath.Ext(target) != ".json" {
			target = filepath.Join(target, "tsconfig.json")
		}
		c.References = append(c.References, target)
	}
	c.completePatterns()
	return c
}

// ReadLoadable reads the projects that a language server can load, given the project
// files below a root. A file such as tsconfig.app.json counts only if a project refers to it.
func ReadLoadable(root string, files []string) []*Config {
	var queue []string
	for _, file := range files {
		if name := filepath.Base(file); name == "tsconfig.json" || name == "jsconfig.json" {
			queue = append(queue, filepath.Join(root, file))
		}
	}
	var all []*Config
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			config := Read(queue[0])
			all, queue = append(all, config), append(queue, config.References...)
		}
	}
	return all
}

// apply lays a file's settings over those of the files that it extends.
func (c *Config) apply(file string) settings {
	var s settings
	ReadJSON(file, &s)
	bases, isList := s.Extends.([]any)
	if !isList {
		bases = []any{s.Extends}
	}
	for _, base := range bases {
		name, _ := base.(string)
		if found := findBase(filepath.Dir(file), name); found != "" && len(c.Extended) < maxFiles {
			c.Extended = append(c.Extended, found)
			c.apply(found)
		}
	}
	for name, value := range s.CompilerOptions {
		c.options[name] = option{value, file}
	}
	c.setPatterns(&c.files, file, s.Files)
	c.setPatterns(&c.include, file, s.Include)
	c.setPatterns(&c.exclude, file, s.Exclude)
	return s
}

// resolve makes a path absolute. It is relative to the file that holds it.
func (c *Config) resolve(file, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return filepath.Join(filepath.Dir(c.Path), rest)
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(file), name)
}

// findBase returns the file that "extends" names, or "". A path that leads nowhere
// is still returned, so that the caller can watch for the file.
func findBase(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	switch {
	case name == "":
		return ""
	case strings.HasPrefix(name, "./"), strings.HasPrefix(name, "../"):
		name = filepath.Join(dir, name)
	case !filepath.IsAbs(name):
		return findInPackage(dir, name)
	}
	if isFile(name) || filepath.Ext(name) == ".json" {
		return name
	}
	return name + ".json"
}

func findInPackage(dir, name string) string {
	parts := strings.Split(name, "/")
	length := 1
	if strings.HasPrefix(name, "@") {
		length = min(2, len(parts))
	}
	pkg := Package(dir, strings.Join(parts[:length], "/"))
	if pkg == "" {
		return ""
	}
	var manifest struct {
		TSConfig string
		Exports  any
	}
	ReadJSON(filepath.Join(pkg, "package.json"), &manifest)
	inside := strings.Join(slices.Concat([]string{"."}, parts[length:]), "/")
	candidates := []string{exported(manifest.Exports, inside), inside, inside + ".json"}
	if inside == "." {
		candidates = append(candidates, manifest.TSConfig)
	}
	for _, candidate := range append(candidates, inside+"/tsconfig.json") {
		if file := filepath.Join(pkg, candidate); filepath.Ext(file) == ".json" && isFile(file) {
			return file
		}
	}
	return ""
}

// exported looks a path such as "./base" up in the "exports" of a package.
func exported(exports any, inside string) string {
	switch exports := exports.(type) {
	case string:
		return exports
	case map[string]any:
		for _, key := range []string{inside, "require", "types", "node", "default"} {
			if target := exported(exports[key], inside); target != "" {
				return target
			}
		}
		return strings.ReplaceAll(exported(exports["./*"], inside), "*", strings.TrimPrefix(inside, "./"))
	}
	return ""
}

// Package returns the real folder of a package, found as Node would from a folder, or "".
func Package(dir, name string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if pkg, err := filepath.EvalSymlinks(filepath.Join(dir, "node_modules", filepath.FromSlash(name))); err == nil {
			return pkg
		}
	}
	return ""
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// ReadJSON decodes what it can of a file that may have comments and trailing commas.
// A repository chooses the name, so anything but a small, regular file is passed over.
func ReadJSON(name string, into any) {
	if !isFile(name) {
		return
	}
	file, err := os.Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxFileSize)) // A part of a file does not parse.
	// hujson wants a line break after a last comment.
	data, err = hujson.Standardize(append(bytes.TrimPrefix(data, []byte("\uFEFF")), '\n'))
	if err == nil {
		_ = json.Unmarshal(data, into) // A value of the wrong type leaves the others as they are.
	}
}
