package gotypes

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// This file finds the folder that an import means. It does not run the go command, which
// takes over a second to list a large project. What it cannot find is left to gopls.

// origin is the kind of place where a package lies.
type origin int

const (
	missing origin = iota
	inWorkspace
	inStandardLibrary
	// inLibrary is the module cache or a vendor folder.
	inLibrary
	// besideWorkspace is a folder outside that people edit. No snapshot shows its changes.
	besideWorkspace
)

// location is where a package lies. Dir is absolute.
type location struct {
	origin origin
	dir    string
}

// buildList maps the path of each module that a module can import from to its place.
type buildList struct {
	modules map[string]location
	// vendor is the folder that takes the place of all other modules, or "".
	vendor string
}

// buildListFor returns that of the module around a folder of the workspace.
func (l *loader) buildListFor(dir string) *buildList {
	for l.snapshot.File(path.Join(dir, "go.mod")) == nil && dir != "." {
		dir = path.Dir(dir)
	}
	goMod := filepath.Join(l.config.Root, dir, "go.mod")
	if l.snapshot.File(path.Join(dir, "go.mod")) == nil {
		goMod = l.config.GOMOD
	}
	if l.buildLists[goMod] == nil {
		l.buildLists[goMod] = l.readBuildList(goMod)
	}
	return l.buildLists[goMod]
}

// readBuildList returns an empty list for a file that does not parse, which gopls reports.
func (l *loader) readBuildList(goMod string) *buildList {
	list := &buildList{modules: map[string]location{}}
	main := readModule(goMod)
	if main == nil {
		return list
	}
	dir := filepath.Dir(goMod)
	for _, required := range main.Require {
		list.modules[required.Mod.Path] = l.inModuleCache(required.Mod)
	}
	l.replace(list, main.Replace, dir)
	list.modules[main.Module.Mod.Path] = l.inFolder(dir, ".")

	if work := l.workFileWith(dir); work != nil {
		dir = filepath.Dir(l.config.GOWORK)
		l.replace(list, work.Replace, dir)
		maps.Copy(list.modules, l.usedModules(work))
	}
	if _, err := os.Stat(filepath.Join(dir, "vendor", "modules.txt")); err == nil {
		list.vendor = filepath.Join(dir, "vendor")
		maps.DeleteFunc(list.modules, func(name string, _ location) bool { return name != main.Module.Mod.Path })
		maps.Copy(list.modules, l.usedModules(l.workFileWith(filepath.Dir(goMod))))
	}
	return list
}

func readModule(goMod string) *modfile.File {
	data, _ := os.ReadFile(goMod) // No content names no module.
	file, err := modfile.Parse(goMod, data, nil)
	if err != nil || file.Module == nil {
		return nil
	}
	return file
}

// workFileWith returns go.work if it uses the module in a folder, or nil.
func (l *loader) workFileWith(dir string) *modfile.WorkFile {
	data, _ := os.ReadFile(l.config.GOWORK) // It is "" or "off" if there is none.
	work, err := modfile.ParseWork(l.config.GOWORK, data, nil)
	if err != nil {
		return nil
	}
	for _, use := range work.Use {
		if l.inFolder(filepath.Dir(l.config.GOWORK), use.Path).dir == dir {
			return work
		}
	}
	return nil
}

func (l *loader) usedModules(work *modfile.WorkFile) map[string]location {
	modules := map[string]location{}
	if work == nil {
		return modules
	}
	for _, use := range work.Use {
		place := l.inFolder(filepath.Dir(l.config.GOWORK), use.Path)
		if used := readModule(filepath.Join(place.dir, "go.mod")); used != nil {
			modules[used.Module.Mod.Path] = place
		}
	}
	return modules
}

func (l *loader) replace(list *buildList, replacements []*modfile.Replace, dir string) {
	for _, r := range replacements {
		switch {
		case r.Old.Version != "" && list.modules[r.Old.Path] != l.inModuleCache(r.Old):
		case r.New.Version == "":
			list.modules[r.Old.Path] = l.inFolder(dir, r.New.Path)
		default:
			list.modules[r.Old.Path] = l.inModuleCache(r.New)
		}
	}
}

func (l *loader) inModuleCache(m module.Version) location {
	name, pathErr := module.EscapePath(m.Path)
	version, versionErr := module.EscapeVersion(m.Version)
	if pathErr != nil || versionErr != nil {
		return location{}
	}
	return location{inLibrary, filepath.Join(l.config.GOMODCACHE, name+"@"+version)}
}

// inFolder takes a folder as go.mod or go.work names it.
func (l *loader) inFolder(base, dir string) location {
	if dir = filepath.FromSlash(dir); !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	if _, inside := l.relative(dir); inside {
		return location{inWorkspace, filepath.Clean(dir)}
	}
	return location{besideWorkspace, filepath.Clean(dir)}
}

// relative returns a path as snapshots have it.
func (l *loader) relative(name string) (rel string, inside bool) {
	rel, err := filepath.Rel(l.config.Root, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// candidates returns the places where an import may lead, the likeliest first.
func (l *loader) candidates(importPath string, from origin, list *buildList) []location {
	if module.CheckImportPath(importPath) != nil {
		return nil
	}
	standard := filepath.Join(l.config.GOROOT, "src")
	var places []location
	if first, _, _ := strings.Cut(importPath, "/"); !strings.Contains(first, ".") {
		places = append(places, location{inStandardLibrary, filepath.Join(standard, importPath)})
	}
	if from == inStandardLibrary {
		return append(places, location{inStandardLibrary, filepath.Join(standard, "vendor", importPath)})
	}
	for prefix := importPath; prefix != "."; prefix = path.Dir(prefix) {
		if place := list.modules[prefix]; place.origin != missing {
			places = append(places, l.below(place, strings.TrimPrefix(importPath, prefix))...)
		}
	}
	if list.vendor != "" {
		places = append(places, location{inLibrary, filepath.Join(list.vendor, importPath)})
	}
	return places
}

// below returns a folder of a module, unless another module begins on the way there.
func (l *loader) below(place location, rest string) []location {
	dir := filepath.Join(place.dir, rest)
	if place.origin == inLibrary {
		return []location{{inLibrary, dir}}
	}
	for inner := dir; inner != place.dir; inner = filepath.Dir(inner) {
		if _, err := os.Stat(filepath.Join(inner, "go.mod")); err == nil {
			return nil
		}
	}
	return []location{l.inFolder(dir, ".")}
}

// importPath returns the path under which others know a package of the workspace.
func (b *buildList) importPath(dir, name string) string {
	best, nearest := dir, ""
	for modulePath, place := range b.modules {
		rest, err := filepath.Rel(place.dir, dir)
		if place.origin != inLibrary && err == nil && filepath.IsLocal(rest) && len(place.dir) > len(nearest) {
			best, nearest = path.Join(modulePath, filepath.ToSlash(rest)), place.dir
		}
	}
	if strings.HasSuffix(name, "_test") {
		return best + "_test"
	}
	return best
}
