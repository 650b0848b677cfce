package gotypes

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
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
	// goVersion is that of the language, or "".
	goVersion string
	// requiresWorkspace remembers [loader.mayImportWorkspace] by a module's folder.
	requiresWorkspace map[string]bool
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
	list := &buildList{modules: map[string]location{}, requiresWorkspace: map[string]bool{}}
	main := readModule(goMod)
	if main == nil {
		return list
	}
	if main.Go != nil {
		list.goVersion = "go" + main.Go.Version
	}
	top := filepath.Dir(goMod)
	mains := map[string]*modfile.File{top: main}
	work := l.workFileWith(top)
	if work != nil {
		top, mains = filepath.Dir(l.config.GOWORK), l.usedModules(work)
	}
	l.require(list, mains)
	for _, dir := range slices.Sorted(maps.Keys(mains)) {
		l.replace(list, mains[dir].Replace, dir)
	}
	if work != nil {
		l.replace(list, work.Replace, top)
	}
	if _, err := os.Stat(filepath.Join(top, "vendor", "modules.txt")); err == nil {
		list.vendor = filepath.Join(top, "vendor")
		clear(list.modules)
	}
	for dir, file := range mains {
		list.modules[file.Module.Mod.Path] = l.inFolder(dir, ".")
	}
	return list
}

// require takes the highest version that any of the main modules names.
func (l *loader) require(list *buildList, mains map[string]*modfile.File) {
	versions := map[string]string{}
	for _, file := range mains {
		for _, required := range file.Require {
			if m := required.Mod; semver.Compare(m.Version, versions[m.Path]) > 0 {
				versions[m.Path], list.modules[m.Path] = m.Version, l.inModuleCache(m)
			}
		}
	}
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

// usedModules maps the folder of each module of a workspace to its go.mod.
func (l *loader) usedModules(work *modfile.WorkFile) map[string]*modfile.File {
	modules := map[string]*modfile.File{}
	for _, use := range work.Use {
		dir := l.inFolder(filepath.Dir(l.config.GOWORK), use.Path).dir
		if used := readModule(filepath.Join(dir, "go.mod")); used != nil {
			modules[dir] = used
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

// mayImportWorkspace reports whether a package outside the workspace may depend on one inside.
func (l *loader) mayImportWorkspace(place location, list *buildList) bool {
	if place.origin != inLibrary || list.vendor != "" { // A vendor folder has no go.mod files.
		return true
	}
	dir := place.dir
	for !strings.Contains(filepath.Base(dir), "@") && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if known, ok := list.requiresWorkspace[dir]; ok {
		return known
	}
	data, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // An old module has none.
	file, err := modfile.ParseLax("go.mod", data, nil)
	list.requiresWorkspace[dir] = err != nil || slices.ContainsFunc(file.Require, func(r *modfile.Require) bool {
		return list.modules[r.Mod.Path].origin == inWorkspace
	})
	return list.requiresWorkspace[dir]
}
