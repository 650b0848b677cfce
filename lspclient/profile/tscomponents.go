package profile

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// This file lets tsserver read Vue and Svelte components, through the plugin in tsplugin.

var (
	//go:embed tsplugin/*.cjs
	pluginFiles embed.FS
	//go:embed tsplugin/packages.txt
	pluginPackages string
)

// componentLanguages are LSP language ids, and also file endings without the dot.
var componentLanguages = []string{"vue", "svelte"}

// WithComponents returns the same server with a plugin for .vue and .svelte files, or nil
// if it can load none. That is always the pinned version, in an installation of its own.
func (p *Profile) WithComponents() *Profile {
	if p.Diagnostics != TSServerCommand || p.pinned == nil {
		return nil
	}
	with := Named(p.Name)
	for _, language := range componentLanguages {
		with.Extensions["."+language] = language
	}
	with.pinned.name = p.Name + "-components-" + shortHash(pluginPackages)
	with.pinned.specs = slices.Concat(p.pinned.specs, strings.Fields(pluginPackages))
	with.inspect = func(exe *Executable) bool {
		return p.inspect(exe) && strings.HasPrefix(filepath.Base(installationOf(*exe)), with.pinned.name)
	}
	with.configure = func(l *Launch, project Project) error {
		if err := p.configure(l, project); err != nil {
			return err
		}
		return loadPlugin(l)
	}
	return with
}

func shortHash(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }

// installationOf returns the folder that holds node_modules/typescript/lib/tsserver.js.
func installationOf(exe Executable) string {
	return filepath.Join(exe.TSServer, "..", "..", "..", "..")
}

func loadPlugin(l *Launch) error {
	folder := installationOf(l.Executable)
	name, err := writePlugin(filepath.Join(folder, "node_modules"))
	if err != nil {
		return fmt.Errorf("the plugin for Vue and Svelte cannot be written: %w", err)
	}
	l.InitializationOptions["plugins"] = []any{map[string]any{"name": name, "location": folder, "languages": componentLanguages}}

	// Without this, tsserver 5.9 puts a component that is created while it runs into no project.
	const deferredScriptKind = 7
	var endings []any
	for _, language := range componentLanguages {
		endings = append(endings, map[string]any{"extension": "." + language, "isMixedContent": false, "scriptKind": deferredScriptKind})
	}
	l.FirstCommands = append(l.FirstCommands, Command{"typescript.tsserverRequest", []any{"configure", map[string]any{"extraFileExtensions": endings}}})
	l.Findings = append(l.Findings, "reads Vue and Svelte files, with the compilers in "+folder)
	return nil
}

// writePlugin makes the plugin a package beside those that it needs. Its name comes
// from its content, so that two versions of this program do not disturb each other.
func writePlugin(packages string) (name string, err error) {
	files := map[string]string{"package.json": `{"main": "index.cjs"}`}
	scripts, _ := fs.Glob(pluginFiles, "tsplugin/*") // Embedded files can always be read.
	for _, script := range scripts {
		content, _ := pluginFiles.ReadFile(script)
		files[path.Base(script)] = string(content)
	}
	name = "lspbridge-components-" + shortHash(fmt.Sprint(files))
	target := filepath.Join(packages, name)
	if exists(target) {
		return name, nil
	}
	staging, err := os.MkdirTemp(packages, ".partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	for file, content := range files {
		if err := os.WriteFile(filepath.Join(staging, file), []byte(content), 0o600); err != nil {
			return "", err
		}
	}
	// Another process may have been quicker.
	if err := os.Rename(staging, target); err != nil && !exists(target) {
		return "", err
	}
	return name, nil
}
