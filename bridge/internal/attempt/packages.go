package attempt

import (
	"path"
	"path/filepath"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file reads packages, in a language whose packages are folders.

// PackageFiles returns the files of code in the folder of a file. For a dependency, it
// leaves out tests, and other builds unless the file is in one.
func (a *Attempt) PackageFiles(s *workspace.Source) []*workspace.Source {
	if !s.Outside {
		return a.folderFiles(path.Dir(s.Path), s)
	}
	files := a.libraryFiles(filepath.Dir(s.Abs()))
	if a.IsInDefaultBuild(s) {
		return Keep(files, a.IsInDefaultBuild)
	}
	return files
}

// IsInDefaultBuild also knows the files of dependencies, which [Attempt.View] does not.
func (a *Attempt) IsInDefaultBuild(s *workspace.Source) bool {
	return a.Servers.Includes(servers.Variant{}, s)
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

func (a *Attempt) libraryFiles(dir string) []*workspace.Source {
	return Remember(a, libraryFilesKey{dir}, func() (files []*workspace.Source) {
		names, err := servers.PackageFiles(dir)
		if err != nil {
			a.fail(dir, err)
		}
		for _, name := range names {
			if s := a.locatedSource(name); s != nil {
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
	return Map(dirs, a.libraryFiles)
}
