package imports

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Loads returns the source files that may be loaded along with one, through a single import
// or as its neighbours. It does not parse the file.
func (x *Index) Loads(f *workspace.File) []*workspace.File {
	keys := x.linker.Keys(f.Path, read(x.linker, f).Links, x.routes)
	var files []*workspace.File
	for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(keys.Needs, keys.Passes)))) {
		files = append(files, x.offering[key]...)
	}
	return files
}

// IsGlobal reports whether other files see the names of one without importing it.
func (x *Index) IsGlobal(f *workspace.File) bool { return read(x.linker, f).Global }
