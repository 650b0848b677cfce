package profile

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/natefinch/atomic"
	"github.com/tailscale/hujson"

	"github.com/lspbridge/lspbridge/lspclient/text"
)

func pyright() *Profile {
	p := python("pyright")
	p.Command = []string{"pyright-langserver", "--stdio"}
	// pyright 1.1.414 answers from the files it has found so far.
	p.ReadyLog = regexp.MustCompile(`^(Found \d+ source files?|No source files found)`)
	// It finds a new file on a timer, unless the file is opened.
	p.OnCreate = NudgeByOpening
	p.Settings = map[string]any{"python": map[string]any{"analysis": map[string]any{
		"logLevel": "Information", "diagnosticMode": "openFilesOnly", "useLibraryCodeForTypes": true,
	}}}
	p.pinned = &pinnedPackage{installer: "npm", runtime: "node", version: "1.1.414", specs: []string{"pyright@1.1.414"}}
	p.inspect = func(exe *Executable) bool {
		exe.Version = readManifest(nodePackage(exe.Command[0], "pyright")).Version
		return true
	}
	p.configure = configurePyright
	return p
}

// configurePyright starts pyright in a folder of the cache that holds a
// generated pyrightconfig.json. Only a file can give each project its own import
// path, a repository's own file would override settings and narrow the search,
// and pyright runs "python3" in the folder of that file.
func configurePyright(l *Launch, p Project) error {
	config := repositoryPyrightConfig(p.Root)
	projects := pythonProjects(l, p)
	extra := p.absAll(config["extraPaths"])
	declared, _ := config["executionEnvironments"].([]any)
	for _, entry := range declared {
		if environment, ok := entry.(map[string]any); ok {
			extra = append(extra, p.absAll([]any{environment["root"]})...)
			extra = append(extra, p.absAll(environment["extraPaths"])...)
		}
	}
	if venv, ok := config["venv"].(string); ok {
		for _, parent := range p.absAll([]any{config["venvPath"]}) {
			extra = append(extra, sitePackages(filepath.Join(parent, venv))...)
		}
	}
	config["stubPath"] = append(p.absAll([]any{config["stubPath"]}), p.abs("typings"))[0]
	// Rules and versions carry over. Paths were relative to the repository.
	for _, key := range []string{"extends", "ignore", "strict", "extraPaths", "venv", "venvPath", "typeshedPath"} {
		delete(config, key)
	}
	var environments []map[string]any
	for _, project := range projects {
		environments = append(environments, map[string]any{"root": project.dir, "extraPaths": project.importPath(projects, extra)})
	}
	config["executionEnvironments"] = environments

	l.Folder = filepath.Join(p.CacheDir, "pyright", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, p.Root, environments))))
	if err := os.MkdirAll(l.Folder, 0o700); err != nil {
		return err
	}
	pruneOld(filepath.Dir(l.Folder), l.Folder)
	l.Folder = realPath(l.Folder)
	root, err := filepath.Rel(l.Folder, p.Root)
	if err != nil {
		return fmt.Errorf("pyright needs the cache on the drive of %s; set LSPBRIDGE_CACHE_DIR: %w", p.Root, err)
	}
	root = filepath.ToSlash(root)
	exclude := []string{root + "/**/node_modules", root + "/**/__pycache__", root + "/**/.*"}
	for _, dir := range p.Dependencies {
		exclude = append(exclude, root+"/"+dir)
	}
	config["include"], config["exclude"] = []string{root}, exclude
	data, err := json.Marshal(config)
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(l.Folder, "pyrightconfig.json"), bytes.NewReader(data))
}

// pruneOld removes the folders that no launch has rewritten for a month.
func pruneOld(parent, except string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if info, err := entry.Info(); err == nil && dir != except && time.Since(info.ModTime()) > 30*24*time.Hour {
			_ = os.RemoveAll(dir) // the next launch tries again
		}
	}
}

// repositoryPyrightConfig returns no settings for a file that does not parse,
// which is how pyright treats it.
func repositoryPyrightConfig(root string) map[string]any {
	var project struct {
		Tool struct{ Pyright map[string]any }
	}
	if data, err := os.ReadFile(filepath.Join(root, "pyrightconfig.json")); err == nil {
		if data, err = hujson.Standardize([]byte(text.New(data).Wire(text.Dialect{SkipsBOM: true}))); err == nil {
			_ = json.Unmarshal(data, &project.Tool.Pyright)
		}
	} else {
		_, _ = toml.DecodeFile(filepath.Join(root, "pyproject.toml"), &project)
	}
	// A round trip gives TOML's tables the types that JSON's have.
	config := map[string]any{}
	if data, err := json.Marshal(project.Tool.Pyright); err == nil && project.Tool.Pyright != nil {
		_ = json.Unmarshal(data, &config)
	}
	return config
}

// absAll resolves the strings in a decoded list against the root.
func (p Project) absAll(list any) []string {
	items, _ := list.([]any)
	var paths []string
	for _, item := range items {
		if dir, ok := item.(string); ok && filepath.IsAbs(dir) {
			paths = append(paths, dir)
		} else if ok {
			paths = append(paths, p.abs(dir))
		}
	}
	return paths
}
