package imports

import (
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Index tells where the imports of one language may lead, one step at a time.
type Index struct {
	linker lang.Linker
	routes []lang.Route
	// Files are those that can import or be imported, ignored ones aside.
	Files    []*workspace.File
	offering map[string][]*workspace.File
}

// NewIndex returns nil for a language whose imports are not known.
func NewIndex(snapshot *workspace.Snapshot, language lang.Language) *Index {
	linker, ok := language.(lang.Linker)
	if !ok {
		return nil
	}
	x := &Index{linker: linker, offering: map[string][]*workspace.File{}}
	x.Files = attempt.Keep(snapshot.Files, func(f *workspace.File) bool {
		return !f.Ignored && (f.LanguageName() == language.Name() || linker.AlsoLinks(f.Path))
	})
	// Only files of settings have routes.
	for _, f := range x.Files {
		if f.Language == nil {
			x.routes = append(x.routes, read(linker, f).Routes...)
		}
	}
	for _, f := range x.Files {
		for _, key := range x.offers(f) {
			if f.Language != nil {
				x.offering[key] = append(x.offering[key], f)
			}
		}
	}
	return x
}

func (x *Index) offers(f *workspace.File) []string {
	return x.linker.Keys(f.Path, lang.Links{}, x.routes).Offers
}

// needs leaves out what a file sees with no import, such as the files beside it. It takes
// out one copy of each such key, since a test may also import the package that it lies in.
func (x *Index) needs(file string, links lang.Links) []string {
	needs := x.linker.Keys(file, links, x.routes).Needs
	for _, key := range x.linker.Keys(file, lang.Links{}, x.routes).Needs {
		if i := slices.Index(needs, key); i >= 0 {
			needs = slices.Delete(needs, i, i+1)
		}
	}
	return needs
}

// MayImport reports whether a file may import one that passes a test. It does not parse the file.
func (x *Index) MayImport(f *workspace.File, isWanted func(*workspace.File) bool) bool {
	r := read(x.linker, f)
	return r.failed || slices.ContainsFunc(x.needs(f.Path, r.Links), func(key string) bool {
		return slices.ContainsFunc(x.offering[key], isWanted)
	})
}

// Target is a source file to which an import may lead.
type Target struct {
	*workspace.File
	// IsSure means that the import spells its whole path, and fits no file in another folder.
	IsSure bool
}

// Targets returns the files to which one import may lead.
func (x *Index) Targets(s *workspace.Source, imported source.Import) []Target {
	var targets []Target
	for _, key := range x.needs(s.Path, x.linker.ImportLinks(s.Path, s.Bytes(), imported)) {
		files := x.offering[key]
		isSure := len(files) > 0 && shareFolder(files) && x.isWholePath(key, files[0])
		for _, f := range files {
			targets = append(targets, Target{f, isSure})
		}
	}
	return targets
}

func shareFolder(files []*workspace.File) bool {
	return !slices.ContainsFunc(files, func(f *workspace.File) bool { return path.Dir(f.Path) != path.Dir(files[0].Path) })
}

func (x *Index) isWholePath(key string, f *workspace.File) bool { return x.offers(f)[0] == key }

// SeesNeighbours reports whether a file sees those beside it with no import.
func (x *Index) SeesNeighbours(f *workspace.File) bool {
	return len(x.linker.Keys(f.Path, lang.Links{}, x.routes).Needs) > 0
}

// ModulePath is [attempt.ModulePath] from the path of a source file alone.
func ModulePath(f *workspace.File) []string {
	return slices.DeleteFunc(f.Language.ModulePath(f.Path, &source.File{}), func(name string) bool { return name == "" })
}

// ReadAhead reads the imports of a file, so that no later question waits for that.
func ReadAhead(f *workspace.File) {
	if linker, ok := f.Language.(lang.Linker); ok {
		read(linker, f)
	}
}
