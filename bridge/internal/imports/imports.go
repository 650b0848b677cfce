// Package imports finds the files that depend on others, through any number of
// imports. It may list too many, and never lists too few. It asks no server.
package imports

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Change is a file that was, or will be, changed, created or deleted. A move is a
// deletion and a creation.
type Change struct {
	Path string
	// Language is nil unless the file is source code.
	Language lang.Language
	// Before and After are nil where the file does not exist. Both matter: a
	// script that has become a module takes its global names away.
	Before, After []byte
}

// Dependents returns the source files that may depend on the changed ones, nearest
// first. It leaves out the changed files, and ignored ones. In a language that is
// no [lang.Linker], every file counts as depending on every other.
func Dependents(snapshot *workspace.Snapshot, changes []Change) []*workspace.File {
	distances := map[*workspace.File]int{}
	for _, language := range languagesOf(snapshot) {
		for f, distance := range reach(snapshot, language, changes) {
			distances[f] = min(distance, cmp.Or(distances[f], distance))
		}
	}
	for _, change := range changes {
		delete(distances, snapshot.File(change.Path))
	}
	files := slices.DeleteFunc(slices.Collect(maps.Keys(distances)), func(f *workspace.File) bool { return f.Ignored || f.Language == nil })
	slices.SortFunc(files, func(x, y *workspace.File) int {
		return cmp.Or(distances[x]-distances[y], strings.Compare(x.Path, y.Path))
	})
	return files
}

func languagesOf(snapshot *workspace.Snapshot) map[string]lang.Language {
	languages := map[string]lang.Language{}
	for _, f := range snapshot.Files {
		if f.Language != nil {
			languages[f.Language.Name()] = f.Language
		}
	}
	return languages
}

// reach returns how many imports lie between each dependent in one language and
// the nearest change.
func reach(snapshot *workspace.Snapshot, language lang.Language, changes []Change) map[*workspace.File]int {
	linker, canLink := language.(lang.Linker)
	takesPart := func(path string, of lang.Language) bool {
		return of != nil && of.Name() == language.Name() || canLink && linker.AlsoLinks(path)
	}
	var spreading []Change
	folders := map[string]bool{}
	for _, change := range changes {
		switch {
		case !takesPart(change.Path, change.Language):
		case staysInFolder(change):
			folders[path.Dir(change.Path)] = true
		default:
			spreading = append(spreading, change)
		}
	}
	files := slices.DeleteFunc(slices.Clone(snapshot.Files), func(f *workspace.File) bool { return !takesPart(f.Path, f.Language) })
	distances := map[*workspace.File]int{}
	if canLink && len(spreading) > 0 {
		distances = newGraph(linker, files, spreading).walk()
	}
	for _, f := range files {
		if folders[path.Dir(f.Path)] || !canLink && len(spreading) > 0 {
			distances[f] = 1
		}
	}
	return distances
}

func staysInFolder(change Change) bool {
	language, ok := change.Language.(lang.Encapsulator)
	return ok && language.StaysInFolder(change.Before, change.After)
}
