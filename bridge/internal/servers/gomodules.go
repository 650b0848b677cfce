package servers

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// goProjectFiles are the places where the go command looks for go.mod and go.work.
func goProjectFiles(root string) []string {
	var files []string
	for dir := root; ; dir = filepath.Dir(dir) {
		files = append(files, filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.work"))
		if dir == filepath.Dir(dir) {
			return files
		}
	}
}

// prepare adds to a launch what the go command reads outside the root. It returns
// the folders of modules to watch, each with the file that names it.
func (s *goSettings) prepare(launch *profile.Launch, p profile.Project, state *syncState) map[string]string {
	launch.Findings = append(launch.Findings, s.findings(p)...)
	for name, stamp := range s.stamps {
		if !contains(p.Root, name) { // The snapshot covers the others.
			state.stamps[name] = stamp
		}
	}
	modules := localModules{}
	if s.hasModule() {
		modules.add(filepath.Dir(s.env.GOMOD), s.env.GOMOD)
	}
	for _, marker := range p.Markers {
		modules.read(filepath.Join(p.Root, filepath.FromSlash(marker)), path.Base(marker) == "go.work")
	}
	if s.hasWorkspace() {
		state.stamps.add(s.env.GOWORK)
		modules.read(s.env.GOWORK, true)
	}
	maps.DeleteFunc(modules, func(dir, _ string) bool { return contains(p.Root, dir) })
	return modules
}

// localModules maps the folder of a module to the file that names it. gopls 0.23
// asks to have those of go.work watched, but not those that replace another.
type localModules map[string]string

// add takes a main module, whose own replacements count.
func (m localModules) add(dir, namedIn string) {
	m[dir] = namedIn
	m.read(filepath.Join(dir, "go.mod"), false)
}

// read passes over a file that does not parse, which checkModule reports.
func (m localModules) read(file string, isWorkspace bool) {
	if !isWorkspace && filepath.Base(file) != "go.mod" {
		return
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return
	}
	resolve := func(dir string) string {
		if dir = filepath.FromSlash(dir); filepath.IsAbs(dir) {
			return filepath.Clean(dir)
		}
		return filepath.Join(filepath.Dir(file), dir)
	}
	var replaced []*modfile.Replace
	if isWorkspace {
		work, err := modfile.ParseWork(file, data, nil)
		if err != nil {
			return
		}
		for _, use := range work.Use {
			m.add(resolve(use.Path), file)
		}
		replaced = work.Replace
	} else if module, err := modfile.Parse(file, data, nil); err == nil {
		replaced = module.Replace
	}
	for _, r := range replaced {
		if r.New.Version == "" {
			m[resolve(r.New.Path)] = file
		}
	}
}

// isIgnoredBy reports whether an "ignore" directive covers a file, given from the module's folder.
func isIgnoredBy(goMod *workspace.File, file string) bool {
	source, err := goMod.Load()
	if err != nil || !bytes.Contains(source.Bytes(), []byte("ignore")) {
		return false
	}
	module, err := modfile.ParseLax(goMod.Path, source.Bytes(), nil)
	return err == nil && slices.ContainsFunc(module.Ignore, func(ignored *modfile.Ignore) bool {
		at := strings.Index("/"+file, path.Clean("/"+ignored.Path)+"/")
		return at == 0 || at > 0 && !strings.HasPrefix(ignored.Path, "./")
	})
}

// checkModule returns the go command's objection to the module at a folder, for
// which gopls 0.23 says only "no package metadata".
func (l *Lease) checkModule(ctx context.Context, dir string) error {
	if _, sound := l.state.soundModules.Load(dir); sound {
		return nil
	}
	if known := l.brokenModules[dir]; known != nil {
		return known
	}
	_, err := l.server.set.config.Project.RunGo(ctx, dir, "list", "-m", "-mod=readonly")
	if err == nil {
		l.state.soundModules.Store(dir, nil)
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	l.brokenModules[dir] = fmt.Errorf("go cannot load the module of %s: %w", path.Join(dir, "go.mod"), err)
	return l.brokenModules[dir]
}
