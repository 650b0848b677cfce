package attempt

import (
	"os"
	"path"
	"path/filepath"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file reads packages, in a language whose packages are folders.

// PackageFiles returns the files of code in the folder of a file. For a dependency, they
// are those of the default build, less its tests.
func (a *Attempt) PackageFiles(s *workspace.Source) []*workspace.Source {
	if s.Outside {
		return a.libraryFiles(filepath.Dir(s.Abs()), s)
	}
	return a.folderFiles(path.Dir(s.Path), s)
}

func (a *Attempt) folderFiles(dir string, like *workspace.Source) []*workspace.Source {
	var files []*workspace.Source
	for _, f := range a.Snapshot.Under(dir) {
		if path.Dir(f.Path) != dir || f.LanguageName() != like.LanguageName() {
			continue
		}
		if s := a.Load(f); s != nil {
			files = append(files, s)
		}
	}
	return files
}

type libraryFilesKey struct{ dir string }

func (a *Attempt) libraryFiles(dir string, like *workspace.Source) []*workspace.Source {
	return Remember(a, libraryFilesKey{dir}, func() (files []*workspace.Source) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			a.fail(dir, err)
		}
		for _, entry := range entries {
			if path.Ext(entry.Name()) != path.Ext(like.Path) || a.IsTest(entry.Name()) {
				continue
			}
			s := a.locatedSource(filepath.Join(dir, entry.Name()))
			// The file that declares the language's own names is in no build.
			if s != nil && (s == like || a.Servers.Includes(servers.Variant{}, s)) {
				files = append(files, s)
			}
		}
		return files
	})
}

// ImportablePackages returns the files of each package that a file could import by a
// path, or else by a path with that end.
func (a *Attempt) ImportablePackages(from *workspace.Source, written string) [][]*workspace.Source {
	dirs, err := a.Servers.FindPackages(a.Snapshot, from, written)
	if err != nil {
		a.fail(from.Path, err)
	}
	return Map(dirs, func(dir string) []*workspace.Source { return a.libraryFiles(dir, from) })
}
