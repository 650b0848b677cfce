package gotypes

import (
	"fmt"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file finds packages that the workspace may not import yet.

// maxFolders bounds the folders of required modules that are searched for a package's name.
const maxFolders = 20000

// FindPackages returns the folder that an import path means in a folder of the workspace.
// Given only the end of a path, it returns the standard library's packages that have it,
// else the required modules of that name, else the packages inside those modules.
func (c *Checker) FindPackages(snapshot *workspace.Snapshot, dir, written string) ([]string, error) {
	l := newLoader(c.config, snapshot)
	list := l.buildListFor(dir)
	for _, place := range l.candidates(written, inWorkspace, list) {
		if hasSource(place.dir) {
			return []string{place.dir}, nil
		}
	}
	if module.CheckImportPath(written) != nil {
		return nil, nil
	}
	search := packageSearch{end: written}
	search.below(filepath.Join(c.config.GOROOT, "src"))
	if len(search.found) > 0 {
		return search.found, nil
	}
	if list.vendor != "" {
		search.below(list.vendor)
	}
	var roots []string
	for _, name := range slices.Sorted(maps.Keys(list.modules)) {
		place := list.modules[name]
		if place.origin != inLibrary && place.origin != besideWorkspace {
			continue
		}
		roots = append(roots, place.dir)
		_, err := os.Stat(place.dir)
		if search.matches(name) && err != nil {
			return nil, fmt.Errorf("the module %s is not downloaded; run go mod download", name)
		}
		if search.matches(name) && hasSource(place.dir) || search.isNameOf(name, place.dir) {
			search.found = append(search.found, place.dir)
		}
	}
	if len(search.found) > 0 {
		return search.found, nil
	}
	for _, root := range roots {
		search.below(root)
	}
	if search.visited > maxFolders {
		return search.found, fmt.Errorf("there are too many packages to search for %s; give its import path", written)
	}
	return search.found, nil
}

type packageSearch struct {
	end     string
	found   []string
	visited int
}

// matches also knows the "yaml" of gopkg.in/yaml.v3 and of a/yaml/v2.
func (s *packageSearch) matches(importPath string) bool {
	unversioned, _, _ := module.SplitPathVersion(importPath)
	return strings.HasSuffix("/"+importPath, "/"+s.end) || strings.HasSuffix("/"+unversioned, "/"+s.end)
}

// isNameOf reports whether a module calls its top package by the name that is sought,
// as a/golang-lru does for "lru".
func (s *packageSearch) isNameOf(modulePath, dir string) bool {
	if !strings.Contains(modulePath, s.end) {
		return false
	}
	p, _ := build.ImportDir(dir, 0) // It has the name even if some file has an error.
	return p.Name == s.end
}

// below passes over the folders that no other module can import.
func (s *packageSearch) below(root string) {
	// A module that is not downloaded has nothing to offer.
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || name == "." {
			return nil
		}
		s.visited++
		isClosed := slices.Contains([]string{"internal", "testdata", "vendor", "cmd"}, entry.Name()) || strings.ContainsAny(entry.Name()[:1], "._")
		if isClosed || s.visited > maxFolders {
			return fs.SkipDir
		}
		if dir := filepath.Join(root, name); s.matches(name) && hasSource(dir) {
			s.found = append(s.found, dir)
		}
		return nil
	})
}

func hasSource(dir string) bool {
	entries, _ := os.ReadDir(dir) // a missing folder holds nothing
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}
